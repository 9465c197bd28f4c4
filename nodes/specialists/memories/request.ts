/** What a request about memory asks for. `rest` is what follows the verb: a topic, a period, or both. */
export type Request =
  | { kind: "recall"; rest: string; latest?: boolean }
  | { kind: "list" }
  | { kind: "explain"; phrase: string; ifDefined?: boolean }
  | { kind: "define"; phrase: string; meaning: string }
  | { kind: "forget"; what: "term"; term: string }
  | { kind: "forget"; what: "questions"; rest: string; confirmed: boolean }
  | { kind: "forget"; what: "definitions" | "everything"; confirmed: boolean }
  /** "Remember" with something that is no definition. */
  | { kind: "other" }
  /** A no to the question whether to forget. */
  | { kind: "keep" };

/** Every request below holds one of these, so other questions cost a single test. */
const CUE =
  /\b(?:remember\w*|forget|memor(?:y|ies)|ask(?:ed|ing)?|questions?|quer(?:y|ies)|means?|defin\w+|stands? for|refers? to|(?:word|name|short|synonym) for|from now on|taught|talk\w*|discuss\w*|history|know about me|treat|call)\b/i;

const pattern = (source: string) => new RegExp(`^(?:${source})$`, "iu");

const POLITE =
  /^(?:(?:please|hey|hi|ok|okay|so|and|also|now|actually|just|assay|(?:can|could|would|will) you|i(?: want| need| would like|['’]d like)(?: you)? to)[, ]+)*/i;
const OPEN = `["'“‘\`]`;
const CLOSE = `["'”’\`]`;
const QUOTED = `${OPEN}(?<quoted>[^"“”\`]{1,60}?)${CLOSE}`;
const PHRASE = String.raw`(?:the (?:word|term|phrase) )?(?:${QUOTED}|(?<bare>[\p{L}\p{N}-]+(?: [\p{L}\p{N}-]+){0,3}?))`;
const MEANS =
  "(?:(?:now|should|will) )?(?:means?|stands? for|refers? to|is defined as|is (?:short|(?:another|my|our|a) (?:word|name|term)|a synonym) for)";
const KEEP =
  "(?:remember|note|keep in mind|from now on|going forward|let['’]?s say|for future reference)(?: that)?[,:]?";
const MEANING = "(?<meaning>.+)";

const DEFINITIONS = [
  `(?:${KEEP} )?(?:by|when i say|whenever i say|if i say) ${PHRASE},? (?:i|we) mean ${MEANING}`,
  `${KEEP} ${PHRASE} ${MEANS} ${MEANING}`,
  `(?:remember|from now on)(?: that)?[,:]? ${PHRASE} ?(?:=| is | are ) ?${MEANING}`,
  `(?:${KEEP} )?(?:re)?define ${PHRASE} (?:as|to mean|to be) ${MEANING}`,
  `(?:${KEEP} )?(?:let|take|use) ${PHRASE} (?:to )?(?:mean|stand for) ${MEANING}`,
  `(?:${KEEP} )?(?:treat|count) ${MEANING} as ${QUOTED}`,
  `${KEEP} (?:treat|count) ${MEANING} as ${PHRASE}`,
  `(?:${KEEP} )?(?:(?:i|we) )?call ${MEANING} ${QUOTED}`,
  `${QUOTED} ${MEANS} ${MEANING}`,
  // Unquoted and with no "remember", only a form that no question about a mean can have.
  String.raw`(?!(?:what|which|how|who|why|show|list|compare|give|the|group|that|this|it)\b)${PHRASE} means (?!(?:by|of|for|per|in|across|what)\b)${MEANING}`,
].map(pattern);

const TELL = "(?:(?:show|tell|remind|give) me(?: of)? |show |list |find |do you (?:remember|recall) )";
const ASKED = "(?:ask|asked|been asking|asking)(?: you)?";
const MY_QUESTIONS =
  "(?:all (?:of )?)?my (?:(?:recent|earlier|past|previous|old|last|latest|last few) )?(?:questions|queries)";
const I_ASKED = `(?:what|everything|anything|(?:all )?(?:the )?(?:questions|things)(?: that)?) i(?: have|['’]ve| had| was)? ${ASKED}`;
const REST = "(?<rest>(?: .*)?)";

const RECALLS = [
  `(?:what(?: else)?|(?:what|which) (?:questions?|things)|when) (?:did|have|had|was) i (?:(?:last|already|recently|previously|ever|just) )?${ASKED}${REST}`,
  `(?:have|did|had) i (?:(?:ever|already|previously) )?${ASKED}(?: anything| something| a question| any questions)?${REST}`,
  `(?:what (?:did|have|were) we|have we|did we) (?:talk|discuss)(?:ed|ing)?${REST}`,
  `(?:${TELL}|what (?:are|were) )?${MY_QUESTIONS}${REST}`,
  `(?:${TELL}|what was it )${I_ASKED}${REST}`,
  `what was (?:it|(?:that|the) question)(?: that)? i ${ASKED}${REST}`,
  `${TELL}?my (?:question|query) history${REST}`,
  `what do you remember(?<rest> about (?!me$).+)`,
].map(pattern);
const LATEST = pattern(
  "what was my (?:last|latest|previous) question|what was the last (?:thing|question) i asked(?: you)?|what did i (?:just|last) ask(?: you)?",
);

const DEFINED = "(?:all (?:of )?)?my (?:own |saved )?definitions";
const LIST = pattern(
  `what (?:do|can|have) you remember(?:ed)?(?: about me| so far)?|${TELL}(?:what|everything) you remember(?: about me)?|what do you know about me|(?:${TELL}|what(?: is|['’]s) in )your memory|(?:${TELL}|what are )?${DEFINED}|(?:what|which) (?:(?:definitions|terms|words) )?(?:have i (?:defined|given you(?<=definitions have i given you)|taught you|asked you to remember|told you to remember)|did i (?:define|teach you|ask you to remember))|what definitions do (?:i|you) have`,
);
const EXPLAIN = pattern(
  `(?:what(?: is|['’]s| was) my definition (?:of|for)|how (?:did|do|have) i defined?|what (?:do|did) i mean by) ${PHRASE}`,
);
const WHAT_MEANS = pattern(`what does ${PHRASE} mean`);

const ERASE = "(?:forget(?: about)?|stop remembering|delete|erase|clear|remove|wipe|drop)";
const EVERYTHING = pattern(
  `forget (?:everything|all|it all)(?: (?:that )?you (?:know|remember))?(?: about me| i(?: have|['’]ve)? told you)?|${ERASE} (?:all )?your memor(?:y|ies)|${ERASE} everything you (?:know|remember)(?: about me)?`,
);
const ALL_DEFINITIONS = pattern(`${ERASE} ${DEFINED}|forget (?:all )?(?:the )?definitions`);
const QUESTIONS = pattern(
  `${ERASE} (?:${I_ASKED}|(?:that )?i (?:ever )?asked|${MY_QUESTIONS}|my (?:question |query )?history)${REST}|forget (?:(?:all )?questions|everything(?= about | from ))(?<after>(?: .*)?)`,
);
const TERMS = [
  `${ERASE} (?:my|the) (?:definition|meaning) (?:of|for) ${PHRASE}`,
  `forget (?:what|that) ${PHRASE} means(?: .+)?`,
  `forget what i mean by ${PHRASE}`,
  String.raw`(?:forget|stop remembering) (?:about )?(?!(?:it|that|this|those|them|the(?! word| term| phrase)|my|what|i)\b)${PHRASE}`,
].map(pattern);

const AGREED = /^yes[,.!]? /i;
/** A full stop inside a number or after an initial ends no sentence. */
const NEXT_SENTENCE = /(?:[;?]|[\p{L}\p{N}]{2}\.)\s+\S/u;

function groupsOf(patterns: RegExp[], text: string): Record<string, string | undefined> | undefined {
  for (const each of patterns) {
    const match = each.exec(text);
    if (match) return match.groups ?? {};
  }
  return undefined;
}

export const unquoted = (text: string): string =>
  new RegExp(`^${QUOTED}$`).exec(text.trim())?.groups?.quoted ?? text.trim();

/** Reads the whole text, or gives undefined. */
export function readRequest(question: string): Request | undefined {
  if (!CUE.test(question) || question.length > 500) return undefined;
  const plain = question.trim().replace(/\s+/g, " ");
  const confirmed = AGREED.test(plain);
  const text = plain
    .replace(AGREED, "")
    .replace(POLITE, "")
    .replace(/(?:,? (?:please|from now on|again))?[ .?!]*$/i, "");
  if (NEXT_SENTENCE.test(text)) return /^remember\b/i.test(text) ? { kind: "other" } : undefined;
  const phraseIn = ({ quoted, bare }: Record<string, string | undefined>) =>
    (quoted ?? bare?.replace(/^(?:an?|the) /, "") ?? "").trim();

  if (LIST.test(text)) return { kind: "list" };
  if (LATEST.test(text)) return { kind: "recall", rest: "", latest: true };
  const explained = groupsOf([EXPLAIN], text);
  if (explained) return { kind: "explain", phrase: phraseIn(explained) };
  const wondered = groupsOf([WHAT_MEANS], text);
  if (wondered) return { kind: "explain", phrase: phraseIn(wondered), ifDefined: true };
  const recalled = groupsOf(RECALLS, text);
  if (recalled) return { kind: "recall", rest: recalled.rest ?? "" };

  if (EVERYTHING.test(text)) return { kind: "forget", what: "everything", confirmed };
  if (ALL_DEFINITIONS.test(text)) return { kind: "forget", what: "definitions", confirmed };
  const asked = groupsOf([QUESTIONS], text);
  // "Forget my last question" and the like are narrower than what could be done here.
  if (asked && /\bmy (?:recent|last|latest|old)\b/i.test(text)) return undefined;
  if (asked) return { kind: "forget", what: "questions", rest: asked.rest ?? asked.after ?? "", confirmed };
  const term = groupsOf(TERMS, text);
  if (term) return { kind: "forget", what: "term", term: phraseIn(term) };

  const defined = groupsOf(DEFINITIONS, text);
  if (defined) return { kind: "define", phrase: phraseIn(defined), meaning: (defined.meaning ?? "").trim() };
  return /^remember\b/i.test(text) ? { kind: "other" } : undefined;
}
