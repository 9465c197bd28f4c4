import { Unanswerable } from "../query/draft.js";
import { isDate } from "../schema.js";
import { hasWord, is, ofKind, spanOf, type Token, tagged, Unclear } from "../tokens.js";
import { WEEKDAYS } from "../words/english.js";
import { isPast } from "../words/verbs.js";
import { link, not } from "./conditions.js";
import { type Rule, typed } from "./cursor.js";

/** "Monday to Friday" */
const weekdayRange: Rule = (at) => {
  const opener = at.word("from", "between");
  const [first, last] = [at.take("cycle"), (opener === "between" ? at.word("and") : at.word("to")) && at.take("cycle")];
  if (
    first?.part !== "weekday" ||
    !last ||
    last.part !== "weekday" ||
    hasWord(at.tokens, "difference", "change", "compare", "ratio")
  )
    return undefined;
  const days = [...WEEKDAYS, ...WEEKDAYS].slice(WEEKDAYS.indexOf(first.values[0] ?? ""));
  return [{ ...first, values: days.slice(0, days.indexOf(last.values[0] ?? "") + 1), ...at.span }];
};

/** What was "not shipped until May" was shipped then, or perhaps later. The "not" denies no range. */
const notUntil: Rule = (at, scope) => {
  const denial = at.next;
  if (!denial || !at.word("not", "except") || !/n(o|['’]?)t$/i.test(typed(scope, denial))) return undefined;
  at.words("is", "have");
  const verb = at.next;
  const names = is(verb, "column") && isDate(verb.column) ? verb : undefined;
  const isState = is(verb, "filter") && "op" in verb.filter && isPast(String(verb.filter.value));
  const isVerb = isState || (is(verb, "table") && verb.verbal);
  if (verb && (names || isVerb || tagged(verb, "verb", "act", "sold"))) at.take(verb.kind);
  const time = at.take("period");
  if (!time?.period.until) return undefined;
  const { until, ...period } = time.period;
  if (names && !period.yearless && String(names.column.max).slice(0, 10) <= (until.to ?? ""))
    return [names, { ...time, period: { ...period, value: until } }];
  const joiner = tagged(denial, "except") ? "and" : "";
  const action = `${joiner}${scope.text.slice(denial.end, time.start)}`.trimStart();
  const end = typed(scope, time).replace(/^(up )?\w+ /, "");
  throw new Unanswerable(at.span, `Does {} mean just ${end}, or any later time too?`, [
    `${action}${until.from === until.to ? "on" : "in"} ${end}`,
    `${action}since ${end}`,
  ]);
};

/** "in March", "with a due date in March" */
const time: Rule = (at) => {
  const opening = at.attempt(() => {
    const date = at.take("column");
    const free = date && !date.implied && !tagged(at.before, "per", "each", "which") && !is(at.before, "extreme", "fn");
    const byDate = tagged(at.before, "by") && date?.table.columns.filter(isDate).length === 1;
    return (
      free &&
      !byDate &&
      (isDate(date.column) || date.column.type === "time" || date.column.calendar) && { date, negated: link(at) }
    );
  });
  const found = at.take("period", "hours", "cycle");
  if (!found) return undefined;
  if (is(found, "period") && found.period.problem) throw new Unclear(found, found.period.problem);
  if (opening?.date.column.calendar && tagged(at.before, "by")) return undefined;
  return [...(opening?.negated ? [not(at)] : []), { kind: "when", time: found, names: opening?.date, ...at.span }];
};

/** "days when it rained" */
const relativeWhen: Rule = (at) => {
  const follows = ofKind(at.earlier, "table", "column", "time", "measure").length > 0;
  return follows && at.word("when") && at.next && [{ kind: "word", tag: "that", ...at.span }];
};

/** "per month by due date", "in March, by due date" and "hired per year" say which date is meant. */
const whichDate: Rule = (at) => {
  const by = at.word("by");
  const date = at.take("column");
  if (!date || date.implied || !isDate(date.column) || hasWord(at.earlier, "sort") || is(at.before, "extreme", "fn"))
    return undefined;
  if (tagged(at.before, "per", "each", "which", "count", "distinct", "and", "share")) return undefined;
  const bucketed = ofKind(at.tokens, "time").length > 0 || hasWord(at.tokens, "trend");
  const choice = date.table.columns.filter(isDate).length > 1;
  const periods: Token[] = ofKind(by ? at.earlier : at.tokens, "when");
  const opens = at.earlier.every((token) => is(token, "word"));
  return (bucketed || (choice && periods.length > 0 && !opens)) && [{ kind: "dated", date, ...at.span }];
};

/** "Is the weight going up?" asks for its trend. */
const moving: Rule = (at) => {
  if (!at.word("moving") || !tagged(at.tokens[0], "is", "have") || hasWord(at.tokens, "by", "per", "each"))
    return undefined;
  at.attempt(() => at.word("or") && at.word("moving"));
  at.word("trend");
  return [{ kind: "word", tag: "trend", ...at.span }];
};

/** "Has been open for more than 3 days" is about the time since, which no column of durations holds. */
const timeInState: Rule = (at, scope) => {
  const state = at.take("filter");
  const opener = at.next;
  if (!state?.picks || !opener || !at.word("for")) return undefined;
  at.attempt(() => at.take("column")?.implied);
  const lasting = at.take("bound");
  if (lasting?.bound.unit?.dimension !== "time") return undefined;
  if (!/stat(us|e)$/.test(state.picks.column) && !/\bbeen\s+$/i.test(scope.text.slice(0, state.start)))
    return undefined;
  const span = spanOf(opener, lasting);
  const length = /\d.*/.exec(typed(scope, lasting))?.[0];
  throw new Unclear(
    span,
    `The data does not say since when a row is ${typed(scope, state)}, so I cannot test {}.`,
    length && lasting.bound.op === ">" ? [`and older than ${length}`] : [],
  );
};

export const TIMES: Rule[] = [timeInState, moving, weekdayRange, notUntil, time, relativeWhen, whichDate];
