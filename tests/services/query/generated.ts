import fc from "fast-check";
import { PART_NAMES, pathOf } from "./naive.js";
import { link, table } from "./set-up.js";

const NAMES = ["ants", "bees", "cats", "doves", "eels"];
const KINDS = ["Red", "red", "Blue", "O'Neill 50%", "Grün"];
export const ZONES = ["UTC", "Europe/Madrid", "America/St_Johns", "Pacific/Auckland", "Asia/Kathmandu"];
/** Around a new year, and the days on which clocks change. */
const MOMENTS = [
  "2023-12-31T20:00Z",
  "2024-03-10T03:00Z",
  "2024-03-31T00:00Z",
  "2024-04-06T13:00Z",
  "2024-10-27T00:00Z",
];

const sometimes = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
const nullable = (arbitrary) => fc.option(arbitrary, { freq: 6 });
const instant = fc
  .tuple(fc.constantFrom(...MOMENTS), fc.integer({ min: -60, max: 60 }))
  .map(([moment, halfHours]) => new Date(Date.parse(moment) + halfHours * 1_800_000).toISOString());

/** Tables in a tree, with links that run either way, blank and dangling keys, and copies of rows where there is no key. */
export const schemas = fc
  .array(
    fc.record({
      parent: fc.nat(),
      refers: fc.boolean(),
      rows: fc.array(
        fc.record({
          cells: fc.tuple(
            nullable(fc.constantFrom(...KINDS)),
            nullable(fc.integer({ min: -8, max: 40 }).map((n) => n / 4)),
            nullable(instant),
          ),
          keys: fc.array(nullable(fc.integer({ min: 1, max: 6 })), { minLength: 5, maxLength: 5 }),
        }),
        { minLength: 4, maxLength: 9 },
      ),
    }),
    { minLength: 3, maxLength: 5 },
  )
  .map((drafts) => {
    const edges = drafts
      .slice(1)
      .map(({ parent, refers }, at) => (refers ? [at + 1, parent % (at + 1)] : [parent % (at + 1), at + 1]));
    return drafts.map(({ rows }, at) => {
      const targets = edges.filter(([from]) => from === at).map(([, to]) => NAMES[to]);
      const keyed = edges.some(([, to]) => to === at);
      const cells = rows.map(({ cells, keys }, row) => [
        keyed ? row + 1 : 0,
        ...cells,
        ...keys.slice(0, targets.length),
      ]);
      const header = ["id:number kind size:number seen:timestamp", ...targets.map((name) => `${name}_key:number`)].join(
        " ",
      );
      const links = targets.map((name) => link(`${name}_key`, name));
      return table(NAMES[at], header, keyed ? cells : [...cells, cells[0]], {
        key: keyed ? ["id"] : [],
        labelColumns: [],
        links,
      });
    });
  });

