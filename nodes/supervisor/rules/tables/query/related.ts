import { describeLooseLinks, looseLinks } from "../../../../../services/query/paths.js";
import { rowsOf } from "../../../../../services/query/words/values.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Filter, PeriodFilter, RelatedFilter } from "../../../../../state/query.js";
import { opposite } from "../grammar/filters.js";
import type { Schema } from "../schema.js";
import { is, type Token, Unclear } from "../tokens.js";
import { isPeople } from "../words/concepts.js";
import { Unanswerable } from "./draft.js";

type Period = PeriodFilter["period"];

/** A table that the question speaks of, with the conditions on its rows. */
interface Clause {
  table: TableInfo;
  mention?: Token<"table">;
  conditions: Token<"filter">[];
  inner: Clause[];
}

function seenFrom(scope: TableInfo, { table, filter, negated, local }: Token<"filter">): Filter {
  const own = negated ? opposite(filter) : filter;
  const qualified =
    "column" in filter && typeof filter.column === "string" && filter.column.startsWith(`${table.name}.`);
  return local && table !== scope && !qualified ? { related: table.name, where: [own] } : own;
}

/** True when no row can meet both conditions: they name other values of one column, or periods that lie apart. */
function exclusive(a: Filter, b: Filter): boolean {
  if (!("column" in a && "column" in b) || a.column !== b.column) return false;
  if ("period" in a && "period" in b) {
    const precedes = ({ to }: Period, { from }: Period) => Boolean(to && from && to < from);
    return precedes(a.period, b.period) || precedes(b.period, a.period);
  }
  return "op" in a && "op" in b && a.part === b.part && [a, b].every(({ op }) => op === "=" || op === "in");
}

/** In "with orders in May but not in June", what is denied is another row. Gives that condition and its counterpart. */
function deniedBeside(conditions: Token<"filter">[]): Token<"filter">[] {
  return conditions.flatMap((denied) => {
    const kept = conditions.find((each) => denied.negated && !each.negated && exclusive(each.filter, denied.filter));
    return kept ? [denied, kept] : [];
  });
}

function relatedFilters({ table, mention, conditions, inner }: Clause, schema: Schema): Filter[] {
  const [denied, kept] = deniedBeside(conditions);
  if (denied) {
    const without = (left?: Token) =>
      conditions.flatMap((each) => (each === left ? [] : each === denied ? { ...each, negated: false } : each));
    const side = (left?: Token) => relatedFilters({ table, mention, conditions: without(left), inner }, schema);
    return [...side(denied), ...side(kept).map(opposite)];
  }
  const name = `${mention?.via ? `${mention.via.column.name}>` : ""}${table.name}`;
  const where = filtersOf({ table, conditions, inner }, schema);
  const related: RelatedFilter = { related: name, ...(where.length > 0 && { where }) };
  const bound = mention?.count;
  const [low = 0, high = 0] = bound?.values ?? [];
  let filters: Filter[] = [related];
  const both = conditions.find(({ joiner, negated }) => joiner === "both" && !negated);
  if (both?.sides) {
    const others = filtersOf({ table, conditions: conditions.filter((each) => each !== both), inner }, schema);
    filters = both.sides.map((side) => ({ related: name, where: [side, ...others] }));
  } else if (bound?.op === "between") {
    filters = [
      { ...related, count: { op: ">=", value: low } },
      { ...related, count: { op: "<=", value: high } },
    ];
  } else if (bound && !(bound.op === ">=" && low === 1))
    filters = [{ ...related, count: { op: bound.op, value: low } }];
  return mention?.negated ? [{ not: filters.length > 1 ? { all: filters } : (filters[0] ?? related) }] : filters;
}

function filtersOf({ table, conditions, inner }: Clause, schema: Schema): Filter[] {
  const own = conditions.filter((condition) => schema.toOne(table, condition.table));
  const distant = conditions.filter((condition) => !own.includes(condition));
  const implied = [...new Set(distant.filter(({ negated }) => !negated).map((condition) => condition.table))];
  return [
    ...own.map((condition) => seenFrom(table, condition)),
    // "Books not on the Spring list" are on no such list, rather than on some other.
    ...distant
      .filter(({ negated }) => negated)
      .map((each): Filter => ({ not: { related: each.table.name, where: [each.filter] } })),
    ...sharedRows(
      table,
      implied,
      distant.filter(({ negated }) => !negated),
      schema,
    ),
    ...inner.flatMap((clause) => relatedFilters(clause, schema)),
  ];
}

/** Conditions that lie along one way to the many side hold for the same row there. */
function sharedRows(from: TableInfo, tables: TableInfo[], conditions: Token<"filter">[], schema: Schema): Filter[] {
  const anchorOf = (table: TableInfo) => {
    const route = schema.route(from, table) ?? [];
    const deepest = tables.filter(
      (other) =>
        schema.toOne(other, table) &&
        (schema.route(from, other) ?? []).length > 0 &&
        (route.includes(other) || schema.toOne(other, from)),
    );
    return deepest.find((other) => deepest.every((each) => schema.toOne(other, each))) ?? table;
  };
  return [...new Set(tables.map(anchorOf))].flatMap((table) =>
    relatedFilters(
      { table, conditions: conditions.filter((each) => anchorOf(each.table) === table), inner: [] },
      schema,
    ),
  );
}

