import type { WasteService } from "../../../../services/waste/contract.js";
import type { ReadContext, SlotDoubt, SlotReading } from "../../../../state/workflow.js";
import { hasWasteTables, recordsInUse } from "../tools/records-in-use.js";
import { readChange } from "./changes.js";
import { readLookUp } from "./look-ups.js";
import { type Request, type Scene, Unsure } from "./request.js";

const OPENING =
  /^(?:(?:please|pls|kindly|hi|hello|hey|ok|okay|now|then|also|and|so|just|actually|go ahead and|let's|(?:can|could|would|will) you|(?:i|we)(?: want| need| would like|'d like)(?: you)? to)[,!]? )+/i;
const CLOSING = /(?:,? (?:please|pls|thanks|thank you|for me|now|instead|too|as well)| ?[.!?]){1,6}$/i;

/** Each pattern takes the whole request, from its first word, so a question that holds a verb of change is no change. */
export async function readRequest(
  question: string,
  service: WasteService,
  context: ReadContext,
): Promise<SlotReading<Request>> {
  const text = question.replace(/\s+/g, " ").replace(/[‘’]/g, "'").trim().replace(OPENING, "").replace(CLOSING, "");
  const scene: Scene = {
    ...context,
    async open() {
      const catalogue = await context.data.catalogue();
      return hasWasteTables(catalogue) ? recordsInUse(service, catalogue) : undefined;
    },
  };
  try {
    const value = (await readLookUp(text, scene)) ?? (await readChange(text, scene));
    return value && { value, start: 0, end: question.length };
  } catch (error) {
    if (!(error instanceof Unsure)) throw error;
    return (await scene.open()) && doubtOf(error, question);
  }
}

function doubtOf({ message, detail }: Unsure, typed: string): SlotDoubt {
  const { words = "", options, forModel, spelledOut } = detail;
  const question = spelledOut ?? typed;
  const literal = words.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const places = question.matchAll(new RegExp(String.raw`(?<![\p{L}\p{N}])${literal}(?![\p{L}\p{N}])`, "gu"));
  const start = words ? [...places].at(-1)?.index : undefined;
  if (start === undefined) return { doubt: { message }, forModel };
  const end = start + words.length;
  const choices = options?.map((label) => ({
    label,
    question: question.slice(0, start) + label + question.slice(end),
  }));
  return { doubt: { message, span: spelledOut ? undefined : { start, end }, choices }, forModel };
}
