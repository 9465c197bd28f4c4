import { z } from "zod";
import { findTable } from "../../../services/query/paths.js";
import { describeColumn } from "../../../services/query/words/values.js";
import { byCentrality, suggestQuestions } from "../../../services/sources/catalogue/suggest.js";
import { cell, formatLabel, name, rowCount, series } from "../../../services/text/prose.js";
import { firstFew, listOf } from "../../../services/text/words.js";
import type { ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import type { Prose } from "../../../state/evidence.js";
import { defineTool, type RenderContext } from "../../../state/specialist.js";
import type { Cell, Rows, Table } from "../../../state/table.js";

const MOST_COLUMNS = 12;
const MOST_EXAMPLES = 3;

type Fact<Subject> = [name: string, role: "label" | "measure", read: (subject: Subject) => Cell];

const datesOf = ({ columns, dateColumn }: TableInfo) => columns.find((column) => column.name === dateColumn);
const bound = (column: ColumnInfo | undefined, end: "min" | "max") =>
  column?.type === "text" ? undefined : column?.[end];

const TABLE_FACTS: Fact<TableInfo>[] = [
  ["table", "label", (table) => table.name],
  ["rows", "measure", (table) => table.rowCount],
  ["first_date", "label", (table) => bound(datesOf(table), "min")],
  ["last_date", "label", (table) => bound(datesOf(table), "max")],
  ["columns", "label", (table) => table.columns.map((column) => column.name).join(", ")],
  ["linked_to", "label", (table) => [...new Set(table.links.map((link) => link.table))].join(", ") || undefined],
];

const COLUMN_FACTS: Fact<ColumnInfo>[] = [
  ["column", "label", (column) => column.name],
  ["type", "label", (column) => column.type],
  ["role", "label", (column) => column.role],
  ["unit", "label", (column) => column.unit],
  ["missing", "measure", (column) => column.missing],
  ["lowest", "label", (column) => bound(column, "min")],
  ["highest", "label", (column) => bound(column, "max")],
  [
    "examples",
    "label",
    (column) =>
      column.values
        ?.slice(0, MOST_EXAMPLES)
        .map((value) => value.slice(0, 40))
        .join(", "),
  ],
];

const profile = <Subject>(facts: Fact<Subject>[], subjects: Subject[]): Rows => ({
  columns: facts.map(([name, role]) => ({ name, role })),
  rows: subjects.map((subject) => facts.map(([, , read]) => read(subject) ?? null)),
});

export const overviewTool = defineTool({
  name: "overview",
  description: "Describes the tables, or the columns of one, and suggests questions.",
  input: z.strictObject({ table: z.string().optional() }),
  effect: "read",
  analyses: true,
  tableOf: ({ table }) => (typeof table === "string" ? table : undefined),
  async check({ table }, { data }) {
    if (table !== undefined) findTable(await data.catalogue(), table);
  },
  async run({ table }, { data }) {
    const catalogue = await data.catalogue();
    const one = table === undefined ? undefined : findTable(catalogue, table);
    const tables = one ? [one] : byCentrality(catalogue.tables);
    return {
      table: one ? profile(COLUMN_FACTS, one.columns) : profile(TABLE_FACTS, tables),
      interpretation: one ? `The columns of ${one.name}` : "The tables that are loaded",
      source: [...new Set(tables.map(({ source }) => source))].join(", "),
      warnings: [...tables, ...(one?.columns ?? [])].flatMap(({ warnings }) => warnings),
    };
  },
});

export function renderOverview(
  params: Record<string, unknown>,
  table: Table,
  { catalogue, items }: RenderContext,
): Prose[] {
  if (table.row_count === 0) return ["No tables are loaded."];
  const one = typeof params.table === "string" ? findTable(catalogue, params.table) : undefined;
  const questions = suggestQuestions(catalogue, one?.name).slice(0, Math.max(2, Math.min(items, 4)));
  const advice =
    questions.length > 0
      ? [
          [
            "You could ask ",
            name(
              listOf(
                questions.map((text) => `"${text}"`),
                "disjunction",
              ),
            ),
            ".",
          ],
        ]
      : [];
  const labels = ({ columns }: TableInfo) => name(listOf(firstFew(columns.map(describeColumn), MOST_COLUMNS, "more")));
  if (one)
    return [
      [
        "The table ",
        name(one.name),
        " has ",
        rowCount(table),
        table.row_count === 1 ? " column: " : " columns: ",
        labels(one),
        ".",
      ],
      ...advice,
    ];

  const described = table.rows.slice(0, Math.max(items * 2, 3)).map(([title, rows, first, last], row): Prose => {
    const day = (time: Cell) => name(formatLabel(String(time).slice(0, 10)));
    const dates = first === null ? "" : [", ", day(first), " to ", day(last)];
    return [
      name(String(title)),
      rows === null ? "" : [" (", cell(table, row, 1), rows === 1 ? " row" : " rows", dates, ")"],
    ];
  });
  const [only] = table.row_count === 1 ? catalogue.tables : [];
  if (only) return [["I have the table ", described, ", with ", labels(only), "."], ...advice];
  return [
    [
      "I have ",
      rowCount(table),
      described.length < table.row_count ? " tables, among them " : " tables: ",
      series(described),
      ".",
    ],
    ...advice,
  ];
}
