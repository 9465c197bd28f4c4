import { anyOf } from "../../../services/text/choices.js";
import { COUNT_WORDS, readCount } from "../../../services/units/counts.js";

/** A request for papers, or for the equations of one, as its words give it. */
export interface Wording {
  /** What the request calls the thing that it wants, such as "articles". */
  noun: string;
  /** Some word says that published work is meant, and not the rows of a table. */
  scholarly: boolean;
  topic: string;
  equations: boolean;
  newest: boolean;
  limit?: number;
}

const POLITE = `${anyOf("please, kindly, now, also, and, then, hi, hello, can you, could you, would you, help me")},? `;
const VERB = anyOf(
  "find, search(?: for)?, look (?:for|up), list, show, give, get, fetch, recommend, suggest, review, survey, extract, quote",
  "tell me(?: about)?, (?:what|which) (?:is|are), what['’]s, (?:are|is) there, do you (?:know|have), (?:i|we) (?:need|want)",
  "(?:i|we)(?:['’]d| would) like, (?:i['’]m|i am) looking for, what, which",
);
const OPENING = `^(?:${POLITE}){0,3}(?:${VERB} (?:me |us )?)?`;
const NEWEST = anyOf("most recent, recent, latest, newest, new, current, state.of.the.art");
const SCHOLARLY = anyOf("scientific, academic, scholarly, peer.reviewed, mathematical, theoretical");
const QUALITY = anyOf(
  "the, an?, some, any, few, top, best, most relevant, relevant, good, key, published, journal, research",
);
const COUNT = String.raw`(?:\d{1,6}|${COUNT_WORDS})`;
const ADJECTIVES = `(?<adjectives>(?:${anyOf(NEWEST, SCHOLARLY, QUALITY, COUNT)}[ -]){0,6})`;
const PAPERS = anyOf(
  "papers?, articles?, stud(?:y|ies), publications?, preprints?, references(?= (?:on|about)), literature, research",
);
const ARCHIVE = anyOf("(?:the )?(?:scientific |academic )?literature, arxiv, crossref, scopus");
const MATHS = anyOf("equations?, formulations?, formula[es]?");
const ABOUT = anyOf(
  "on the (?:topic|subject) of, on, about, of, for, into, regarding, concerning, related to, dealing with, covering",
  "discussing, describing, that (?:discuss|describe|cover|study|deal with)",
);
const EXIST = `(?: ${anyOf("are there, is there, exists?, (?:has|have) been (?:published|written|done), published, written")})?`;
const TOPIC = "(?<topic>.+)";

const FORMS = [
  `(?:do (?:a )?|check |search (?:in |through )?)?(?<archive>${ARCHIVE})(?: search| review)? ${ABOUT} (?:${ADJECTIVES}${PAPERS} ${ABOUT} )?${TOPIC}`,
  `${ADJECTIVES}(?<noun>${PAPERS})(?: (?:search|review))?${EXIST}(?: ${ABOUT} ${TOPIC})?`,
  `(?:who(?: has| have)?|(?:has|did) any(?:one|body)(?: ever)?) (?:publish(?:ed)?(?: anything)?|(?:publish(?:ed)?|written|wrote|write) (?:any |an? )?(?<noun>${PAPERS})) (?:on|about|into) ${TOPIC}`,
  `(?:has|have) (?:anything been (?=published)|(?:there been )?any (?<noun>${PAPERS}) (?:been )?)(?:published |done )?(?:on|about|into) ${TOPIC}`,
  `(?:does|do) ${ADJECTIVES}(?<noun>${PAPERS}) says? ${ABOUT} ${TOPIC}`,
  `(?:the )?(?<maths>${MATHS}) (?:of|in|from|for) ${ADJECTIVES}(?<noun>${PAPERS}|models?) ${ABOUT} ${TOPIC}`,
  `(?:the )?(?<maths>${MATHS}) (?:of|in|from|for) ${ADJECTIVES}${TOPIC} (?<noun>model)`,
  `${ADJECTIVES}(?<noun>models?|(?<maths>${MATHS})) ${ABOUT} ${TOPIC}`,
  `${ADJECTIVES}${TOPIC} (?<noun>models?)`,
  `(?<=(?:find|for|me) )${ADJECTIVES}(?!(?:all|how|many)\\b)${TOPIC} (?<noun>papers|studies|literature)`,
].map((form) => new RegExp(`${OPENING}${form}$`, "i"));

