import type { Measure } from "../../../../../state/query.js";
import { fieldOf } from "../schema.js";
import { is, ofKind, type Token, tagged, Unclear } from "../tokens.js";
import { singular } from "../words/singular.js";
import { isPast } from "../words/verbs.js";
import { within } from "./contrast.js";
import type { Draft } from "./draft.js";
import { relate } from "./related.js";

/** Where "what share of X" ends and the part that is asked about begins. */
function partOf(draft: Draft, figure: Token<"measure">): Token<"filter" | "table">[] {
  const later = draft.tokens.slice(draft.tokens.indexOf(figure) + 1);
  const tests = (tokens: Token[]) =>
    tokens.filter(
      (token): token is Token<"filter" | "table"> =>
        (is(token, "filter") && !token.inherited) || (is(token, "table") && token.table !== figure.table),
    );
  const relative = (index: number) =>
    tagged(later[index - 1], "that", "which", "and", "or") ||
    /\bwho\s*$/i.test(draft.scope.text.slice(0, later[index]?.start));
  const split = [
    later.findIndex(
      (token, index) =>
        !relative(index) &&
        (tagged(token, "is", "have") ||
          (is(token, "table") && token.verbal === true) ||
          (is(token, "filter") &&
            token.negated === true &&
            /^(is|are|was|were|do|did|has|have)/i.test(draft.typed(token)))),
    ),
    later.findLastIndex((token, index) => !relative(index) && tagged(token, "verb", "act", "sold")),
    later.findIndex((token) => tagged(token, "that", "is", "have", "with")),
  ].find((index) => index >= 0 && tests(later.slice(index)).length > 0);
  const candidates = tests(later.slice(split ?? 0)).filter((token, index, all) => {
    // In "what share of days were sunny in Leeds", the place says which days are meant.
    const setting = is(token, "filter") && token.table === figure.table && tagged(draft.beside(token, -1), "in", "for");
    return !(setting && index > 0 && is(all[index - 1], "filter") && !tagged(draft.beside(token, -2), "and"));
  });
  // In "what share of juniors joined in May", the verb begins the part although it is about a period.
  const [noun, event, more] = candidates.map((token) => draft.typed(token).toLowerCase());
  const opens = candidates[0] && tagged(draft.beside(candidates[0], -1), "of");
  if (split === undefined && opens && noun && singular(noun) !== noun && event && isPast(event) && !more)
    return candidates.slice(1);
  const untimed = candidates.filter(
    (token) => !(is(token, "filter") && token.timed && "period" in token.filter && token.table === figure.table),
  );
  const part = untimed.length > 0 || (split === undefined && draft.all("group").length > 0) ? untimed : candidates;
  const conditions = part.filter((token) => is(token, "filter"));
  if (split !== undefined || conditions.length < 2) return part;
  // With no verb between them, the last of several conditions is the one asked about only if it follows the noun.
  const last = conditions.at(-1);
  if (
    last &&
    !last.timed &&
    last.start >= figure.end &&
    !tagged(draft.beside(last, -1), "in", "for", "from", "to", "and")
  )
    return [last];
  const before = conditions.filter(({ end }) => end <= figure.end);
  if (before.length === 1) return before;
  throw new Unclear(figure, 'I cannot tell which part {} asks about. Try "what percentage of ... are ...".');
}

/** An empty cell is no reading, so "of the pH readings" leaves it out. A row with one is still a row, and that is said. */
function wholeOf(draft: Draft, { measure, table }: Token<"measure">, part: Token<"filter" | "table">[]): Measure {
  for (const token of ofKind(part, "filter")) {
    const { filter } = token;
    const place =
      "op" in filter && /^([<>]|between)/.test(filter.op) ? draft.scope.schema.place(filter.column, table) : undefined;
    if (!place?.column.missing || place.table !== table || measure.fn !== "count" || measure.column) continue;
    if (/\b(readings|values|measurements|results|observations|samples)\b/i.test(draft.typed(token)))
      return { ...measure, column: fieldOf(place) };
    draft.note(`The whole includes rows where "${place.column.header}" is empty.`);
  }
  return measure;
}

/** "The percentage of seats booked" may be meant of another total, such as the seats offered. */
function unknownPart({ scope, tokens }: Draft, figure: Token<"measure">): Unclear {
  const own = figure.measure.fn === "sum" && scope.schema.place(figure.measure.column, figure.table)?.column;
  const noun = own && `${own.label.split(" ")[0]} `;
  const wholes = figure.table.columns.filter(
    (other) => noun && other !== own && other.additive && other.label.startsWith(noun),
  );
  if (!own || wholes.length === 0) return new Unclear(figure, "I cannot tell which part {} asks about.");
  const start = /^what\b/i.test(scope.text) ? 0 : figure.start;
  const end = Math.max(figure.end, ...tokens.filter((token) => tagged(token, "verb")).map((verb) => verb.end));
  return new Unclear(
    { start, end },
    `Of which total is the ${own.label} a part?`,
    wholes.map(({ label }) => `${own.label} as a percentage of ${label}`),
  );
}

/** "What percentage of orders are late", "share of revenue by region" */
export function readShare(draft: Draft): void {
  const [only] = draft.all("measure");
  const word =
    only && !draft.has("change", "rise", "fall", "difference") && draft.all("compare").length === 0
      ? draft.word("share")
      : undefined;
  const figure = draft.all("measure").find(({ share }) => share) ?? (word && only);
  if (!figure) return;
  draft.drop(word);
  const stated = draft.all("filter").filter(({ inherited }) => !inherited);
  if (figure.inherited && figure.measure.fn === "percent" && stated.length === 0) return;
  if (!["count", "sum", "distinct"].includes(figure.measure.fn))
    throw new Unclear(figure, "{} is not a total, so it has no shares.");
  // In "what percentage were late?", the figure comes from the last question and all that is said is the part.
  const predicate = figure.inherited && (draft.has("is", "have") || stated.some((each) => isPast(draft.typed(each))));
  const leads = word && (predicate || word.start < figure.start) && draft.tokens[0] !== figure;
  const part = leads ? stated.filter(({ timed }) => !timed) : partOf(draft, figure);
  // "As a percentage of the total" sets the last answer against all rows.
  const carried = draft.all("filter").every(({ inherited }) => inherited) && draft.all("group").length === 0;
  const own =
    part.length > 0
      ? part
      : carried && !draft.subject
        ? draft.all("filter")
        : draft
            .all("filter")
            .filter(
              ({ end, timed, inherited }) =>
                end <= figure.start && !timed && !inherited && draft.all("group").length === 0 && !draft.subject,
            );
  if (own.length === 0 && draft.all("group").length === 0 && !draft.subject) throw unknownPart(draft, figure);
  const left = within(figure.measure, relate(figure.table, own, draft.scope.schema));
  const right = wholeOf(draft, figure, own);
  const measure: Measure = own.length > 0 ? { fn: "percent", left, right } : { fn: "share", of: figure.measure };
  draft.drop(...own);
  draft.replace(figure, { ...figure, measure, share: false, counted: undefined });
}
