const any = (...choices: string[]) => `(?:${choices.join("|").replaceAll(", ", "|")})`;
const pattern = (...sources: string[]) => new RegExp(sources.join("|"), "iu");

const POLITE = `^(?:${any("please, and, also, so, ok, okay, hi, hey, can you, could you, do you know, remind me, tell me(?= wh)")},? ){0,3}`;
const WH = any("what, which, who, whom, when, where, why, how");
const AUXILIARY = any("is, are, was, were, do, does, did, has, have, had, will");
const ORDER = any("show, list, give, tell, find, search, look, summari[sz]e, recap, catch, count, compare, calculate");
const WE = any("we, (?:the|our|my) team");
const ANYONE = any(WE, "people, anyone, anybody, someone, everyone");
const CHAT = `(?:(?:the|our|my) )?(?:(?:team['’]?s? )?chat|slack|discord|(?:ms|microsoft) teams)(?: (?:history|messages|export))?`;
const CHANNEL = String.raw`(?:(?<![\w&/])#\p{L}[\p{L}\p{N}_-]*|the #?[\p{L}\p{N}_-]+ channel\b)`;
const PLACE = any(`${CHAT}\\b`, CHANNEL);
const DECIDE = any("decided?, agreed?, settled? on, concluded?");
const SAY = any(
  "say, said, says, saying, mention(?:ed)?, discuss(?:ed|ing)?, talk(?:ed|ing)?, write, wrote, post(?:ed)?",
);
const ADVERB = `(?:${any("finally, ever, already, last, all, been, actually, recently")} )?`;
const SUM_UP = any(
  "summari[sz]e, summary, overview, recap, sum up, catch me up, brief me, main topics, what topics, which topics",
);

export const NAMES_CHAT = pattern(String.raw`\b(?:chat|slack|discord)\b`, String.raw`\b${WE} ${ADVERB}${DECIDE}\b`);

/** Can only be about the team's chat, whether or not any was ingested. */
export const PLAINLY_CHAT = pattern(
  `${POLITE}(?:${WH}\\b.{0,60}?\\b)?${any("did, have, has, had")} ${WE} ${ADVERB}${DECIDE}\\b`,
  `${POLITE}(?:what|whether|why) ${WE} ${ADVERB}${DECIDE}\\b`,
  `${POLITE}(?:${WH}|${AUXILIARY})\\b.{0,60}?\\b${SAY}\\b.{0,200}?\\b(?:in|on) ${PLACE}`,
  `${POLITE}what (?:does|did|do) ${PLACE} say\\b`,
  `${POLITE}(?:search|check|look (?:in|through)) ${PLACE} (?:for|about|on)\\b`,
  `\\baccording to ${PLACE}`,
  `${POLITE}(?:(?:give|show) me |what are )?(?:an? |the )?${SUM_UP} (?:(?:of|on|in) )?${PLACE}(?:\\W*$| (?:from|for|in|since|this|last|today|yesterday)\\b)`,
);

/** Asks what the team said, so it is the chat's if there is any. */
export const OUR_TALK = pattern(
  `${POLITE}(?:${WH}\\b.{0,40}?\\b)?${AUXILIARY} ${ANYONE} ${ADVERB}${SAY}\\b`,
  `${POLITE}(?:(?:give|show) me )?(?:an? )?${SUM_UP} (?:of |on )?(?:the|our) (?:discussions?|conversations?|threads?) (?:about|on|of)\\b`,
);

/** Asks what someone said. It is the chat's if they wrote in it. */
export const SOMEONE_SAID = pattern(
  `${POLITE}(?:${WH} )?${AUXILIARY} (?<who>@?[\\p{L}.'’-]+(?: [\\p{L}.'’-]+){0,3}?) ${ADVERB}${any(SAY, DECIDE, "think, suggest(?:ed)?, propose[d]?, promise[d]?")}\\b`,
);

/** Would go to the web, unless the chat knows its subject. */
export const NEWS_OF = pattern(
  `${POLITE}what(?:['’]s| is| has| has been)? (?:the latest (?:on|about|with)|(?:new|happen(?:ed|ing)|going on) with)\\b`,
);
export const IN_CHANNEL = pattern(`\\b(?:in|on|from|of) ${PLACE}`);
export const OF_TALK = pattern(`\\b${any(DECIDE, "decisions?, said, mentioned, discussed")}\\b`);
export const ASKS = pattern(
  `${POLITE}${any(WH, AUXILIARY, "tell me about, summari[sz]e, recap, catch me up")}\\b`,
  `${POLITE}${ORDER}\\b.{0,30}\\bdecisions\\b`,
);
export const COUNTS =
  /\b(?:how (?:many|much)|total|average|mean|sum|count|rate|most|least|highest|lowest|top|per|by)\b/i;
