import type { Found } from "../../state/workflow.js";
import { readUnit } from "../units/spellings.js";
import { MONTHS, type Term } from "./calendar.js";
import { CLOCK } from "./clock.js";
import { END, matchAt, sticky, UNTIL } from "./patterns.js";

const AFTER_COMPARISON = sticky(
  String.raw`(?<=\b(?:over|above|under|below|exceed(?:s|ing)?|least|most|top|bottom|first|last|exactly|equals?|equal to|id|code|number|(?:fy|fiscal|financial|academic|school|tax|model)(?: year)?|(?:more|less|fewer|greater|higher|lower) than) |[<>=]\s*|\b(?:between|from) [\d,.]+(?: and |${UNTIL})|[\p{L}\p{N}][-/]|\s-)`,
);
const BEFORE_AMOUNT = sticky(
  String.raw`(?: and |${UNTIL})(?!(?:19|20)\d\d${END}|2100)\d{3}|(?: and |${UNTIL})\d+,\d{3}| (?:or|and) (?:more|less|fewer|above|below|over|under)\b(?! \d| than)|[-/][\p{L}\p{N}]|\+`,
);
const NEXT_NUMBER = sticky(String.raw`(?: and |${UNTIL})\d{4}`);
const NEXT_WORD = sticky(String.raw`\s*([\p{L}°%$€£][\p{L}²³/]*)`);
const HOURS_FOLLOW = sticky(`(?:${UNTIL}| and )${CLOCK}`);
const NAME_BEFORE = /(?<=\S\s+\p{Lu}\p{Ll}+\s+|\p{L}-)/uy;
const NAME_AFTER = /\s+\p{Lu}\p{Ll}|-\p{L}/uy;
const SMALL_WORD = sticky(String.raw` (?:and|or|to|by|per|for|in|on|at|of|vs|versus|with|only)\b`);
const CLOSES = sticky(String.raw`['’]s|\s*(?:[?.!,]|$)`);

/** True when a unit follows, as in "2000 kg". */
export const isAmount = (text: string, end: number): boolean =>
  readUnit(matchAt(NEXT_WORD, text, end)?.[1] ?? "") !== undefined;

/** True when the term ends in a time that opens a range of hours, as in "5 March, 08:00 to 18:00". */
export const opensHours = (text: string, { value, end }: Found<Term>): boolean =>
  Boolean(value.timed && value.bare !== "clock" && matchAt(HOURS_FOLLOW, text, end));

function isYear(text: string, { start, end }: Found<Term>, lead: string): boolean {
  const next = matchAt(NEXT_NUMBER, text, end);
  if (next && isAmount(text, end + next[0].length)) return false;
  if (/^(in|during|since|throughout)\b/.test(lead)) return !/^[-/]\w/.test(text.slice(end, end + 2));
  return !(isAmount(text, end) || matchAt(AFTER_COMPARISON, text, start) || matchAt(BEFORE_AMOUNT, text, end));
}

function isMonth(text: string, { start, end }: Found<Term>, lead: string, listed: boolean): boolean {
  if (matchAt(NAME_AFTER, text, end) && !matchAt(SMALL_WORD, text, end)) return false;
  if (lead || listed) return true;
  if (matchAt(NAME_BEFORE, text, start)) return false;
  const word = text.slice(start, end);
  if (!MONTHS.includes(word.toLowerCase())) return false;
  if (!/^(may|march|august)$/i.test(word)) return true;
  const capitalized = /^[A-Z]/.test(word) && (start > 0 || word.length > 3);
  return capitalized || (word !== "may" && matchAt(CLOSES, text, end) !== undefined);
}

/** Whether the words around a term let it be a period, and not an amount, a name or a verb. */
export function stands(text: string, term: Found<Term>, lead: string, listed: boolean): boolean {
  if (term.value.bare === "year") return isYear(text, term, lead);
  if (term.value.bare === "month") return isMonth(text, term, lead, listed);
  return term.value.bare === undefined;
}
