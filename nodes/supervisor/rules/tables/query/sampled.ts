import { DateTime } from "luxon";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { rewrite, type Scope, typed } from "../grammar/cursor.js";
import { SAMPLED } from "../grammar/sampled.js";
import { fieldOf, isAmount, isDate, isLevel, isSampled, placeIn, placesOf, tagsOf } from "../schema.js";
import { type Direction, hasWord, is, ofKind, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE } from "../words/english.js";

const NOW = /\b(currently|at the moment)\b|(?<!^|^and |\b(?:until|till|to) )\bnow\b/i;
const REACHES = /\bhow (?:(cold|cool|low|dry|dark)|\w+) (?:did|does|has)\b.*\b(?:get|got|go|gone|become)\b/i;
const PRESENT = /^\W*(what['’]?s|what is|how \w+ is)\b/i;

const OPENING = { start: 0, end: 0 };

export const levelsIn = (tokens: Token[]): Token<"column">[] => ofKind(tokens, "column").filter(isLevel);

/** "Any gaps?" counts each sensor's readings, and the answer to that names every gap. */
function askedForGaps(words: Token[], word: Token, scope: Scope): Token[] {
  // A "gap" may also be a difference.
  if (!scope.home.series || (/^gap$/i.test(typed(scope, word)) && !/\bany\b|\bthere a\b/i.test(scope.text)))
    throw new Unclear(word);
  const settings = ofKind(words, "value", "filter", "period", "hours", "cycle");
  const named = levelsIn(words);
  const isIdle = (token: Token) =>
    token === word ||
    named.some((level) => level === token) ||
    (is(token, "table") && token.table === scope.home) ||
    tagged(token, ...GLUE, "show", "rows", "which", "and", "again", "those");
  const stray = words.find((token) => !isIdle(token) && !settings.some((setting) => setting === token));
  if (stray) throw new Unclear(stray);
  scope.notes.push("I name any gap that I found. Only readings that come at a regular rate can show one.");
  const span = spanOf(word);
  const fields = named.length > 0 ? named : placesOf(scope.home).filter(({ column }) => isAmount(column));
  return [
    ...fields.map((field): Token => {
      return { kind: "measure", table: field.table, measure: { fn: "count", column: fieldOf(field) }, ...span };
    }),
    ...settings,
    ...tagsOf(scope.home).map((tag): Token => ({ kind: "group", by: { kind: "column", ...tag, ...span }, ...span })),
  ];
}

function inOrder(direction: Direction, table: TableInfo, span: Span): Token[] {
  const date = placeIn(table, table.dateColumn);
  if (!date) return [];
  return [
    { kind: "extreme", direction, ...spanOf(span) },
    { kind: "column", ...date, implied: true, ...spanOf(span) },
  ];
}

/** "At 14:20" is the first reading of the hour that begins then, since few sensors report on the dot. */
function atMoment(words: Token[], scope: Scope): Token[] | undefined {
  const times = ofKind(words, "period", "hours");
  const moment = times.find((each) => /\bat (\d|noon|mid)/i.test(typed(scope, each)));
  const later = (time: string) => DateTime.fromISO(time, { zone: "utc" }).plus({ hours: 1 });
  const oneDay = ofKind(times, "period").some(({ period: { value } }) => value.from && value.from === value.to);
  let widened: Token;
  if (is(moment, "hours") && oneDay) {
    const { from } = moment.hours;
    widened = { ...moment, hours: { from, to: from >= "23" ? "24:00" : later(from).toFormat("HH:mm") } };
  } else if (is(moment, "period") && moment.period.value.from && moment.period.value.to && !moment.period.ends) {
    const { from } = moment.period.value;
    widened = {
      ...moment,
      period: { ...moment.period, value: { from, to: later(from).toFormat("yyyy-MM-dd'T'HH:mm") } },
    };
  } else return undefined;
  scope.notes.push("I took the first reading from that time on.");
  return [...inOrder("asc", scope.home, OPENING), ...words.map((each) => (each === moment ? widened : each))];
}

/** What a level with no statistic asks for: its extreme, its latest reading, that of a moment, or its mean. */
function withStatistic(words: Token[], scope: Scope): Token[] {
  const { text, home, previous, notes } = scope;
  const [level] = levelsIn(words);
  const now = NOW.exec(text);
  if (
    now &&
    !words.some((token) => is(token, "period") || (is(token, "column") && token.implied && isDate(token.column)))
  ) {
    const span = { start: now.index, end: now.index + now[0].length };
    if (!level || ofKind(words, "fn", "compare", "extreme").length > 0)
      throw new Unclear(span, "I can give the latest readings, but not test or rank them for {}.");
    return [...inOrder("desc", home, OPENING), ...words.filter(({ start }) => start !== span.start)];
  }
  const reaches = REACHES.exec(text);
  const plain = words.every(
    (token) =>
      is(token, "value", "filter", "period", "hours", "cycle", "unit") ||
      (is(token, "column") && isLevel(token) && !token.plural) ||
      tagged(token, ...GLUE, "which", "how", "and", "comma", "again", "those", "only") ||
      (reaches && tagged(token, "show")),
  );
  if (!level || !plain) return words;
  const before = (token: Token) => words.flatMap((each) => (each === level ? [token, each] : [each]));
  if (reaches) return before({ kind: "fn", fn: reaches[1] ? "min" : "max", ...spanOf(level) });
  const [earlier] = previous?.measures ?? [];
  if (earlier && "column" in earlier && earlier.fn !== "count" && earlier.fn !== "distinct")
    return before({ kind: "fn", fn: earlier.fn, percentile: earlier.percentile, ...spanOf(level) });
  const [order] = previous?.orderBy ?? [];
  if (order && scope.schema.place(order.column, home)?.column.name === home.dateColumn)
    return [...inOrder(order.direction, home, OPENING), ...words];
  if (previous) return words;
  const timed = ofKind(words, "period", "hours", "cycle").length > 0;
  if (!timed) return PRESENT.test(text) ? [...inOrder("desc", home, OPENING), ...words] : words;
  const moment = atMoment(words, scope);
  if (moment) return moment;
  notes.push(`I took the average ${level.column.label}.`);
  return before({ kind: "fn", fn: "mean", ...spanOf(level) });
}

/** Spells out what a question about readings leaves unsaid. */
export function readSampledWords(words: Token[], scope: Scope): Token[] {
  if (!isSampled(scope.home)) return words;
  const gaps = words.find((token) => tagged(token, "gaps"));
  if (gaps) return askedForGaps(words, gaps, scope);
  const tokens = rewrite(words, SAMPLED, scope);
  const last = tokens.at(-1);
  const ordered = last && hasWord([last], "when") && last.end === 0 ? [last, ...tokens.slice(0, -1)] : tokens;
  return withStatistic(ordered, scope);
}