const ITS_MATHS = [
  `(?:${anyOf("what (?:is|are), show, give, quote, extract, list, state, tell")} (?:me |us )?)?`,
  `(?:its|their|the)(?: (?<which>${NEWEST}|best)(?: one| model| paper)?(?:['’]s)?)?(?: main| governing)? ${MATHS}`,
  `(?: (?:of|in|from) the (?<whose>${NEWEST}|best)(?: one| model| paper)?)?`,
].join("");
const AND_ITS_MATHS = new RegExp(`(?:[,;.?]? (?:and then|and|then|with|including)|[,;.?]) ${ITS_MATHS}$`, "i");
const ONLY_ITS_MATHS = new RegExp(`^(?:${POLITE}){0,3}${ITS_MATHS}$`, "i");

/** Every listing has these, so asking for them changes nothing. */
const DETAIL = `(?:the |their )?${anyOf("dois?, authors, titles, years?, links, citations, references")}`;
const AND_DETAILS = new RegExp(`,? (?:with|and(?: list| give| show)?) ${DETAIL}(?:(?:,|,? and) ${DETAIL}){0,4}$`, "i");

/** What follows one of these is a further request, or is about the user's own data. Neither may go to a service. */
const NOT_A_TOPIC = new RegExp(
  String.raw`[;?]|[\p{L}\p{N})]{2}(?<!\bvs)\. |\b${anyOf(
    "then, and also, my, our, me, us, this, these, those, them, it, sorted by, ordered by, grouped by",
    "(?:and|,) ?(?:compare|summari[sz]e|tell|show|give|list|explain|calculate|estimate|extract|send|email|what|how|which)",
  )}\b`,
  "iu",
);

const has = (pattern: string, text = "") => new RegExp(String.raw`\b${pattern}\b`, "i").test(text);

const UNSEARCHED = new RegExp(
  String.raw`${OPENING}(?:${ADJECTIVES}(?<noun>papers|publications|preprints) (?:(?:written|authored) )?by \p{L}|(?:the )?(?:most|highly)[ -]cited (?<cited>${PAPERS})\b)|\bdoi:? ?10\.\d{4,}/|\b10\.\d{4,}/\p{L}[\w-]*\.\w`,
  "iu",
);

/** The noun of a request for papers by author, by citations or by DOI, which the tools cannot search for. */
export function readUnsearched(text: string): string | undefined {
  const match = UNSEARCHED.exec(text);
  return match ? (match.groups?.noun ?? match.groups?.cited ?? "doi") : undefined;
}

/** For a follow-up such as "what are its equations?". `newest` is undefined when it does not say which paper's. */
export function readEquationsOnly(
  text: string,
  pattern = ONLY_ITS_MATHS,
): { newest?: boolean; start: number } | undefined {
  const match = pattern.exec(text);
  const which = match?.groups?.which ?? match?.groups?.whose;
  return match ? { newest: which === undefined ? undefined : has(NEWEST, which), start: match.index } : undefined;
}

/** `text` is one line with single spaces. The topic is empty when the request names none. */
export function readWording(text: string): Wording | undefined {
  const tail = readEquationsOnly(text, AND_ITS_MATHS);
  const request = text.slice(0, tail?.start).replace(AND_DETAILS, "");
  const bare = request.replace(new RegExp(` (?:in|from) ${ARCHIVE}$`, "i"), "");
  const groups = FORMS.map((form) => form.exec(bare)?.groups).find(Boolean);
  if (!groups) return undefined;
  const { adjectives = "", noun = "literature", maths, archive } = groups;
  const topic = (groups.topic ?? "").replace(/^["“'](.*)["”']$/, "$1");
  const scholarly = Boolean(archive || maths || tail) || bare !== request || has(SCHOLARLY, adjectives);
  const isModel = has("models?", noun);
  // "The latest model of" may be a car's, and "the formula for" is a matter of general knowledge.
  if (isModel ? !scholarly : has(MATHS, noun) && !has(anyOf(NEWEST, SCHOLARLY, "published"), adjectives))
    return undefined;
  if (NOT_A_TOPIC.test(topic)) return undefined;
  const count = new RegExp(String.raw`\b${COUNT}`, "i").exec(adjectives)?.[0];
  const single = has("(?:paper|article|study|publication|preprint)", noun);
  return {
    noun,
    scholarly,
    topic,
    equations: Boolean(maths || tail) || has("model", noun),
    newest: tail?.newest ?? has(NEWEST, adjectives),
    limit: count ? readCount(count) : single ? 1 : undefined,
  };
}
