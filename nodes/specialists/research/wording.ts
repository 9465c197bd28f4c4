import { anyOf } from "../../../services/text/choices.js";

/** A request for a web search, as its words give it. */
interface Wording {
  query: string;
  news: boolean;
  /** Words that make this a question about the user's data instead, if the data knows them. */
  unlessInData: string[];
}

const POLITE = `(?:${anyOf("please, kindly, now, also, and, hi, hey, hello, can you, could you, would you", "i(?:['’]d| would)? (?:like|want) to know, tell me(?= what)")},? ){0,3}`;
const WHAT_IS = "what(?:['’]?s| is| are| was| were| has been)";
const ASK = anyOf(
  "(?:show|give|get|find|fetch|bring|tell)(?: me| us)?(?: about)?, search(?: for)?, look (?:for|up), check, list",
  `summari[sz]e, sum up, explain, research, ${WHAT_IS}, (?:is|are|was|were) there, (?:has|have) there been, do you have`,
  "i (?:want|need|would like), i['’]d like, (?:catch me up|brief me|update me) on",
);
const SUMMARY = "(?:an? (?:summary|roundup|overview|digest) of )?";
const FRESH = anyOf("latest, most recent, recent, newest, breaking, current, top, main, big(?:gest)?");
const WEB = "(?:the )?(?:web|internet|net)";
const ONLINE = `(?:online|on ${WEB})`;
const ABOUT = anyOf("on, about, in, for, from, regarding, concerning, around, with, out of");
const NEWS = "(?<noun>news|headlines|current (?:events|affairs))(?: (?:stories|articles|headlines))?";
const EVENTS = "(?<noun>developments|updates|announcements|breakthroughs|advances)";
const LEAD = `(?:${ASK} )?${SUMMARY}(?:the |any |some )?`;
const TOPIC = "(?<topic>.+)";
/** Before a noun, a few words that cannot be a sentence of their own. */
const NOT_A_MODIFIER = anyOf(
  "the, an?, of, on, about, in, is, are, do, does, how, why, what, who, which, many, much, by, per, for, to, no, any",
  "fake, good, bad, old, great, count, total, average, define, write, delete, remove, forget, remember",
);
const MODIFIER = String.raw`(?<topic>(?!${NOT_A_MODIFIER} )\S+(?: (?!${NOT_A_MODIFIER} )\S+){0,3})`;

/** `yields` names the words in which the user's data outranks a form. One that is `dated` needs a recent period. */
const FORMS: { form: string; news: boolean; yields?: "noun" | "topic" | "request"; dated?: boolean }[] = [
  {
    form: `(?:search|check|look|browse) (?:${WEB}|${ONLINE})(?: (?:for|about|on|to see|to find out)|:) ${TOPIC}`,
    news: false,
  },
  { form: `(?:(?:do|run) an? )?(?:web|internet|online|google) search(?: (?:for|about|on)|:) ${TOPIC}`, news: false },
  {
    form: `(?:google(?: for|:|(?= (?:the|an?|how|what|why|who|whether) ))|(?:look up|find out) ${ONLINE}:?|what does ${WEB} say about) ${TOPIC}`,
    news: false,
  },
  {
    form: `(?:search(?: for)?|look (?:up|for)|research|find(?: out)?) ${TOPIC} ${ONLINE}`,
    news: false,
    yields: "topic",
  },
  { form: `look ${TOPIC} up ${ONLINE}`, news: false, yields: "topic" },
  { form: `${LEAD}(?:${FRESH} ){0,2}${NEWS}(?: ${ABOUT} ${TOPIC})?`, news: true, yields: "noun" },
  { form: `${LEAD}(?:${FRESH} ){0,2}${MODIFIER} ${NEWS}(?: ${ABOUT} (?<more>.+))?`, news: true, yields: "noun" },
  { form: `${WHAT_IS} (?:happening )?in the ${NEWS}(?: ${ABOUT} ${TOPIC})?`, news: true, yields: "noun" },
  { form: `(?:why )?(?:is|was|are|has) ${TOPIC}?(?: been)? in the ${NEWS}`, news: true, yields: "noun" },
  { form: `${LEAD}${FRESH} ${EVENTS} ${ABOUT} ${TOPIC}`, news: true, yields: "topic" },
  { form: `${LEAD}${FRESH} ${MODIFIER} ${EVENTS}`, news: true, yields: "topic" },
  { form: `${LEAD}latest (?:on|about|in|with) ${TOPIC}`, news: true, yields: "topic" },
  {
    form: `what(?:['’]?s| is|(?:['’]s| has) been) (?:new|happening|going on) (?:in|with) ${TOPIC}`,
    news: true,
    yields: "topic",
  },
  {
    form: `what(?:['’]s| has)? happened (?:in|with|at) ${TOPIC}`,
    news: true,
    yields: "topic",
    dated: true,
  },
  { form: `what (?:did|has|have) ${TOPIC} (?:announced?|unveil(?:ed)?)`, news: true, yields: "topic", dated: true },
  { form: `google ${TOPIC}`, news: false, yields: "request" },
];
const PATTERNS = FORMS.map(({ form, ...rest }) => ({ ...rest, pattern: new RegExp(`^${POLITE}${form}$`, "i") }));

/** The workflow does these anyway. */
const AND_EXPLAIN = new RegExp(
  `(?:(?:[,.;]? and(?: then)?|[,.;]? then|[,.;]) ${anyOf("summari[sz]e, explain")}(?: (?:it|them|the results))?(?: to me)?(?: simply| in (?:plain|simple) \\w+)?){1,2}$`,
  "i",
);

/** A further request, or words that stand for something that the request does not name. */
const NOT_A_TOPIC = new RegExp(
  String.raw`[;?]|\p{Ll}{3}\. |\b${anyOf(
    "then, and also, my, our, we, these, those, them, their, its",
    "(?:and|,) ?(?:compare|tell|show|give|list|calculate|estimate|send|email|save|add|roll|what|how|which)",
  )}\b|^(?:it|this|that|him|her|me|us|you)\b(?<!US|IT)`,
  "u",
);
/** Without a word for news or the web, these are more likely the user's own affairs. */
const CLOSE_TO_HOME =
  /#|\b[a-z]{1,4}-?\d{3,}\b|\b[a-z]\d+\b(?<!G7|G20|F1)|\b(?:data|database|tables?|files?|teams?|meetings?|office|chat|channel|thread|conversation|project|warehouse|plant|site|weather|papers?|literature)\b/i;

/** `text` is one line with single spaces, from which a recent period was taken if it is `dated`. */
export function readWording(text: string, dated: boolean): Wording | undefined {
  const request = text.replace(AND_EXPLAIN, "");
  for (const { pattern, news, yields, ...form } of PATTERNS) {
    const groups = pattern.exec(request)?.groups;
    if (!groups || (form.dated && !dated)) continue;
    const { noun = "" } = groups;
    const topic = `${groups.topic ?? ""} ${groups.more ?? ""}`.trim().replace(/^["“'](.*)["”']$/, "$1");
    if (NOT_A_TOPIC.test(topic.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase()))) return undefined;
    if (yields === "topic" && CLOSE_TO_HOME.test(topic)) return undefined;
    // "What is news?" asks what the word means.
    if (!topic && /^what (?:is|are) (?:news|headlines|current \w+)$/i.test(request) && !dated) return undefined;
    return {
      query: `${topic} ${noun}`.trim(),
      news: news || /\b(?:news|headlines)\b/i.test(topic),
      unlessInData: (yields ? [noun, { noun: "", topic, request }[yields]] : []).filter(Boolean),
    };
  }
  return undefined;
}
