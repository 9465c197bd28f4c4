import type { Output } from "../../../../services/query/bound.js";
import { describeConditions } from "../../../../services/query/words/conditions.js";
import { describeOutput, describeSort } from "../../../../services/query/words/query.js";
import { rowsOf } from "../../../../services/query/words/values.js";
import { rowCount, series } from "../../../../services/text/prose.js";
import type { Prose } from "../../../../state/evidence.js";
import { namingColumns } from "../label.js";
import { countsOf, thereAre } from "./figures.js";
import type { Sheet } from "./sheet.js";

/** Of a single row. Its other columns are in the table. */
const MOST_FACTS = 14;

export const factsOf = (sheet: Sheet, row: number, outputs: Output[]): Prose[] =>
  outputs.map((output) => [
    "the ",
    sheet.words(describeOutput(output)),
    " is ",
    sheet.cell(row, output),
    countsOf(sheet, row, output),
  ]);

/** A cell after the name of its column, unless it says that itself, as "Zone 2" does. */
function namedCell(sheet: Sheet, row: number, output: Output): Prose {
  const lead = `${describeOutput(output)} `;
  const isSaid = String(sheet.value(row, output)).toLowerCase().startsWith(lead.toLowerCase());
  return [isSaid ? "" : sheet.words(lead), sheet.cell(row, output)];
}

export function renderRows(sheet: Sheet): Prose[] {
  const { query, table, context } = sheet;
  const where = describeConditions(query.conditions);
  const [sort] = query.order;
  const limited = query.limit !== undefined && (query.limitPer.length > 0 || table.row_count === query.limit);
  const naming = namingColumns(query);
  const sorted = query.order.map(({ output }) => output);
  const others = [...new Set([...sorted, ...query.values])].filter((output) => !naming.some((own) => own === output));
  const best =
    sort && limited ? ` with the ${describeSort(sort)}${query.limitPer.length > 0 ? " in their groups" : ""}` : "";

  if (table.row_count === 1) {
    const filled = others
      .filter((output) => others.length <= 2 || sheet.value(0, output) !== null)
      .slice(0, MOST_FACTS);
    const facts = filled.map((output) => namedCell(sheet, 0, output));
    const which = limited
      ? [
          best ? "The " : "The first ",
          sheet.words(query.table.label + best + (best && where ? `, among those${where},` : where)),
          naming.length > 0 ? " is " : " has ",
        ]
      : [thereAre(sheet, 1, rowCount(table), query.table.label, where), ": "];
    const named = naming.length > 0 ? [sheet.label(0), facts.length > 0 ? ", with " : ""] : "";
    return [[which, named, series(facts), "."]];
  }

  // A reading is its values, however many columns it has.
  const telling = (output: Output) =>
    sorted.includes(output) || (query.table.series && output.column.role === "measure");
  const details = (query.values.length <= 4 ? others : others.filter(telling)).slice(0, query.table.series ? 6 : 3);
  const shown = table.rows.slice(0, table.row_count <= context.items + 1 ? undefined : context.items);
  const items = shown.map((_, row): Prose => {
    const facts = (naming.length > 0 ? details : others.slice(0, 3)).map((output, index) => {
      const obvious = best && output === sort?.output;
      return [index > 0 ? ", " : "", obvious ? sheet.cell(row, output) : namedCell(sheet, row, output)];
    });
    return naming.length === 0 ? facts : [sheet.label(row), facts.length > 0 ? [" (", facts, ")"] : ""];
  });
  const whole = shown.length === table.row_count;
  if (!limited)
    return [
      [
        thereAre(sheet, table.row_count, rowCount(table), query.table.label, where),
        whole ? ": " : ", starting with ",
        series(items),
        ".",
      ],
    ];
  const rows = sheet.words(rowsOf(query.table) + best + (best && where ? `, among those${where},` : where));
  return [
    [best ? "The " : "The first ", rowCount(table), " ", rows, whole ? " are " : " start with ", series(items), "."],
  ];
}
