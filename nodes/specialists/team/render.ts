import { name, rowCount, series } from "../../../services/text/prose.js";
import { firstFew } from "../../../services/text/words.js";
import type { Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";
import type { Table } from "../../../state/table.js";

type Row = Table["rows"][number];
type Wording = (table: Table, params: Record<string, unknown>, items: number) => Prose[];

const text = (value: unknown) => name(String(value));
const titled = ([person, title]: Row) => text(title ? `${person} (${title})` : person);

function listed(rows: Row[], items: number): Prose {
  return series(firstFew(rows.map(titled), Math.max(1, items), "others, who are in the table"));
}

const members: Wording = (table, { person, depth, include_self }, items) => {
  const [first] = table.rows;
  if (!first) return [["Nobody reports to ", text(person), "."]];
  const one = table.row_count === 1;
  const count = [table.complete === false ? "the first " : "", rowCount(table)];
  const names = [": ", listed(table.rows, items), "."];
  if (include_self) return [["With ", text(first[0]), ", the team has ", count, one ? " person" : " people", names]];
  const head = text(first[2]);
  if (table.complete === false) return [["Here are ", count, " of the people below ", head, names]];
  if (depth === 1) return [[head, "'s team has ", count, one ? " direct report" : " direct reports", names]];
  const reach = depth ? [" within ", name(`${depth} levels`)] : " at any depth";
  return [[head, " has ", count, one ? " person" : " people", " below them", reach, names]];
};

const manager: Wording = ({ rows }, { person, chain, level }, items) => {
  const steps = chain || typeof level !== "number" ? 1 : level;
  const role = steps > 3 ? name(`manager ${steps} levels up`) : `manager${"'s manager".repeat(steps - 1)}`;
  const [first] = rows;
  if (!first) return [[text(person), " has no ", role, " on record."]];
  if (!chain) return [[text(person), "'s ", role, " is ", titled(first), "."]];
  const shown = rows.slice(0, Math.max(1, items));
  const line = shown.map((row, index) => [index > 0 ? ", who reports to " : " reports to ", titled(row)]);
  return [[text(person), line, rows.length > shown.length ? ". The table has the rest of the chain." : "."]];
};

const peers: Wording = (table, { person }, items) => {
  const [first] = table.rows;
  if (!first) return [[text(person), " has no peers: nobody else has the same manager."]];
  const count = [rowCount(table), table.row_count === 1 ? " peer" : " peers"];
  return [[text(person), " has ", count, " under ", text(first[2]), ": ", listed(table.rows, items), "."]];
};

const reportsTo: Wording = ({ rows }) => {
  const [low, high, reports, own] = rows[0] ?? [];
  if (reports === "directly") return [["Yes, ", text(low), " reports directly to ", text(high), "."]];
  const actual = [text(low), own ? ["'s manager is ", text(own), "."] : " has no manager on record."];
  if (reports === "no") return [["No, ", text(low), " does not report to ", text(high), " at any depth."], actual];
  return [[text(low), " reports to ", text(high), " indirectly, but not directly."], actual];
};

const top: Wording = ({ rows }, _, items) => {
  if (rows.length === 0) return ["Nobody is at the top."];
  return [[listed(rows, items), rows.length === 1 ? " is" : " are", " at the top, with no manager."]];
};

const WORDINGS = new Map<string, Wording>([
  ["team_members", members],
  ["team_manager", manager],
  ["team_peers", peers],
  ["team_reports_to", reportsTo],
  ["team_top", top],
]);

export function render({ tool, params, table }: StepResult, { items }: RenderContext): Prose[] | undefined {
  return table && WORDINGS.get(tool)?.(table, params, items);
}