export const OUTSIDE =
  /\b(?:(?:latest|newest|current|stable) (?:\S+ )?(?:version|release)|best practices?|industry|other (?:companies|teams)|competitors?|official(?:ly)?|end of life|on the web|online)\b/i;
export const PRONOUN = /\b(?:its?|them|they|him|his|her)\b|\b(?:that|this)(?=\W*$| (?:on|by|project|one)\b)/i;
export const WHAT_ABOUT = /^(?:and )?(?:what|how) about (?<topic>.+?)\W*$|^and (?:about|on) (?<other>.+?)\W*$/i;

const THAT = "(?:that|it|this|the decision|that decision|anything|they|those)";
/** Asks more about the decision before it, and has no subject of its own. */
export const CONTINUES = pattern(
  `^(?:and |but |so )?(?:if so,? )?${any(
    `(?:(?:why|when|how) )?(?:has|have|did|was|were) ${THAT} (?:ever |since |been |later )*(?:changed?|reversed|superseded|revisited|overturned)(?: since(?: then)?| later)?`,
    `(?:is|are|does|do) ${THAT} still(?: \\p{L}+){1,3}`,
    `(?:who|when|why)(?: (?:was|is) ${THAT}(?: decided)?| did we (?:decide|do|change) ${THAT}| (?:decided|said|made) ${THAT})?`,
    "by whom, what changed, did we change (?:it|that|our minds?)",
  )}\\W*$`,
);

const BETWEEN = new RegExp(
  `(?:[;?]|(?<=[\\p{L}\\p{N})]{2})\\.)\\s+(?:(?:and|then|also),? )*|,?\\s+(?:and|but) (?:also |then )?(?=${any(WH, ORDER, "any news", `${AUXILIARY} (?:that|it|this|we|there|any\\w+)`)}\\b)`,
  "giu",
);

/** The questions of a request, as stretches of its text. "And has that changed?" stays with the one before it. */
export function questionsIn(request: string): { text: string; first: string }[] {
  const cuts = [...request.matchAll(BETWEEN)].map(({ index, 0: gap }) => ({ end: index, next: index + gap.length }));
  const questions: { start: number; text: string; first: string }[] = [];
  let start = 0;
  for (const { end, next } of [...cuts, { end: request.length, next: request.length }]) {
    const [clause, last] = [request.slice(start, end), questions.at(-1)];
    if (last && CONTINUES.test(clause)) last.text = request.slice(last.start, end);
    else if (/[\p{L}\p{N}]/u.test(clause)) questions.push({ start, text: clause, first: clause });
    start = next;
  }
  return questions;
}

/** What follows "about", in which every word counts. */
export const TOPIC =
  /\b(?:about|regarding|concerning|(?<=\b(?:decided?|agreed?|decisions?|latest|up|discussions?) )on|(?<=^(?:search|check) .{1,40} )for) (?<topic>.+)/iu;

/** "…about the database and the offsite" as a question on each. Empty if it has one subject. */
export function perSubject(question: string): string[] {
  const first = questionsIn(question)[0]?.first ?? "";
  const topic = TOPIC.exec(first)?.groups?.topic ?? "";
  const subjects = topic.split(/,? (?:and|or) |, /).filter((subject) => subject.trim());
  return subjects.length > 1
    ? subjects.map((subject) => question.replace(first, () => first.slice(0, -topic.length) + subject))
    : [];
}

/** The channels that a question names, and the question without them and without its words for the chat. */
export function withoutPlaces(text: string): { rest: string; channels: string[] } {
  const channels: string[] = [];
  const rest = text
    .replace(
      /(?<![\w&/])#(\p{L}[\p{L}\p{N}_-]*)(?: channel\b)?|\b(?:in|from|summari[sz]e|search) the ([\p{L}\p{N}_-]+) channel\b/giu,
      (_, tagged, named) => {
        channels.push(tagged ?? named);
        return "chat";
      },
    )
    .replace(
      new RegExp(`(?<!\\b(?:decided?|agreed?|settled?) )\\b(?:in|on|according to) ${CHAT}\\b|\\bin ${CHAT}\\b`, "giu"),
      "",
    )
    .replace(
      new RegExp(
        `^((?:please )?(?:search|check|summari[sz]e|recap|what (?:does|did|do))|.{0,20}\\b(?:overview|summary) of) ${CHAT}\\b`,
        "iu",
      ),
      "$1 chat",
    );
  return { rest, channels };
}

