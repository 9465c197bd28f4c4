import { bindQuery } from "../../../../services/query/bind/query.js";
import { describeConditions } from "../../../../services/query/words/conditions.js";
import { rowsOf } from "../../../../services/query/words/values.js";
import { columnIndex } from "../../../../services/text/cells.js";
import { cell, figure, name, restated, series } from "../../../../services/text/prose.js";
import { firstFew, listOf } from "../../../../services/text/words.js";
import type { FigureSource, Prose } from "../../../../state/evidence.js";
import type { RenderContext } from "../../../../state/specialist.js";
import type { Table } from "../../../../state/table.js";
import { Change } from "./input.js";
import { type Quantity, quantityOf } from "./quantity.js";
import { MOST, sizingSide, sumOf } from "./split.js";

const OTHER_VIEWS = 2;
const MOST_NAMED = 5;
/** Past this share, the change is only what is left of larger moves that cancel out. */
const OFFSET = 1.5;
const ASSOCIATION = "This is association, not cause: it shows where the change lies, not what brought it about.";

/** The result, read by column name. Row 0 is the whole. */
class Findings {
  constructor(
    readonly table: Table,
    readonly quantity: Quantity,
    readonly context: RenderContext,
  ) {}

  private index = (column: string) => columnIndex(this.table, column);
  raw = (row: number, column: string) => this.table.rows[row]?.[this.index(column)];
  number = (row: number, column: string) => Number(this.raw(row, column) ?? NaN);
  cell = (row: number, column: string) =>
    cell(this.table, row, this.index(column), { exact: this.context.tone === "technical" });
  words = (text: string) => restated(text, this.table);
  period = (side: string) => name(this.table.columns[this.index(side)]?.synonyms?.[0] ?? side);

  derived(operation: string, value: number, cells: [number, string][]): Prose {
    const source: FigureSource = {
      kind: "derived",
      operation,
      description: `${operation} of ${listOf([...new Set(cells.map(([, column]) => column))])}`,
      table: this.table.id,
      cells: cells.map(([row, column]) => ({ table: this.table.id, row, column })),
    };
    return figure(value, source, "%");
  }

  total(rows: number[], column: string): Prose {
    const value = sumOf(rows, (row) => this.number(row, column));
    const cells = rows.map((row): [number, string] => [row, column]);
    return rows.length === 1 ? this.cell(rows[0] ?? 0, column) : this.derived("sum", value, cells);
  }
}

export function renderChange(params: Record<string, unknown>, table: Table, context: RenderContext): Prose[] {
  const change = Change.parse(params);
  const found = new Findings(table, quantityOf(change, context.catalogue), context);
  const opening = [premise(found, change.claim), ...backdrop(found)];
  if (found.number(0, "contribution") === 0) return opening;
  const leaders = new Map<string, number[]>();
  for (let row = 1; row < table.rows.length; row++) {
    const dimension = String(found.raw(row, "dimension"));
    leaders.set(dimension, [...(leaders.get(dimension) ?? []), ...(found.raw(row, "stands_out") ? [row] : [])]);
  }
  const [first, ...others] = leaders.values();
  if (!first) return [...opening, "The data has no categories to split that change by."];
  if (first.length === 0) {
    const named = listOf(firstFew([...leaders.keys()], MOST_NAMED, "other group"), "disjunction");
    return [...opening, ["The change is spread fairly evenly: no ", name(named), " stands out for its size."]];
  }
  // Two columns that pick out the same rows tell one story.
  const story = (rows: number[]) => rows.map((row) => table.rows[row]?.slice(2)).join();
  const views = others
    .filter((rows, at) => ![first, ...others.slice(0, at)].some((each) => story(each) === story(rows)))
    .filter((rows) => shareOf(found, rows) > MOST && shareOf(found, rows) <= OFFSET)
    .slice(0, Math.min(OTHER_VIEWS, context.items - 1))
    .map((rows) => [found.total(rows, "share_of_change"), " lies ", subject(found, rows)]);
  const [headline = "", ...background] = opening;
  if (shareOf(found, first) > OFFSET) {
    const push = subject(found, first, (row) => [" (", move(found, row), ")"]);
    const offset = ["That is what remains of larger moves in both directions. One push this way is ", push, ". "];
    return [headline, [offset, ASSOCIATION], ...background];
  }
  return [
    headline,
    [leading(found, first), " ", ASSOCIATION],
    ...(views.length > 0 ? [["Split other ways, which overlap with that one, ", series(views), "."]] : []),
    ...background,
  ];
}

