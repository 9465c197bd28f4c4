import { isDated } from "../../../services/query/bind/value.js";
import type { BoundQuery, ValueOutput } from "../../../services/query/bound.js";
import { sameRoute } from "../../../services/query/routes.js";
import { answerIn, describeValue } from "../../../services/query/words/values.js";
import { formatLabel } from "../../../services/text/prose.js";
import type { Cell } from "../../../state/table.js";

const MOST_CHARACTERS = 120;

const fieldOf = ({ value }: ValueOutput) => (value.kind === "field" && !value.part ? value.field : undefined);

const isName = (output: ValueOutput) =>
  fieldOf(output)?.table.labelColumns.includes(fieldOf(output)?.column.name ?? "");

/** One cell as a sentence names it. */
export function sayCell({ value }: ValueOutput, cell: Cell): string {
  const part = value.kind === "field" && cell !== null ? value.part : undefined;
  if (part === "week") return `the week of ${formatLabel(cell)}`;
  if (part === "quarter") return String(cell).split("-").reverse().join(" ");
  if (part === "quarter_of_year") return `Q${cell}`;
  if (part === "day_of_month") return `day ${cell}`;
  if (part === "hour_of_day") return `${String(cell).padStart(2, "0")}:00`;
  const text = (value.kind === "field" && answerIn(value.field.column, cell)) || formatLabel(cell);
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
}

/** The columns that name a row of the result: every group, with names in place of keys, or a listed row's own name. */
export function namingColumns({ values, aggregated, table }: BoundQuery): ValueOutput[] {
  if (aggregated) return values.filter((output) => (output.implied ? isName(output) : !output.column.spare));
  const own = values.filter((output) => fieldOf(output)?.route.length === 0);
  const keys = own.filter((output) => table.key.includes(fieldOf(output)?.column.name ?? ""));
  const names = table.labelColumns.flatMap((name) => own.filter((output) => fieldOf(output)?.column.name === name));
  const labels = values.filter(({ column, implied }) => column.role !== "measure" && !implied);
  const variety = (output: ValueOutput) => (isDated(output.value.type) ? 0 : (fieldOf(output)?.column.distinct ?? 1));
  const telling = [
    ...labels.toSorted((a, b) => variety(b) - variety(a)).slice(0, 1),
    ...own.filter((output) => fieldOf(output)?.column.name === table.dateColumn),
  ];
  const choices = labels.length > 2 ? [names, keys, [...new Set(telling)]] : [names, labels];
  return choices.find(({ length }) => length > 0) ?? [];
}

/** What a row of the result is called. A bare number or yes comes with its column's name. */
export function sayRow(query: BoundQuery, row: Cell[]): string {
  const naming = namingColumns(query);
  // A key that refers to no row has no names to stand for it.
  const keys = query.values.filter(({ column }, at) => column.spare && row[at + 1] === null && row[at] !== null);
  const columns =
    keys.length > 0
      ? query.values.filter((output, at) => keys.includes(output) || (naming.includes(output) && row[at] !== null))
      : naming;
  const said = columns.map((output, at) => {
    const [field, before] = [fieldOf(output), columns[at - 1]];
    const cell = row[query.values.indexOf(output)];
    const bare =
      field && (typeof cell !== "string" || field.column.role === "flag") && field.column.calendar !== "year";
    const text = bare ? `${describeValue(output.value)} ${sayCell(output, cell)}` : sayCell(output, cell);
    const continues =
      before && isName(before) && isName(output) && sameRoute(fieldOf(before)?.route ?? [], field?.route ?? []);
    return (at === 0 ? "" : continues ? " " : " / ") + text;
  });
  return said.join("");
}
