import { isDate, isFlag, isLevel, tagsOf } from "../schema.js";
import { hasWord, is, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE } from "../words/english.js";
import { namesSide } from "../words/sensors.js";
import { type Rule, typed } from "./cursor.js";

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

/** "How long" and "for how many hours" are the share of the time, added up. */
const howLong: Rule = (at, { home }) => {
  const hours = () => at.word("count") && at.take("time")?.part === "hour" && ofKind(at.tokens, "fn").length === 0;
  if (!at.word("lasting") && !at.attempt(hours)) return undefined;
  return [
    { kind: "word", tag: "lasting", ...at.span },
    { kind: "word", tag: "share", ...at.span },
    { kind: "table", table: home, plural: true, ...at.span },
  ];
};

/** Energy, where only power is recorded, is the power added up. */
const energyUsed: Rule = (at) => {
  at.attempt(() => at.word("much", "count") ?? at.take("fn")?.fn === "sum");
  const [word, power] = [at.word("energy"), at.take("column")];
  if (!word || !power) return undefined;
  if (hasWord(at.earlier, "energy")) return [];
  if (ofKind([...at.earlier, ...at.later], "fn", "extreme", "compare").length > 0) throw new Unclear(power);
  return [{ kind: "word", tag: word, ...at.span }, { kind: "fn", fn: "mean", ...at.span }, power];
};

/** For a table of readings. They run before all other rules. */
export const SAMPLED: Rule[] = [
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
];