const shareOf = (found: Findings, rows: number[]) => sumOf(rows, (row) => found.number(row, "share_of_change")) / 100;

function premise(found: Findings, claim: Change["claim"]): Prose {
  const [before, change] = [found.number(0, "before"), found.number(0, "contribution")];
  const { words, unit, scale, counts, sizedByRows, bound } = found.quantity;
  const side = (column: string): Prose => {
    const base = [" (of ", found.cell(0, `base_${column}`), " ", name(rowsOf(bound.table)), ")"];
    return [found.cell(0, column), scale !== undefined && counts && sizedByRows ? base : "", " ", found.period(column)];
  };
  const holds = !claim || (claim === "up" ? change > 0 : change < 0);
  const opener = holds ? "The " : `It did not ${claim === "up" ? "rise" : "fall"}. The `;
  if (change === 0) return [opener, found.words(words), " was ", side("before"), " and ", side("after"), "."];
  const percent = found.derived("change", Math.abs((100 * change) / before), [
    [0, "after"],
    [0, "before"],
  ]);
  const size = before > 0 && unit !== "%" && scale === undefined ? [" by ", percent] : "";
  return [
    opener,
    found.words(words),
    change > 0 ? " rose" : " fell",
    size,
    ": it was ",
    side("before"),
    " and ",
    side("after"),
    ".",
  ];
}

/** A count of outcomes may only follow the number of rows, so the rate is given too. */
function backdrop(found: Findings): Prose[] {
  const { scale, counts, selective, population, bound } = found.quantity;
  const sides = ["before", "after"];
  if (scale !== undefined || !counts || !selective || sides.some((side) => !found.number(0, `base_${side}`))) return [];
  const [before = "", after = ""] = sides.map((side) => {
    const rate = (100 * found.number(0, side)) / found.number(0, `base_${side}`);
    const share = found.derived("share", rate, [
      [0, side],
      [0, `base_${side}`],
    ]);
    return [share, " of ", found.cell(0, `base_${side}`)];
  });
  const { conditions } = bindQuery({ table: bound.table.name, filters: population }, found.context.catalogue);
  const all = found.words(rowsOf(bound.table) + describeConditions(conditions));
  return [["As a share of all ", all, ", the figure went from ", before, " to ", after, "."]];
}

function subject(found: Findings, rows: number[], detail: (row: number) => Prose = () => ""): Prose {
  const groups = rows.map((row) => [name(String(found.raw(row, "group"))), detail(row)]);
  return [
    "where ",
    name(String(found.raw(rows[0] ?? 0, "dimension"))),
    " is ",
    groups.map((group, at) => [at ? " or " : "", group]),
  ];
}

function move(found: Findings, row: number): Prose {
  if (found.raw(row, "before") === null) return ["new, at ", found.cell(row, "after")];
  if (found.raw(row, "after") === null) return ["gone, from ", found.cell(row, "before")];
  return ["from ", found.cell(row, "before"), " to ", found.cell(row, "after")];
}

function leading(found: Findings, rows: number[]): Prose {
  const { quantity } = found;
  const share = shareOf(found, rows);
  const own = (row: number) => (rows.length > 1 ? [found.cell(row, "share_of_change"), " of the change; "] : "");
  const base = name(quantity.sizedByRows ? rowsOf(quantity.bound.table) : "base");
  const side = sizingSide(quantity, found.number(0, "base_before"));
  const size = found.total(rows, `share_of_base_${side}`);
  // A quotient also moves when a group that differs from the rest grows or shrinks.
  const weight =
    quantity.scale === undefined
      ? [size, ` of the ${side === "before" ? "earlier" : "later"} `, base]
      : [found.total(rows, "share_of_base_before"), " of the ", base, " before and ", size, " after"];
  return [
    share > MOST ? "" : "No few groups explain most of it. ",
    ["The ", name(rowsOf(quantity.bound.table)), " "],
    subject(found, rows, (row) => [" (", own(row), move(found, row), ")"]),
    " account for ",
    [found.total(rows, "share_of_change"), found.number(0, "contribution") > 0 ? " of the rise" : " of the fall"],
    [", with ", weight, "."],
    share > 1.00005 ? " That is more than the whole, because the rest moved the other way." : "",
  ];
}