export function queriesOn(tables) {
  const names = tables.map(({ name }) => name);
  const anyTable = fc.constantFrom(...names);
  const comparator = fc.constantFrom("=", "!=", ">", ">=", "<", "<=");
  const size = fc.integer({ min: -1, max: 9 });
  const kind = fc.constantFrom(...KINDS, "BLUE");
  const leaf = (name) => {
    const on = (column, rest) => fc.record({ column: fc.constant(`${name}.${column}`), ...rest });
    const op = (...ops) => fc.constantFrom(...ops);
    return fc.oneof(
      on("size", { op: comparator, value: size }),
      on("size", { op: op("between"), value: size.map((low) => [low, low + 5]) }),
      on("kind", { op: op("!=", "not_in", "in"), value: fc.array(kind, { maxLength: 3 }) }).map((filter) => ({
        ...filter,
        op: filter.op === "!=" ? "not_in" : filter.op,
      })),
      on("kind", { op: op("contains", "starts_with"), value: op("r", "%", "'n", "GRÜ") }),
      on("kind", { op: op("missing", "present") }),
      on("seen", { period: op({ from: "2024-01-01", to: "2024-03-30" }, { from: "2024-03-31", to: "2024-10-26" }) }),
      on("seen", {
        hours: op({ from: "02:00", to: "14:30" }, { from: "22:00", to: "03:00" }, { from: "09:00", to: "24:00" }),
      }),
      on("seen", { part: op("quarter"), op: comparator, value: op("2024-Q1", "2024-Q2") }),
      on("seen", { part: op("day"), op: comparator, value: op("2024-01-01", "2024-03-31") }),
      on("seen", { part: op("weekday"), op: op("not_in", "in"), value: op(["Sunday"], ["Saturday", "Monday"]) }),
    );
  };
  const filtersAt = (root) => {
    const near = names.filter((name) => pathOf(tables, root, name).every(({ down }) => !down));
    const related = fc.constantFrom(...names.filter((name) => name !== root)).chain((name) =>
      fc.record({
        related: fc.constant(name),
        where: fc.array(leaf(name), { maxLength: 1 }),
        count: sometimes(fc.record({ op: comparator, value: fc.nat(2) })),
      }),
    );
    const single = fc.oneof(fc.constantFrom(...near).chain(leaf), related);
    const either = fc.record({ any: fc.array(single, { minLength: 2, maxLength: 2 }) });
    return fc.array(fc.oneof(anyTable.chain(leaf), single, either, fc.record({ not: fc.oneof(single, either) })), {
      maxLength: 2,
    });
  };
  const measure = anyTable.chain((name) => {
    const where = sometimes(fc.array(leaf(name), { minLength: 1, maxLength: 1 }));
    const of = (column, ...fns) => ({ fn: fc.constantFrom(...fns), column: fc.constant(`${name}.${column}`), where });
    return fc.oneof(
      fc.record({ fn: fc.constant("count"), table: fc.constant(name), where }),
      fc.record(of("size", "sum", "sum", "mean", "median", "min", "max", "stddev", "count")),
      fc.record({ ...of("size", "percentile"), percentile: fc.constantFrom(10, 75) }),
      fc.record({ ...of("seen", "distinct"), part: fc.constantFrom(...PART_NAMES) }),
    );
  });
  const group = anyTable.chain((name) =>
    fc.oneof(
      fc.constant({ column: `${name}.kind` }),
      fc.record({ column: fc.constant(`${name}.seen`), part: fc.constantFrom(...PART_NAMES) }),
    ),
  );
  const distinct = (arbitrary, limits) =>
    fc.uniqueArray(arbitrary, { ...limits, selector: (item) => JSON.stringify(item) });
  const field = fc.tuple(anyTable, fc.constantFrom("kind", "size", "seen")).map((parts) => parts.join("."));
  const perParent = fc
    .constantFrom(...tables.flatMap(({ name, links }) => links.map(({ table }) => [name, table])))
    .chain(([child, parent]) =>
      fc.record({
        table: fc.constant(child),
        filters: fc.array(fc.constantFrom(child, parent).chain(leaf), { maxLength: 2 }),
        measures: fc.constant([{ fn: "count", table: child }]),
        groupBy: fc.constant([{ column: `${parent}.id` }]),
        overGroups: fc.constantFrom("mean", "median", "min", "max"),
      }),
    );
  return anyTable.chain((root) => {
    const base = { table: fc.constant(root), filters: filtersAt(root) };
    const measures = distinct(measure, { minLength: 1, maxLength: 3 });
    const groupBy = distinct(group, { minLength: 1, maxLength: 2 });
    const test = fc.record({ op: comparator, value: fc.constantFrom(1, 2, "average") });
    return fc.oneof(
      fc.record({ ...base, select: distinct(field, { minLength: 1, maxLength: 2 }) }),
      fc.record({ ...base, measures }),
      perParent,
      fc.record({ ...base, measures, groupBy }),
      fc
        .record({ ...base, measures, groupBy, limit: fc.integer({ min: 1, max: 3 }) })
        .map((query) => ({ ...query, orderBy: [{ measure: query.measures[0], direction: "desc" }] })),
      fc
        .record({ ...base, measures, groupBy, test, overGroups: sometimes(fc.constantFrom("count", "sum", "median")) })
        .map(({ test, ...query }) => ({ ...query, having: [{ measure: query.measures[0], ...test }] })),
    );
  });
}
