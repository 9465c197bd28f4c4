import type { Cell, Column, Rows } from "../../../../state/table.js";
import { type Days, type Pair, sayDays } from "./periods.js";
import type { Quantity } from "./quantity.js";
import { changeOf, figureOf, type Group, type Part, type Split, sumOf } from "./split.js";

const GROUPS_SHOWN = 8;

export type Dimension = Split & { name: string; hops: number };

/** The first row is the whole. Each dimension's groups follow, the most telling first, and add up to it. */
export function changeTable(whole: Group, dimensions: Dimension[], periods: Pair<Days>, quantity: Quantity): Rows {
  const { unit } = quantity;
  const change = changeOf(whole, quantity);
  const measure = (name: string, unit?: string): Column => ({ name, role: "measure", ...(unit && { unit }) });
  const columns: Column[] = [
    { name: "dimension", role: "label" },
    { name: "group", role: "label" },
    { ...measure("before", unit), synonyms: [sayDays(periods.before)] },
    { ...measure("after", unit), synonyms: [sayDays(periods.after)] },
    measure("contribution", unit === "%" ? "percentage points" : unit),
    measure("share_of_change", "%"),
    measure("base_before"),
    measure("base_after"),
    measure("share_of_base_before", "%"),
    measure("share_of_base_after", "%"),
    { name: "stands_out", role: "label", spare: true },
  ];
  const row = (name: string, { label, before, after }: Group, contribution: number, leads: boolean): Cell[] => {
    const figures = [
      ...[figureOf(before, quantity), figureOf(after, quantity), contribution, 100 * (contribution / change)],
      ...[before.size, after.size, 100 * (before.size / whole.before.size), 100 * (after.size / whole.after.size)],
    ];
    return [name, label, ...figures.map((figure) => (Number.isFinite(figure) ? figure + 0 : null)), leads];
  };
  const rows = dimensions.flatMap((dimension) =>
    shown(dimension).map((part) => row(dimension.name, part, part.contribution, dimension.leaders.includes(part))),
  );
  return { columns, rows: [row("all", whole, change, false), ...rows] };
}

/** The leaders and the largest movers either way, with the rest as one group. */
function shown({ parts, leaders }: Split): Part[] {
  const movers = parts.toSorted((a, b) => Math.abs(b.share) - Math.abs(a.share));
  const rest = new Set([...new Set([...leaders, ...movers])].slice(GROUPS_SHOWN));
  if (rest.size < 2) return parts;
  const sum = (read: (part: Part) => number) => sumOf([...rest], read);
  const total = (side: "before" | "after") => ({
    amount: sum((part) => part[side].amount),
    size: sum((part) => part[side].size),
  });
  const others: Part = {
    label: "(all others)",
    before: total("before"),
    after: total("after"),
    contribution: sum(({ contribution }) => contribution),
    share: sum(({ share }) => share),
    expected: sum(({ expected }) => expected),
  };
  return [...parts.filter((part) => !rest.has(part)), others];
}
