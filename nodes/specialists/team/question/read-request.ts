import type { SlotDoubt } from "../../../../state/workflow.js";
import { depthOf, readReach } from "./depth.js";
import { BOSS, forms, TOP } from "./forms.js";
import { questionFor, type Request, type Who } from "./request.js";

const COURTESY =
  /^(?:(?:hi|hello|hey|ok|okay|so|please|kindly|(?:can|could|would) you|do you know|i (?:want|need|would like) to (?:know|see)|tell me(?: about)?|show(?: me)?|give me|get(?: me)?|list(?: out)?|name|find(?: out)?|display)\b[, ]*)+/i;
const CARRY_ON = /^(?:(?:and|now|what about|how about|same for|for|then|also)\b[, ]*)+/i;
const PRONOUN = /^(?:he|she|him|her|his|they|them|their|that person)$/i;
const NO_NAME =
  /(?:^| )(?:the|a|an|and|or|not|but|who|whom|whose|which|what|that|is|are|was|were|has|have|does|with|without|by|to|on|at|for|of|than|each|every|all|any|most|more|last|this|next|since|our|your|its|team|teams|indirect|indirectly|everyone|nobody|today|yesterday|\d+ \w+)(?: |$)|'s\b|^(?:in|from) /i;
const CAPITALS = /^(?!(?:Is|Are|Does|Who|What|Which|The) )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}*)+$/u;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}.'@_+-]*(?:,? [\p{L}\p{N}][\p{L}\p{M}\p{N}.'-]*){0,5}$/u;
const [BOSS_AFTER, BOSS_BEFORE] = [
  new RegExp(`^(his|her|their|my|.+(?='s ))(?:'s)? ${BOSS}$`, "i"),
  new RegExp(`^(?:the )?${BOSS} of (.+)$`, "i"),
];
const THE_TOP = new RegExp(`^(?:the person|the one|whoever is) ${TOP}$`, "i");

function tidied(text: string): string {
  return text
    .replace(/[’‘`]/g, "'")
    .replace(/\s+/g, " ")
    .replace(/(?:,? (?:please|thanks|thank you))?[ ?.!]*$/i, "")
    .replace(/\b(who|what)'?s\b/gi, "$1 is")
    .replace(/\b(does|do)n't\b/gi, "$1 not")
    .replace(/s'(?= |$)/g, "s's")
    .replace(/\bskip[- ]level(?: manager| boss)?/gi, "manager's manager")
    .trim();
}

/** Undefined if the words cannot be a person. A pronoun stays as the name. */
function readWho(text: string): Who | undefined {
  const below = (BOSS_BEFORE.exec(text) ?? BOSS_AFTER.exec(text))?.[1];
  if (below) {
    const who = readWho(below);
    return who && { ...who, up: who.up + 1 };
  }
  if (THE_TOP.test(text)) return { up: 0 };
  const name = text.replace(/^"(.+)"$/, "$1");
  const bare = name.replace(/ \([^()]+\)$/, "");
  // "An Nguyen" and "Minh To" are names.
  const isName = NAME.test(bare) && (!NO_NAME.test(bare) || CAPITALS.test(bare));
  return isName || PRONOUN.test(name) ? { name, up: 0 } : undefined;
}

function readForm(text: string): Request | undefined {
  const reach = readReach(text);
  if (!reach) return undefined;
  const { rest, said, self } = reach;
  for (const { kind, pattern, loose } of forms) {
    const match = pattern.exec(rest);
    if (!match) continue;
    const { other: second, ...firsts } = match.groups ?? {};
    const who = kind === "top" ? { up: 0 } : readWho(Object.values(firsts).find(Boolean) ?? "");
    const other = second ? readWho(second) : undefined;
    // In "employees over 30" the number is no id.
    if (!who || (second && !other) || (loose && [who, other].some((it) => /^\d/.test(it?.name ?? "")))) continue;
    if (kind === "members") return { kind, who, loose, depth: depthOf(reach), self };
    if (self || (typeof said === "number" && said > 1) || (kind === "peers" && said === "any")) return undefined;
    if (kind === "chain" && said === 1) return { kind: "manager", who, loose };
    return { kind: kind === "manager" && said === "any" ? "chain" : kind, who, other, loose };
  }
  return undefined;
}

/** A change to the last request: another person, or another depth. */
function readChange(text: string, last: Request, led: boolean): Request | undefined {
  const reach = readReach(text);
  if (!reach || last.kind === "top") return undefined;
  if (reach.said && /^(?:the )?(?:team|org|reports|ones)?$/i.test(reach.rest))
    return last.kind === "members" ? { ...last, depth: depthOf(reach) } : undefined;
  const possessive = text.endsWith("'s");
  const who = reach.rest === text ? readWho(text.replace(/'s$/, "")) : undefined;
  const isNamed = possessive || (led && /^\p{Lu}/u.test(text));
  return who && (led || possessive) && !/^\d/.test(text) ? { ...last, who, loose: !isNamed } : undefined;
}

/** The people whom a pronoun may mean: the one asked about, and the one whom the answer named. */
function meant(pronoun: string, kind: Request["kind"], last: Request): Who[] {
  if (last.kind === "manager") {
    const named = { ...last.who, up: last.who.up + 1 };
    return kind === "manager" ? [named] : [last.who, named];
  }
  if (/^the/i.test(pronoun) && last.kind !== "top") return [];
  return last.other ? [last.who, last.other] : [last.who];
}

function withoutPronouns(request: Request, last?: Request): Request | SlotDoubt | undefined {
  for (const role of ["who", "other"] as const) {
    const { name = "", up = 0 } = request[role] ?? {};
    if (!PRONOUN.test(name)) continue;
    const readings = (last ? meant(name, request.kind, last) : []).map((who) => {
      return { ...request, [role]: { ...who, up: who.up + up } };
    });
    if (readings.length < 2) return readings[0];
    const questions = readings.map(questionFor);
    const message = `Whom do you mean by "${name}"? Say "first" for "${questions[0]}" or "second" for "${questions[1]}"`;
    return { doubt: { message, choices: questions.map((question) => ({ label: question, question })) } };
  }
  return request;
}

/** Reads the whole text as one request about people, or gives undefined. It looks nobody up. */
export function readRequest(question: string, last?: Request): Request | SlotDoubt | undefined {
  const whole = tidied(question).replace(COURTESY, "");
  const text = whole.replace(CARRY_ON, "").replace(COURTESY, "");
  // "Tell me who Ann's manager is" and "who Ann reports to" have the order of a statement.
  const asked = text
    .replace(/^who (.+) (is|are)$/i, "who $2 $1")
    .replace(/^whom? (.+) (report|manage)s( to)?$/i, "who does $1 $2$3");
  const request = readForm(asked) ?? (last && readChange(text, last, text !== whole));
  return request && withoutPronouns(request, last);
}
