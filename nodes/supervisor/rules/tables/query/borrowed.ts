import { rowsOf } from "../../../../../services/query/words/values.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Schema } from "../schema.js";
import { is, type Token, tableOf } from "../tokens.js";
import { isPeople, namesPeople } from "../words/concepts.js";
import { type Draft, Unanswerable } from "./draft.js";

const STATUS = /\b(status|stage)$/;

/** A table with no date of its own holds parts of its dated parent, as lines are parts of an order. */
const withWhole = (table: TableInfo, schema: Schema): TableInfo[] => [
  table,
  ...table.links
    .flatMap((link) => schema.table(link.table) ?? [])
    .filter((up) => !table.dateColumn && up.dateColumn && up.links.length > 0),
];

/** True when some table's rows each belong to one row of both, or of what `a` is a part of. */
const meet = (a: TableInfo, b: TableInfo, schema: Schema) =>
  withWhole(a, schema).some((whole) =>
    schema.catalogue.tables.some((each) => schema.toOne(each, whole) && schema.toOne(each, b)),
  );

/** A status or a person says nothing of rows that merely share a parent: a repair is not "closed" by its van's rental. */
function refuseSiblings(draft: Draft, root: TableInfo): void {
  const { schema } = draft.scope;
  const groups = draft.all("group").flatMap(({ by, inherited }) => (inherited ? [] : by));
  const said: Token[] = [...draft.all("filter").filter(({ inherited }) => !inherited), ...groups];
  const named = draft.all("table").map(({ table }) => table);
  for (const token of draft.subject ? [draft.subject, ...said] : said) {
    if (!is(token, "filter", "table", "column")) continue;
    const table = is(token, "filter") ? token.table : (token.via?.table ?? token.table);
    const place = is(token, "filter") ? schema.place(token.picks?.column, table) : token;
    if (!place || !schema.route(root, table)) continue;
    const label = "column" in place ? place.column.label : "";
    const apart = ![root, ...named].some((each) => meet(each, table, schema));
    const inLine = named.includes(table) || schema.toOne(root, table) || schema.toOne(table, root);
    const hasOwn = root.columns.some((column) => STATUS.test(column.label));
    const isStatus = is(token, "filter") && STATUS.test(label);
    const isPerson =
      place.table === table ? namesPeople(label) && !isPeople(table) && label !== "name" : isPeople(place.table);
    if (isStatus ? apart || (hasOwn && !inLine) : isPerson && apart)
      throw new Unanswerable(token, `The data gives {} for ${rowsOf(table)}, and not for ${rowsOf(root)}.`);
  }
}

/** A role within one table that no rule has placed would be dropped, or followed the wrong way. */
function refuseLooseRole(draft: Draft): void {
  const role = draft
    .all("table")
    .find(
      (token) => token.via?.table === token.table && !/^manage[sd]?$/i.test(draft.typed(token).split(" ").at(-1) ?? ""),
    );
  if (role) throw new Unanswerable(role, `I cannot tell whether the rest is said of the ${role.table.label} or of {}.`);
}

/** In "vans by driver in May", rentals link all three, but the month and the driver could each be another rental's. */
function refuseSplitBridge(draft: Draft, root: TableInfo): void {
  const { schema } = draft.scope;
  if (draft.all("measure").length === 0) return;
  const groups = [draft.subject, ...draft.all("group")].flatMap((token) => tableOf(token) ?? []);
  for (const group of groups.filter((each) => !schema.toOne(root, each) && !schema.toOne(each, root))) {
    const bridges = schema.catalogue.tables.filter((each) => schema.toOne(each, root) && schema.toOne(each, group));
    for (const filter of draft.all("filter")) {
      const bridge = bridges.find((each) => schema.toOne(each, filter.table));
      if (bridge && !schema.toOne(root, filter.table) && !schema.toOne(group, filter.table))
        throw new Unanswerable(
          filter.inherited ? { start: 0, end: draft.scope.text.length } : filter,
          `I cannot apply {} to the ${rowsOf(root)} of each ${group.label}. Please ask about the ${rowsOf(bridge)}.`,
        );
    }
  }
}

/** Ends a reading that takes what is said of one row to be true of another. */
export function refuseBorrowed(draft: Draft, root: TableInfo): void {
  refuseSiblings(draft, root);
  refuseLooseRole(draft);
  refuseSplitBridge(draft, root);
}
