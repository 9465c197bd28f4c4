import { DateTime } from "luxon";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Filter, Query } from "../../../../../state/query.js";
import { type Rule, rewrite, type Scope, typed } from "../grammar/cursor.js";
import {
  fieldOf,
  isAmount,
  isDate,
  isFlag,
  isLevel,
  isSampled,
  openTags,
  placeIn,
  placesOf,
  tagsOf,
} from "../schema.js";
import { type Direction, hasWord, is, ofKind, type Span, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE } from "../words/english.js";
import { namesSide } from "../words/sensors.js";
import { energyUsed, howLong } from "./over-time.js";

const NOW = /\b(currently|at the moment)\b|(?<!^|^and |\b(?:until|till|to) )\bnow\b/i;
const REACHES = /\bhow (?:(cold|cool|low|dry|dark)|\w+) (?:did|does|has)\b.*\b(?:get|got|go|gone|become)\b/i;
const PRESENT = /^\W*(what['’]?s|what is|how \w+ is)\b/i;

const OPENING = { start: 0, end: 0 };

const levelsIn = (tokens: Token[]) => ofKind(tokens, "column").filter(isLevel);

/** "Outdoor" has done its work once it has chosen the column, or the table of a follow-up. */
const side: Rule = (at, scope) => {
  const word = at.take("table");
  const named = word && ofKind(at.tokens, "column").some(({ table }) => table === word.table);
  return (named || (word && scope.previous)) && namesSide(typed(scope, word)) && [];
};

/** "Temperature readings" are that column's, although "readings" also names the table. */
const readingsOfColumn: Rule = (at) => {
  const [column, rows] = [at.take("column"), at.take("table")];
  return (
    column &&
    rows?.table === column.table &&
    isLevel(column) &&
    !column.implied && [column, { kind: "word", tag: "rows", ...spanOf(rows) }]
  );
};

/** "Drop below 17" says no more than "below 17". */
const crosses: Rule = (at, scope) =>
  at.word("rise", "fall") &&
  is(at.next, "compare") &&
  /^(above|over|below|under)$/i.test(typed(scope, at.next)) &&
  // "Rose over 5%" may be the size of a change.
  !(/^over$/i.test(typed(scope, at.next)) && tagged(at.later[2], "share")) && [
    { kind: "word", tag: "verb", ...at.span },
  ];

/** In "humidity in Hall 1 was above 60", the test is the column's. */
const testApart: Rule = (at) => {
  const column = at.take("column");
  const setting = at.many(
    () => at.take("value", "period", "hours", "cycle") ?? (tagged(at.next, ...GLUE) && at.take("word")),
  );
  const tested = is(at.next, "compare") && is(at.later[tagged(at.later[1], "than") ? 2 : 1], "number");
  const apart = setting.some((token) => !is(token, "word"));
  return column && isLevel(column) && !is(at.before, "fn", "extreme") && apart && tested && [...setting, column];
};

/** "In both rooms", of two, is for each. */
const both: Rule = (at) => {
  const word = at.word("both");
  const tag = at.later.find((token) => !is(token, "filter"));
  return word && is(tag, "column") && tag.column.values?.length === 2 && [{ kind: "word", tag: "each", ...at.span }];
};

/** The lowest "in either room", of two, is the lowest of all. */
const either: Rule = (at) => {
  const word = at.word("either");
  const some = at.take("filter");
  const tag = at.take("column");
  const peaks = at.tokens.some((token) => is(token, "extreme") || (is(token, "fn") && /^m(in|ax)$/.test(token.fn)));
  return word && tag?.column.type === "text" && peaks && !is(at.next, "value") && (some ? [some] : []);
};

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

const occasions: Rule = (at, scope) => {
  const word = at.next;
  if (!word || !at.word("count")) return undefined;
  const times = at.attempt(() => at.next && /^times$/i.test(typed(scope, at.next)) && at.take("column", "word"));
  if (!times && !/often/i.test(typed(scope, word))) return undefined;
  scope.notes.push("I counted readings, not separate spells.");
  return [word, { kind: "table", table: scope.home, plural: true, ...at.span }];
};

/** Readings come at a steady pace, so a share of the time is a share of them. */
const shareOfTime: Rule = (at, { home, notes }) => {
  const opener = at.next;
  const date = at.word("share", "much") && at.word("of") && at.take("column");
  if (!opener || !date || !isDate(date.column)) return undefined;
  notes.push("I took the share of the time to be the share of the readings.");
  return [
    { kind: "word", tag: "share", ...spanOf(opener) },
    { kind: "table", table: home, plural: true, ...spanOf(date) },
  ];
};

/** In "what share of the time was Hall 1 above 20", the hall and the hours say which readings are meant. */
const shareOfSensor: Rule = (at) => {
  const opener = at.next;
  const rows = at.word("share") && at.words("of") && at.take("table");
  if (!opener || !rows) return undefined;
  const { later } = at;
  const isSetting = (token: Token) =>
    is(token, "hours", "cycle") ||
    (is(token, "value") && tagsOf(token.table).some(({ column }) => column === token.column) && !token.shy);
  const tested = later.some((token) => is(token, "number") || (is(token, "column") && isFlag(token.column)));
  if (!tested || hasWord(later, "not", "except", "versus")) return undefined;
  at.position += later.length;
  const verb: Token = { kind: "word", tag: "is", ...spanOf(rows) };
  return [opener, ...later.filter(isSetting), rows, verb, ...later.filter((token) => !isSetting(token))];
};

const total: Rule = (at) => {
  const sum = at.take("fn")?.fn === "sum";
  at.words("of");
  const column = at.take("column");
  if (!sum || !column || !isLevel(column)) return undefined;
  const { label } = column.column;
  throw new Unclear(at.span, "Readings of a level do not add up, so {} has no meaning.", [
    `average ${label}`,
    `maximum ${label}`,
  ]);
};

/** "The peak, and when did it occur?" asks when the peak was. */
const andWhen: Rule = (at) => {
  const when = at.word("and", "comma") && at.words("and") && at.take("word");
  at.words(...GLUE, "those");
  const ranks = ofKind(at.earlier, "extreme", "fn").length > 0;
  return when?.tag === "when" && !at.next && ranks && [{ ...when, start: 0, end: 0 }];
};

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
  const tokens = rewrite(
    words,
    [
      side,
      readingsOfColumn,
      crosses,
      testApart,
      both,
      either,
      occasions,
      howLong,
      energyUsed,
      shareOfTime,
      shareOfSensor,
      total,
      andWhen,
    ],
    scope,
  );
  const last = tokens.at(-1);
  const ordered = last && hasWord([last], "when") && last.end === 0 ? [last, ...tokens.slice(0, -1)] : tokens;
  return withStatistic(ordered, scope);
}

/** The latest reading is the latest that has a value, and each sensor has its own. */
export function perSensor(query: Query, words: Token[], { schema }: Scope): Query {
  const table = schema.table(query.table);
  const [order] = query.orderBy ?? [];
  const date = table && schema.place(order?.column, table);
  if (!table || !isSampled(table) || !date || query.measures || query.groupBy) return query;
  const open = openTags(query, schema).map(fieldOf);
  const select = query.select && [...new Set([...open, ...query.select])];
  if (!isDate(date.column)) return { ...query, select };
  const levels = [...new Set(levelsIn(words).map(fieldOf))];
  const present = levels.length === 1 ? levels.map((column): Filter => ({ column, op: "present" })) : [];
  const sparse = present.length > 0 && levelsIn(words)[0]?.column.missing !== 0;
  const each = query.limit === 1 && !query.limitPer && open.length > 0 && !hasWord(words, "when");
  return {
    ...query,
    select: select ?? (levels.length > 0 ? [...open, fieldOf(date), ...levels] : undefined),
    ...(sparse && { filters: [...(query.filters ?? []), ...present] }),
    ...(each && { limitPer: open.map((column) => ({ column })) }),
  };
}
