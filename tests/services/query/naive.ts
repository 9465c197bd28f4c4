import { DateTime } from "luxon";

// Evaluates a query row by row, over tables whose links form a tree. It shares no code with the compiler.

const PARTS = {
  year: (time) => time.year,
  quarter: (time) => `${time.year}-Q${time.quarter}`,
  month: (time) => time.toFormat("yyyy-MM"),
  week: (time) => time.minus({ days: time.weekday - 1 }).toISODate(),
  day: (time) => time.toISODate(),
  hour: (time) => time.toFormat("yyyy-MM-dd'T'HH':00'"),
  weekday: (time) => time.toFormat("cccc"),
  day_type: (time) => (time.weekday > 5 ? "weekend" : "weekday"),
  hour_of_day: (time) => time.hour,
  day_of_month: (time) => time.day,
  month_of_year: (time) => time.toFormat("LLLL"),
  quarter_of_year: (time) => time.quarter,
};
export const PART_NAMES = Object.keys(PARTS);

const total = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => total(values) / values.length;
function quantile(values, fraction) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = fraction * (sorted.length - 1);
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}
const STATISTICS = {
  sum: total,
  mean,
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
  median: (values) => quantile(values, 0.5),
  percentile: (values, { percentile }) => quantile(values, percentile / 100),
  stddev: (values) =>
    values.length < 2 ? null : Math.sqrt(total(values.map((x) => (x - mean(values)) ** 2)) / (values.length - 1)),
};
const TESTS = {
  "=": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  in: (a, list) => list.includes(a),
  not_in: (a, list) => !list.includes(a),
  between: (a, [low, high]) => a >= low && a <= high,
  contains: (a, b) => a.includes(b),
  starts_with: (a, b) => a.startsWith(b),
};
const lower = (value) =>
  Array.isArray(value) ? value.map(lower) : typeof value === "string" ? value.toLowerCase() : value;

/** The hops from one table to another. `down` leads to the rows that refer to a row. */
export function pathOf(tables, from, to, previous) {
  if (from === to) return [];
  const hops = tables.flatMap(({ name, links }) =>
    links.flatMap(({ table, columns: [key] }) => {
      if (name === from) return [{ from, to: table, key, down: false }];
      return table === from ? [{ from, to: name, key, down: true }] : [];
    }),
  );
  for (const hop of hops.filter((each) => each.to !== previous)) {
    const rest = pathOf(tables, hop.to, to, from);
    if (rest) return [hop, ...rest];
  }
}

