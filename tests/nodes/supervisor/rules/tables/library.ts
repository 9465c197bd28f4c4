import { readTableQuestion } from "../../../../../nodes/supervisor/rules/tables/read-question.js";
import { fold } from "../../../../../services/text/words.js";
import type { Catalogue, ColumnInfo, TableInfo } from "../../../../../state/catalogue.js";
import type { Query } from "../../../../../state/query.js";
import type { TableReading } from "../../../../../state/reading.js";

function column(name: string, more: Partial<ColumnInfo>): ColumnInfo {
  return {
    name,
    header: name,
    label: name.replaceAll("_", " "),
    synonyms: [],
    type: "text",
    role: "category",
    warnings: [],
    ...more,
  };
}
const key = (name: string) => column(name, { type: "number", role: "key" });
const category = (name: string, ...values: string[]) => column(name, { values });
const amount = (name: string, more: Partial<ColumnInfo>) =>
  column(name, { type: "number", role: "measure", min: 1, ...more });
const date = (name: string, type: ColumnInfo["type"] = "date") =>
  column(name, { type, role: "time", min: "2028-01-01", max: "2030-06-01" });

function table(label: string, rowCount: number, columns: ColumnInfo[], more: Partial<TableInfo> = {}): TableInfo {
  const own = { key: [`${label}_id`], labelColumns: [], links: [], columns: [key(`${label}_id`), ...columns] };
  return {
    name: `${label}s`,
    label,
    synonyms: [],
    source: "test",
    specialist: "db",
    warnings: [],
    rowCount,
    ...own,
    ...more,
  };
}
const link = (from: string, label: string) => ({ columns: [from], table: `${label}s`, targets: [`${label}_id`] });

/** An invented lending library. */
export const catalogue: Catalogue = {
  version: "1",
  sample: false,
  problems: [],
  tables: [
    table(
      "member",
      200,
      [
        column("name", { role: "label" }),
        category("town", "Ashby", "Corfe", "Little Marlow"),
        amount("age", { additive: false }),
        column("email", { role: "text", missing: 20 }),
        date("join_date"),
        key("sponsor_id"),
      ],
      { labelColumns: ["name"], dateColumn: "join_date", links: [link("sponsor_id", "member")] },
    ),
    table(
      "book",
      900,
      [
        column("title", { role: "label" }),
        category("subject", "Poetry", "History", "Travel"),
        amount("pages", { additive: true, counts: true }),
        amount("weight_g", { label: "weight", unit: "g", additive: true }),
        amount("price", { additive: false }),
      ],
      { labelColumns: ["title"] },
    ),
    table(
      "loan",
      5000,
      [
        key("member_id"),
        key("book_id"),
        date("start_time", "timestamp"),
        date("due_date"),
        category("desk", "Front", "Annex", "Van"),
        category("pickup_point", "Lobby", "Locker"),
        category("return_point", "Lobby", "Letterbox"),
        amount("fine", { additive: true, unit: "EUR", min: 0 }),
        column("renewed", { type: "boolean", role: "flag" }),
      ],
      { dateColumn: "start_time", links: [link("member_id", "member"), link("book_id", "book")] },
    ),
  ],
  measures: [{ name: "fine yield", table: "loans", measure: { fn: "mean", column: "fine" } }],
  terms: [{ phrases: ["chunky"], table: "books", filter: { column: "pages", op: ">", value: 600 } }],
};

const UNLISTED = [
  { table: "members", column: "name", value: "Ida Quill" },
  { table: "books", column: "title", value: "The Sum of All Tides" },
];

/** Every phrase that was searched for among the unlisted values. */
export const searched: string[] = [];

const data = {
  async findValues(phrases: string[]) {
    searched.push(...phrases);
    return phrases.flatMap((phrase) =>
      UNLISTED.filter(({ value }) => fold(value) === fold(phrase)).map((found) => ({ ...found, phrase })),
    );
  },
  async nearestValues(phrase: string) {
    return UNLISTED.filter(({ value }) => fold(value).startsWith(fold(phrase).slice(0, 3))).map((found) => ({
      ...found,
      phrase,
    }));
  },
};

/** Reads the questions of one thread, joined by `>>`, and gives the reading of the last. */
export async function read(thread: string): Promise<TableReading> {
  const [first = "", ...rest] = thread.split(" >> ");
  const ask = (text: string, previous?: Query) =>
    readTableQuestion(text, { catalogue, data, now: new Date("2030-06-12T12:00:00Z"), timeZone: "UTC", previous });
  let reading = await ask(first);
  for (const text of rest) reading = await ask(text, reading.kind === "query" ? reading.query : undefined);
  return reading;
}
