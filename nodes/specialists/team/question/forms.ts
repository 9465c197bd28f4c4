import type { Request } from "./request.js";

export const BOSS =
  "(?:(?:direct|immediate|line|reporting|own) )?(?:manager|boss|supervisor|superior|team lead(?:er)?)";
export const TOP =
  "(?:at |on )?(?:the )?(?:very )?top(?: of the (?:org(?: chart)?|organi[sz]ation|company|hierarchy|tree|chain))?";

const PEOPLE =
  "(?:people|persons|employees|staff|folks|members|colleagues|workers|those|everyone|everybody|anyone|anybody)";
const IS = "(?:is|are)";
const WHO = `(?:who(?: all| else)?|(?:which|what|how many) ${PEOPLE}|how many|(?:the )?(?:(?:number|count|names|list) of )?(?:all )?(?:the )?${PEOPLE}(?: who| that)?|count (?:the )?${PEOPLE}(?: who| that)?|(?:does|do|is) (?:anyone|anybody))`;
const WHAT = `(?:(?:who|what) ${IS} )?(?:all (?:of )?)?`;
const TEAM =
  "(?:team(?: ?members)?|reports|reportees|directs|staff|people|employees|subordinates|org|organi[sz]ation|org chart|(?:reporting )?tree|hierarchy)";
const TEAM_OF = `(?:<Ps> ${TEAM}|(?:the )?${TEAM} (?:of|under|below|for|led by|managed by|reporting to) <P>)`;
const CHAIN =
  "(?:(?:management|reporting|manager|escalation) (?:chain|line|path)s?|chain(?: of (?:command|managers|management))?|line of (?:command|management)|managers|bosses|superiors)";
const UPWARDS = "(?: (?:all the way )?(?:up(?:wards)?|(?:up )?to the top))?";
const PEERS = "(?:peers|team ?mates)";
const REPORT = "(?:report(?:s|ing)?(?: in| up)? ?to|rolls? up to|work(?:s|ing)? (?:for|under)|answers? to)";

type Form = [kind: Request["kind"], source: string, loose?: "loose"];

/** `<P>` is a person, `<Ps>` a person's, and `<Q>` a second person. Words on depth have been taken out. The first wins. */
const FORMS: Form[] = [
  ["top", `who(?: is| sits)? ${TOP}`],
  [
    "top",
    "who (?:is (?:the )?(?:head|boss|leader) of|is in charge of|runs|leads|heads) (?:the|our) (?:company|org|organi[sz]ation)",
  ],
  [
    "top",
    `${WHO} (?:ha(?:s|ve) no|(?:does|do) not have a|without a) ${BOSS}|who reports to (?:nobody|no one)|who is the (?:top|big) boss`,
  ],
  ["peers", `${WHAT}(?:<Ps> ${PEERS}|(?:the )?${PEERS} of <P>)`],
  ["peers", `how many ${PEERS} (?:does|has) <P> (?:have|got)`],
  ["peers", `${WHO} (?:ha(?:s|ve)|shares?|reports? to) (?:the same|a) (?:${BOSS}|person) (?:as|with) <P>`],
  ["peers", `${WHO} (?:${IS}|works?) (?:in|on) the same team as <P>`],
  ["peers", `who else ${REPORT} <Ps> ${BOSS}`],
  ["peers", "who works (?:with|alongside) <P>", "loose"],
  ["chain", `${WHAT}(?:<Ps> ${CHAIN}|(?:the )?${CHAIN}(?: up)? (?:of|for|above|from|over) <P>)${UPWARDS}`],
  ["chain", `${WHO}(?: ${IS}| sits?)? (?:above|over) <P>${UPWARDS}`, "loose"],
  ["members", `${WHO}(?: ${IS}| do)? ${REPORT} <P>`],
  ["members", `${WHO}(?: ${IS}(?: there)?| sits?| falls?| comes?)? (?:under|below|beneath|underneath) <P>`, "loose"],
  ["members", `${WHO}(?: ${IS})? (?:managed|led|supervised) by <P>`],
  [
    "members",
    `(?:${WHO}|whom) (?:does|do) <P> (?:manage|supervise|lead|oversee|have (?:under|below|reporting to) (?:him|her|them))`,
  ],
  ["members", `${WHO}(?: ${IS}(?: there)?| works?| belongs?)? (?:in|on|of|to|part of) ${TEAM_OF}`],
  [
    "members",
    `(?:who makes up|how (?:big|large) is|(?:what is )?(?:the |a )?(?:size|headcount) (?:of|for)|count) ${TEAM_OF}`,
  ],
  ["members", `(?:what is )?<Ps> (?:team size|headcount)`],
  ["members", `how many ${TEAM} (?:does|has) <P> (?:have|got)(?: (?:in|on) (?:his|her|their) team)?`],
  ["members", `does <P> (?:have (?:any |a )?${TEAM}|manage (?:anyone|anybody))`],
  ["members", `${WHO} <P> (?:manages|supervises|leads|oversees)`],
  ["members", `${WHAT}<Ps> ${TEAM}`],
  ["members", `${WHAT}${TEAM_OF}`, "loose"],
  ["manager", `(?:whom?|(?:which|what) ${BOSS}) (?:does|is) <P> ${REPORT}`],
  ["manager", "to whom does <P> report"],
  ["manager", `<P> ${REPORT} whom?`],
  ["manager", "who (?:manages|supervises|oversees) <P>"],
  ["manager", `(?:whose|which|what) team is <P> (?:in|on|part of)`, "loose"],
  ["manager", `${WHAT}(?:the name of )?(?:<Ps> ${BOSS}|(?:the )?${BOSS} (?:of|for) <P>)`],
  ["manager", `does <P> have a ${BOSS}`],
  ["reports_to", `(?:does|is) <P> ${REPORT} <Q>`],
  ["reports_to", `is <P> (?:under|below|managed by) <Q>`, "loose"],
  ["reports_to", `is <P> (?:in|on|part of|a member of|one of) <Q>'s ${TEAM}`],
  ["reports_to", "does <Q> (?:manage|supervise) <P>"],
  ["reports_to", `is <Q> (?:the ${BOSS} of|above) <P>`, "loose"],
  ["reports_to", `is (?<other>\\S+) <Ps> ${BOSS}`],
  ["reports_to", `is (?<other>\\S+ \\S+) <Ps> ${BOSS}`],
];

export const forms = FORMS.map(([kind, source, loose]) => {
  let count = 0;
  const pattern = source
    .replace(/<P(s?)>/g, (_, possessive) => {
      const group = `who${count++}`;
      return possessive ? `(?<${group}>(?:his|her|their|my)\\b|(?:(?! in ).)+?(?='s ))(?:'s)?` : `(?<${group}>.+?)`;
    })
    .replace("<Q>", "(?<other>.+?)");
  return { kind, loose: Boolean(loose), pattern: new RegExp(`^(?:${pattern})$`, "iu") };
});
