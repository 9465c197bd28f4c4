import type { Found } from "../../state/workflow.js";

/** Words that are no part of a name, so that one written in lower case still has ends. */
const STOP =
  `a an the my our your their his her its this that these those whole entire full of for to in on at with and or
  from by about next last during over is are was has have who what which how plan list show give get find take make send book
  organi[sz]e arrange suggest create need want please trip trips itinerary visit tour offsite outing food preferences
  everyone everybody all people members team me us i we today tomorrow including but without`.replace(/\s+/g, "|");
const word = (first: string) =>
  String.raw`(?!(?:${STOP})(?![\p{L}-]))${first}(?:[\p{L}\p{M}-]|['’](?!s\b)(?=\p{L}))*(?![\p{L}\p{M}-])`;
const NAME = String.raw`(?<![\p{L}'’-])(?<name>${word(String.raw`\p{L}`)}(?: ${word(String.raw`\p{L}`)}){0,3}(?: \([^()]+\))?)`;

const PEOPLE = "(?:(?:all )?(?:the )?(?:people|members|staff|employees|folks|those)|everyone|everybody|all)";
const AMONG = `(?:${PEOPLE} (?:in|on|of|from) )?`;
const GROUP =
  "(?<scope>whole |entire |full |extended |direct |immediate )?(?<group>team(?: members)?|reports|reportees|staff|org|organi[sz]ation)";

const FORMS = [
  String.raw`${AMONG}${NAME}(?:['’]s|(?<=s)['’]) ${GROUP}\b`,
  String.raw`${AMONG}(?:the )?\b${GROUP} (?:of|under|led by|managed by) ${NAME}`,
  String.raw`\b${PEOPLE} (?:(?:who|that) )?(?:(?:directly )?report(?:s|ing)? (?:directly )?(?:in)?to|work(?:s|ing)? for|managed by) ${NAME}`,
  String.raw`\b${PEOPLE} (?:(?:who|that) works? |working )?(?<scope>under|below) ${NAME}`,
].map((source) => new RegExp(source, "diu"));

const isCapital = (text: string) => /^\p{Lu}/u.test(text);

/**
 * The person whose team a text speaks of, as it is written there. The span covers the whole phrase. `whole` is true for
 * everyone below them, and false for their direct reports.
 */
export function findTeam(text: string): (Found<string> & { whole: boolean }) | undefined {
  for (const [index, form] of FORMS.entries()) {
    const match = form.exec(text);
    const [from, to] = match?.indices?.groups?.name ?? [];
    if (!match || from === undefined || to === undefined) continue;
    const { scope = "", group = "" } = match.groups ?? {};
    const whole = /^(whole|entire|full|extended|under|below)/i.test(scope) || /^org/i.test(group);
    const value = trimmed(text.slice(from, to), index === 0);
    const cut = to - from - value.length;
    const end = match.index + match[0].length;
    if (index > 0) return { value, whole, start: match.index, end: end - cut };
    return { value, whole, start: cut > 0 ? from + cut : match.index, end };
  }
  return undefined;
}

/** Where a name has capitals, the words in lower case at its open end are no part of it. */
function trimmed(name: string, opensLeft: boolean): string {
  if (name.endsWith(")") && !opensLeft) return name;
  const words = name.split(" ");
  const bare = name.replace(/ \(.*/, "").split(" ");
  if (!bare.some(isCapital)) return name;
  return (opensLeft ? words.slice(bare.findIndex(isCapital)) : words.slice(0, bare.findLastIndex(isCapital) + 1)).join(
    " ",
  );
}
