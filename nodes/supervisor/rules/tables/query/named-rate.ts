import { stemmer } from "stemmer";
import { wordsOf } from "../../../../../services/text/words.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { is, type Token, tableOf, tagged, Unclear } from "../tokens.js";
import { within } from "./contrast.js";
import type { Draft } from "./draft.js";
import { relate } from "./related.js";

/** The whole that a named rate is out of, and the related table that the rate is named for: returns, for a return rate. */
function partsOf({ scope: { schema } }: Draft, { measure, table }: Token<"measure" | "having">) {
  const named = schema.catalogue.measures.find(({ name }) => measure.fn === "named" && name === measure.name);
  if (named?.measure.fn !== "percent") return undefined;
  const stems = wordsOf(named.name).map(stemmer);
  const isEvents = (other: TableInfo) =>
    other !== table && schema.toOne(other, table) && stems.includes(stemmer(other.label));
  const events = schema.catalogue.tables.find(isEvents);
  return events && { events, whole: named.measure.right };
}

/** In "orders with damaged returns", a rate's short name only says what kind of thing "damaged" is. */
export function dropRateAsNoun(draft: Draft): void {
  for (const figure of draft.all("measure")) {
    const [joiner, kind] = [draft.beside(figure, -2), draft.beside(figure, -1)];
    const qualified = is(kind, "filter") && kind.table === partsOf(draft, figure)?.events;
    if (qualified && tagged(joiner, "with", "have", "contains") && !draft.typed(figure).includes(" "))
      draft.drop(figure);
  }
}

/** In "the damaged return rate", the condition picks the returns that count. On the whole, it would always give 100%. */
export function narrowNamedRates(draft: Draft): void {
  const used: Token[] = [];
  for (const figure of draft.all("measure", "having")) {
    const { events, whole } = partsOf(draft, figure) ?? {};
    if (!events || !whole) continue;
    const tests = draft
      .all("filter", "table")
      .filter((token) => token.table === events && !(is(token, "filter") && token.timed));
    const split =
      [draft.subject, ...draft.all("group")].find((token) => tableOf(token) === events) ??
      tests.find((token) => is(token, "filter") && token.sides && token.joiner !== "or");
    if (split)
      throw new Unclear(split, `I cannot split that rate by {}. Please ask for it with one ${events.label} at a time.`);
    const denied = tests.find(({ negated }) => negated);
    if (denied) throw new Unclear(denied, 'I cannot tell what {} leaves out. Try "what percentage of ... have ...".');
    if (tests.length === 0) continue;
    const left = within(whole, relate(figure.table, tests, draft.scope.schema));
    draft.replace(figure, { ...figure, measure: { fn: "percent", left, right: whole } });
    used.push(...tests);
  }
  const other = draft.all("measure").length > 1 && used[0];
  if (other) throw new Unclear(other, "I cannot tell which figures {} applies to. Please ask for one at a time.");
  draft.drop(...used);
}
