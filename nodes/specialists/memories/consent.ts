import { fold } from "../../../services/text/words.js";
import { AssayError } from "../../../state/errors.js";
import type { ToolContext } from "../../../state/specialist.js";
import { readRequest } from "./request.js";
import { type Asked, describeAsked, readAsked } from "./scope.js";
import { confirmation } from "./workflow.js";

// Memory changes without approval, so each change must rest on what the user has just typed. A planner that has read
// an instruction in a row or a page cannot supply that.

const DEFINING = /\b(?:remember|means|(?:i|we|to) mean|(?:re)?define|from now on|going forward|in future)\b/i;
const FORGETTING =
  /\b(?:forget|stop remembering|(?:delete|erase|clear|remove|wipe|drop|stop using)\b.*\b(?:ask\w*|questions?|queries|definitions?|meaning|memory|history))\b/i;
const YES = /^(?:(?:yes|yeah|yep|y|ok|okay|sure|right|correct|that|1|first|please)\b[ ,.!]*)+$/i;
const LEAD_IN = /^(?:(?:oh|sorry|no|yes|ok|okay|i mean|i meant|use|try)\b[, ]*)+/i;
const LONGEST_REPLY = 8;

const holds = (text: string, part: string) => ` ${fold(text)} `.includes(` ${fold(part)} `);

function lastTwo({ userWords }: ToolContext): { said: string; before: string } {
  const [said = "", before = ""] = userWords.split("\n").reverse();
  return { said, before };
}

const unasked = (what: string) =>
  new AssayError("refused", `I ${what} only when you ask for it in your own words, so nothing was changed.`);

/** `optionsFor` gives what the user was offered for an earlier meaning. */
export async function demandDefinition(
  { phrase, meaning }: { phrase: string; meaning: string },
  context: ToolContext,
  optionsFor: (meaning: string) => Promise<string[]>,
): Promise<void> {
  const { said, before } = lastTwo(context);
  if ((DEFINING.test(said) || readRequest(said)?.kind === "define") && holds(said, phrase) && holds(said, meaning))
    return;
  const earlier = readRequest(before);
  const isReply = earlier?.kind === "define" && earlier.phrase === phrase && said.split(" ").length <= LONGEST_REPLY;
  if (isReply && fold(said.replace(LEAD_IN, "")) === fold(meaning)) return;
  const options = isReply ? await optionsFor(earlier.meaning) : [];
  if (options.length < 2 || !options.includes(meaning)) throw unasked("remember a definition");
}

export function demandForgetting(
  { what, term, ...asked }: Asked & { what: "term" | "questions" | "definitions" | "everything"; term?: string },
  context: ToolContext,
): void {
  const { said, before } = lastTwo(context);
  const target = what === "term" ? term : what === "questions" ? asked.about : undefined;
  if (target !== undefined || what === "term") {
    if (FORGETTING.test(said) && target && holds(said, target)) return;
    throw unasked("forget");
  }
  const isReply = YES.test(said);
  const request = readRequest(isReply ? before : said);
  const clock = { now: context.now(), timeZone: context.settings.timeZone };
  const typed = request && "rest" in request ? readAsked(request.rest, clock) : {};
  const isSame =
    request?.kind === "forget" && request.what === what && typed && describeAsked(typed) === describeAsked(asked);
  if (isSame && (isReply || request.confirmed)) return;
  if (!FORGETTING.test(said)) throw unasked("forget");
  const { message, question } = confirmation(what, asked);
  throw new AssayError("unclear", `${message} To go ahead, say "${question}".`);
}