export function evaluate(tables, query, zone) {
  const rowsOf = Object.fromEntries(
    tables.map(({ name, columns, rows }) => [
      name,
      rows.map((row) => Object.fromEntries(columns.map((column, at) => [column.name, row[at]]))),
    ]),
  );
  const tableOf = (field) => field.split(".")[0];

  /** Every way to add rows of the `wanted` tables to a tuple. */
  const widen = (tuple, root, wanted) =>
    wanted
      .flatMap((name) => pathOf(tables, root, name))
      .reduce(
        (tuples, { from, to, key, down }) =>
          tuples.flatMap((each) => {
            if (to in each) return [each];
            const near = each[from];
            const found = rowsOf[to].filter((far) => near && (down ? far[key] === near.id : near[key] === far.id));
            return (down || found.length > 0 ? found : [null]).map((row) => ({ ...each, [to]: row }));
          }),
        [tuple],
      );
  const read = (tuple, field, part) => {
    const [table, column] = field.split(".");
    const cell = tuple[table]?.[column] ?? null;
    if (cell === null || column !== "seen") return cell;
    const time = DateTime.fromISO(cell, { zone, locale: "en" }).setZone("utc", { keepLocalTime: true });
    return part ? PARTS[part](time) : time.toFormat("yyyy-MM-dd'T'HH:mm:ss");
  };
  const mentioned = (filter, root) =>
    filter.column
      ? [tableOf(filter.column)]
      : filter.related
        ? [root]
        : (filter.any ?? [filter.not]).flatMap((inner) => mentioned(inner, root));

  /** True, false, or null where a missing cell leaves it open. */
  function truth(filter, tuple, root) {
    if (filter.not) {
      const inner = truth(filter.not, tuple, root);
      return inner === null ? null : !inner;
    }
    if (filter.any) {
      const truths = filter.any.map((inner) => truth(inner, tuple, root));
      return truths.includes(true) ? true : truths.includes(null) ? null : false;
    }
    if (filter.related) {
      const found = widen({ [root]: tuple[root] }, root, [filter.related]).filter(
        (each) => each[filter.related] && passes(filter.where, each, filter.related),
      );
      const { op, value } = filter.count ?? { op: ">", value: 0 };
      return TESTS[op](new Set(found.map((each) => each[filter.related])).size, value);
    }
    const cell = read(tuple, filter.column, filter.part);
    if (filter.op === "missing" || filter.op === "present") return (cell === null) === (filter.op === "missing");
    if (cell === null) return null;
    if (filter.period) return cell.slice(0, 10) >= filter.period.from && cell.slice(0, 10) <= filter.period.to;
    if (!filter.hours) return TESTS[filter.op](lower(cell), lower(filter.value));
    const [clock, { from, to }] = [cell.slice(11, 16), filter.hours];
    return from < to ? clock >= from && clock < to : clock >= from || clock < to;
  }
  const passes = (filters, tuple, root) =>
    widen(
      tuple,
      root,
      (filters ?? []).flatMap((filter) => mentioned(filter, root)),
    ).some((wide) => (filters ?? []).every((filter) => truth(filter, wide, root) === true));

  const { groupBy = [], filters = [] } = query;
  const grouped = groupBy.map(({ column }) => tableOf(column));
  const tuplesFrom = (root, wanted) => rowsOf[root].flatMap((row) => widen({ [root]: row }, root, wanted));
  if (query.select) {
    return tuplesFrom(query.table, query.select.map(tableOf))
      .filter((tuple) => passes(filters, tuple, query.table))
      .map((tuple) => query.select.map((field) => read(tuple, field)));
  }

  /** The rows of a measure's table in each group, each once. */
  function members(home, where = []) {
    const path = pathOf(tables, query.table, home);
    const fork = path.findIndex(({ down }) => down);
    const touched = [
      ...grouped,
      ...filters.flatMap((filter) => mentioned(filter, query.table)),
      ...where.flatMap((filter) => mentioned(filter, home)),
    ];
    const beyond = (length) =>
      touched.every((name) => pathOf(tables, query.table, name)[length - 1]?.to === path[length - 1].to);
    const root =
      fork < 1 ? query.table : beyond(fork + 1) ? path[fork].to : beyond(fork) ? path[fork].from : query.table;
    const groups = new Map();
    for (const tuple of tuplesFrom(root, [...grouped, home])) {
      if (!tuple[home] || !passes(filters, tuple, root)) continue;
      const key = JSON.stringify(groupBy.map(({ column, part }) => read(tuple, column, part)));
      if (!groups.has(key)) groups.set(key, new Set());
      if (passes(where, tuple, home)) groups.get(key).add(tuple[home]);
    }
    return groups;
  }
  const columns = query.measures.map((measure) => {
    const home = measure.table ?? tableOf(measure.column);
    const groups = members(home, measure.where);
    const valueIn = (key) => {
      const rows = [...(groups.get(key) ?? [])];
      const cells = rows
        .map((row) => (measure.column ? read({ [home]: row }, measure.column, measure.part) : 1))
        .filter((cell) => cell !== null);
      if (measure.fn === "count" || measure.fn === "distinct")
        return measure.fn === "count" ? cells.length : new Set(cells).size;
      return cells.length === 0 ? null : STATISTICS[measure.fn](cells, measure);
    };
    return { keys: [...groups.keys()], valueIn, home };
  });
  const keys = new Set(groupBy.length === 0 ? ["[]"] : columns.flatMap((column) => column.keys));
  if (query.having && columns.some(({ home }) => pathOf(tables, query.table, home).some(({ down }) => down))) {
    for (const key of members(query.table).keys()) keys.add(key);
  }
  // A parent with no children lowers their average number, unless a test of the children says which parents are meant.
  if (["mean", "median", "min"].includes(query.overGroups) && groupBy[0].column.endsWith(".id")) {
    const [parent] = grouped;
    const own = filters.filter(({ column }) => tableOf(column) === parent);
    if (filters.every((filter) => own.includes(filter) || filter.period)) {
      for (const row of rowsOf[parent]) if (passes(own, { [parent]: row }, parent)) keys.add(JSON.stringify([row.id]));
    }
  }
  const isBucket = ({ part }) => PART_NAMES.slice(0, 6).includes(part);
  const picks = query.having || query.limit || query.overGroups;
  let rows = [...keys]
    .map((key) => [...JSON.parse(key), ...columns.map(({ valueIn }) => valueIn(key))])
    .filter((row) => groupBy.every((group, at) => row[at] !== null || !(picks || isBucket(group))));
  const first = (row) => row[groupBy.length];
  const firsts = () => rows.map(first).filter((cell) => cell !== null);
  const steady = (number) => Number(number.toFixed(9));
  for (const { op, value } of query.having ?? []) {
    const bound = value === "average" ? steady(mean(firsts())) : value;
    rows = rows.filter((row) => first(row) !== null && TESTS[op](steady(first(row)), bound));
  }
  if (query.overGroups === "count") return [[rows.length]];
  return query.overGroups ? [[firsts().length > 0 ? STATISTICS[query.overGroups](firsts()) : null]] : rows;
}