/** "Repairs of vans rented by Ann" go by way of the van, although repairs and rentals also share their staff. */
function byNamedLink(filter: Filter, root: TableInfo, tokens: Token<"table" | "filter">[], schema: Schema): Filter {
  if ("not" in filter) return { not: byNamedLink(filter.not, root, tokens, schema) };
  if (!("related" in filter)) return filter;
  const far = tokens.find(({ table }) => table.name === filter.related);
  const links = far ? looseLinks(schema.catalogue, root, far.table) : [];
  if (!far || links.length === 0) return filter;
  // A person's name says whose rows are meant, and not how they are linked to others.
  const [named, rival] = links.filter(({ to }) =>
    tokens.some((token) => token.table === to && (is(token, "table") || !isPeople(to))),
  );
  if (!named || rival) throw new Unanswerable(far, describeLooseLinks(root, far.table, links));
  return { ...filter, related: `${named.link.columns[0]}>${filter.related}` };
}

/** The query's filters. A condition on the many side goes inside the mention of its table, so that all hold for one row. */
export function relate(root: TableInfo, tokens: Token<"table" | "filter">[], schema: Schema): Filter[] {
  const top: Clause = { table: root, conditions: [], inner: [] };
  const clauses = [top];
  for (const token of tokens) {
    if (!schema.route(root, token.table))
      throw new Unclear(token, `Nothing in the data links {} to the ${root.label.replace(/ row$/, "")} data.`);
    if (!is(token, "table")) continue;
    const qualified = token.negated || token.count;
    // In "not enrolled in any course", the course lies within what is denied.
    const denied = tokens.find(
      (each) =>
        is(each, "filter") &&
        each.negated &&
        !schema.toOne(root, each.table) &&
        each.table !== token.table &&
        !schema.toOne(root, token.table) &&
        schema.toOne(each.table, token.table),
    );
    if (denied && (qualified || tokens.some((each) => each !== token && each.table === token.table))) {
      throw new Unclear(denied, `I cannot tell how far {} reaches. Say "with no ${denied.table.name}" instead.`);
    }
    if (denied) continue;
    const parent =
      clauses.findLast(
        (clause) =>
          clause === top ||
          (clause.table !== token.table &&
            schema.distance(clause.table, token.table) < schema.distance(root, token.table) &&
            !schema.toOne(root, token.table)),
      ) ?? top;
    if (schema.toOne(parent.table, token.table) && !qualified) continue;
    if (parent.table === token.table && !token.via) throw new Unclear(token);
    const clause = { table: token.table, mention: token, conditions: [], inner: [] };
    parent.inner.push(clause);
    clauses.push(clause);
  }
  for (const token of tokens) {
    if (!is(token, "filter")) continue;
    const gap = ({ mention }: Clause) =>
      mention ? Math.max(mention.start - token.end, token.start - mention.end, 0) : 0;
    const own = schema.toOne(root, token.table);
    const fitting = clauses
      .slice(1)
      .filter(
        ({ table }) =>
          (!own || schema.toOne(root, table)) &&
          (schema.toOne(table, token.table) ||
            (!own && schema.distance(table, token.table) < schema.distance(root, token.table))),
      );
    const [nearest = top] = fitting.sort(
      (a, b) => Number(b.table === token.table) - Number(a.table === token.table) || gap(a) - gap(b),
    );
    if (!own && token.joiner === "and") {
      throw new Unclear(token, 'Does {} mean both, or either? Say "both", or "or".');
    }
    // "Vans not returned" may be those with an open rental, or those with no closed one.
    const { filter } = token;
    const open = "op" in filter && filter.op === "present" ? schema.place(filter.column, token.table) : undefined;
    if (!own && token.negated && nearest === top && open?.column.missing)
      throw new Unclear(
        token,
        `One ${root.label} has many ${rowsOf(token.table)}. Please ask about ${token.table.name} instead.`,
      );
    nearest.conditions.push(token);
  }
  for (const clause of clauses) {
    const picks = clause.conditions.filter((each) => each.picks && !each.negated && !each.timed && !each.inherited);
    const again = picks.find((each, index) =>
      picks.slice(0, index).some((other) => other.picks?.column === each.picks?.column),
    );
    const [denied] = clause === top ? [] : deniedBeside(clause.conditions);
    if (denied && (!top.inner.includes(clause) || clause.mention?.count || clause.mention?.negated))
      throw new Unanswerable(denied, "I cannot tell how far {} reaches. Please ask for each of the two apart.");
    if (again)
      throw new Unclear(again, "One row cannot have two values of a column, so I cannot tell how {} is meant.");
  }
  return filtersOf(top, schema).map((filter) => byNamedLink(filter, root, tokens, schema));
}
