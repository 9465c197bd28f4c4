import { LRUCache } from "lru-cache";
import { stemmer } from "stemmer";
import { blanked } from "../../../services/text/spans.js";
import { fold } from "../../../services/text/words.js";
import type { Assumption } from "../../../state/evidence.js";
import type { SlotDoubt, Workflow } from "../../../state/workflow.js";
import { readSlot, SLOT_ORDER, type SlotContext } from "./workflow-slots.js";

const stemsOf = (text: string) => (fold(text).match(/\S+/g) ?? []).map((word) => stemmer(word));

/** Every question is held against every trigger of every workflow, so each is stemmed once. */
const phrases = new LRUCache<string, string>({
  maxSize: 100_000,
  sizeCalculation: (stems, phrase) => stems.length + phrase.length,
  memoMethod: (phrase) => ` ${stemsOf(phrase).join(" ")} `,
});

/** Words that never change what a workflow should do. */
const FILLER = new Set(
  stemsOf(`a an the some of for to in on at with and is are be was it s this what whats how about now then also
    please kindly thanks thank can could would will you i d we me us my our want like need let just do does
    tell give show get hi hello hey ok okay`),
);
const CARRY_ON = new Set(stemsOf("again instead same use make try rather"));

interface WorkflowMatch {
  slots: Record<string, unknown>;
  assumptions: Assumption[];
  /** The first word that nothing accounts for. */
  leftover?: string;
  leftoverAt?: number;
  /** The question for the first slot that is needed and empty. */
  ask?: string;
}

/** `last` holds the slots of the thread's last turn, if that was this workflow. A follow-up changes some of them. */
export async function matchWorkflow(
  workflow: Workflow,
  text: string,
  given: Omit<SlotContext, "request" | "followUp">,
  last?: Record<string, unknown>,
): Promise<WorkflowMatch | SlotDoubt | undefined> {
  const previous = workflow.repeatable === false ? undefined : last;
  const stems = phrases.memo(text);
  const named = workflow.triggers.some((phrase) => stems.includes(phrases.memo(phrase)));
  const asNew = { ...given, request: text, followUp: false };
  const triggered = named && ((await workflow.confirms?.(text, asNew)) ?? true);
  const context = { ...asNew, followUp: !triggered && previous !== undefined };
  if (!triggered && !previous && workflow.triggers.length > 0) return undefined;

  const declared = Object.entries(workflow.slots);
  const filled: Record<string, unknown> = {};
  const quantities = declared.filter(([, slot]) => slot.type === "quantity").length;
  let rest = text;
  let doubted: SlotDoubt | undefined;
  for (const [name, slot] of declared.toSorted(
    ([, a], [, b]) => SLOT_ORDER.indexOf(a.type) - SLOT_ORDER.indexOf(b.type),
  )) {
    const takesBareNumber = quantities === 1 && Boolean(slot.ask);
    const found = await readSlot(slot, rest, { ...context, takesBareNumber, previous: last?.[name] });
    if (!found) continue;
    if (!("doubt" in found)) {
      filled[name] = found.value;
      rest = [found, ...(found.also ?? [])].reduce(blanked, rest);
    } else if (context.followUp && workflow.followUpWords) {
      // It counts only if the other words show that this is a follow-up.
      doubted ??= found;
      rest = found.doubt.span ? blanked(rest, found.doubt.span) : rest;
    } else return found;
  }
  const again = previous !== undefined && stemsOf(rest).includes("again");
  if (!triggered && !again && !doubted && Object.keys(filled).length === 0) return undefined;

  const words = (context.followUp && workflow.followUpWords) || [...workflow.triggers, ...(workflow.words ?? [])];
  const own = new Set(words.flatMap(stemsOf));
  const known = (stem: string) => own.has(stem) || FILLER.has(stem) || (previous !== undefined && CARRY_ON.has(stem));
  const tokens = [...rest.matchAll(/[\p{L}\p{N}]+|[-+*/^%<>](?!\p{L})/gu)];
  const unknown = tokens.find(([token]) => !stemsOf(token).some(known));
  const [leftover, leftoverAt] = [unknown?.[0], unknown?.index];
  if (leftover && !triggered) return undefined;
  if (doubted) return doubted;

  const continues = !triggered || stemsOf(rest).some((stem) => CARRY_ON.has(stem) && !own.has(stem));
  const slots = continues ? { ...previous, ...filled } : filled;
  for (const [name, { merge }] of declared) {
    if (continues && merge && previous?.[name] && name in filled) slots[name] = merge(previous[name], filled[name]);
  }
  const assumptions = declared.flatMap(([name, slot]): Assumption[] =>
    slot.type === "quantity" && slot.default !== undefined && !(name in slots)
      ? [{ name, value: slot.default, unit: slot.unit, from: "default" }]
      : [],
  );
  const empty = declared.filter(([name]) => !(name in slots) && !assumptions.some((assumed) => assumed.name === name));
  return { slots, assumptions, leftover, leftoverAt, ask: empty.find(([, slot]) => slot.ask)?.[1].ask };
}