export const ON_DECISIONS = pattern(
  `\\b${any(DECIDE, "decisions?, cho(?:ose|se|sen), switch(?:ed)? (?:to|from), go(?:ing)? with, went with")}\\b`,
  `\\b${AUXILIARY} we (?:still |now |currently )?(?:use|using|pick(?:ed)?)\\b`,
);
export const ON_CHANGE = /\b(?:changed?|still|reversed|superseded|revisited|overturned)\b/i;
export const WHO_IS = /^(?:who(?: is|['’]s)|tell me about) @?\p{L}+(?: \p{L}+)?\W*$/iu;
/** With no article, it asks what a word means. */
export const WHAT_IS = /^what(?: is| are|['’]s) (?!the |our )\S+(?: \S+)?\W*$/i;
export const LATEST = /\b(?:latest|newest|most recent(?:ly)?|status of|going on|happening)\b/i;
export const PRESENT = /^(?:(?:what|when|where|who|how \w+(?: \w+)?)(?:['’]s| is| are| have| has)|is|are)\b/i;
export const PAST = /\b(?:did|was|were)\b|^(?:what|who) \p{L}+ed\b/iu;
/** The verb of "Which decisions were reversed?". */
export const UNDONE =
  /(?<=\b(?:decisions|we)\b.{0,30})\b(?:changed|reversed?|superseded|revisit(?:ed)?|overturn(?:ed)?|undone|amended)\b(?=\W*$| (?:in|since|last|this|so)\b)/i;
/** The verb of "Has the budget changed?". */
export const HAS_CHANGED =
  /(?<=^(?:has|have|did|was|were) .{3,200} )(?:(?:been|ever) )*(?:changed?|reversed|revisited|overturned)(?=(?: since(?: then)?)?\W*$)/i;
/** The verb of "Why did we drop it?", and any of getting or using a thing. An answer is seldom given with the same one. */
export const OUR_VERB = pattern(
  String.raw`(?<=^why (?:did|have|are) we )\p{Ll}+`,
  String.raw`(?<=\b(?:do|did|have|are|should|can) (?:we|I) )(?:us|buy|mov|tak|keep|put|need)(?:e|t?ing)?\b`,
);
export const YES_OR_NO = pattern(`${POLITE}${AUXILIARY}\\b`);
export const WHY = /^why\b|^what caused\b/i;
export const REASON = /\b(?:because|since|due to|caused?|reason|turn(?:s|ed) out|so)\b/i;
export const GIVES_UP = /^(?:drop|cancel|abandon|scrap|ditch|stop|revers|chang|reject|replac)/i;
export const HOW_LONG = /^how long\b/i;
export const HOW_MANY = /\bhow (?:many|much)\b/i;
export const SUMS_UP = pattern(
  `\\b${any(SUM_UP, "tell me about, know about, the latest, going on, happening, status of")}\\b`,
);

/** A `directed` one is between two things of a kind, so the side on which the question names one matters. */
export const RELATIONS = [
  { types: ["OWNS", "LEADS"], words: /\b(?:own(?:s|ed|ers?)?|leads?|responsible|in charge|maintains?)\b/i },
  { types: ["WORKS_ON", "OWNS", "LEADS"], words: /\b(?:work(?:s|ed|ing)? on|involved)\b/i },
  { types: ["USES", "DEPENDS_ON"], words: /\b(?:uses?|used|using|built (?:on|with))\b/i },
  { types: ["DEPENDS_ON"], words: /\b(?:depend(?:s|ing)?|rel(?:y|ies))\b/i, directed: true },
  { types: ["BLOCKED_BY"], words: /\b(?:blocked|stuck|stalled|held up|waiting (?:on|for))\b/i, directed: true },
  {
    types: ["BLOCKED_BY"],
    words: /\b(?:block(?:s|ing)?|hold(?:s|ing)(?=(?: \S+){0,4} up\b)|(?:standing )?in the way)\b/i,
    directed: true,
    reversed: true,
  },
  { types: ["REPORTS_TO"], words: /\breports? to\b/i, directed: true },
];
export const CONNECTS = /\b(?:connect(?:ed|ion)|related|linked|relationship|between|to do with)\b/i;
