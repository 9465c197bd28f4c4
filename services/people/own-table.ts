import type { TableInfo } from "../../state/catalogue.js";
import type { Data } from "../../state/source.js";
import { quoteName } from "../query/quote.js";
import type { Entity } from "../relationships/contract.js";
import { fold } from "../text/words.js";
import type { Directory } from "./directory.js";
import { heldSpace } from "./held-space.js";
import { matchColumns, NOBODY } from "./import/columns.js";
import { Roster } from "./import/roster.js";
import { PERSON } from "./person.js";

/** The table is read afresh for each question. A longer list is for importing. */
const MOST_PEOPLE = 20_000;

/** The columns for name, manager and any title and department. With a manager's id, the table's own link serves. */
function linesIn(table: TableInfo): { table: TableInfo; columns: Map<string, string> }[] {
  if (table.remote || (table.rowCount ?? Infinity) > MOST_PEOPLE) return [];
  const { fields } = matchColumns(table.columns.map(({ name }) => name));
  const columns = new Map<string, string>();
  for (const field of ["name", "manager", "title", "department"] as const) {
    const column = table.columns[fields[field] ?? -1];
    if (column?.type === "text") columns.set(field, column.name);
  }
  return columns.has("name") && columns.has("manager") && fields.managerId === undefined ? [{ table, columns }] : [];
}

/**
 * The people of the user's one table that has a row for each, and names managers as it names them. Undefined if names
 * repeat, as in a history, or if no manager has a row, as in a list of shops.
 */
export async function peopleInTables(data: Data): Promise<Directory | undefined> {
  const [only, rival] = (await data.catalogue()).tables.flatMap(linesIn);
  if (!only || rival) return undefined;
  const { table, columns } = only;
  const sql = `SELECT ${[...columns.values()].map(quoteName).join(", ")} FROM ${quoteName(table.name)}`;
  const { rows, complete } = await data.select(sql, [table.name], { maxRows: MOST_PEOPLE });
  const details = [...columns.keys()].slice(2);
  const listed = rows.map((row) => {
    const [name = "", manager = "", ...rest] = row.map((cell) => String(cell ?? "").trim());
    const properties = Object.fromEntries(details.flatMap((key, index) => (rest[index] ? [[key, rest[index]]] : [])));
    return { person: { id: fold(name), kind: PERSON, name, properties } satisfies Entity, manager };
  });
  const people: Entity[] = listed.map(({ person }) => person);
  const roster = new Roster(people);
  if (!complete || people.some(({ id, name }) => !id || roster.by("name", name).length > 1)) return undefined;

  const managers = new Map<string, string>();
  const rowless = new Map<string, Entity>();
  let linked = false;
  for (const { person, manager: name } of listed) {
    if (!fold(name) || NOBODY.test(name)) continue;
    const [known] = roster.by("name", name);
    // "Ann" may or may not be Ann Lee, and a guess would misplace everyone below her.
    if (!known && roster.by("first", name).length > 0) return undefined;
    const id = known?.id ?? fold(name);
    if (!known) rowless.set(id, { id, kind: PERSON, name, properties: {} });
    if (id === person.id) continue;
    linked ||= known !== undefined;
    managers.set(person.id, id);
  }
  if (!linked) return undefined;
  return {
    space: heldSpace([...people, ...rowless.values()], managers),
    source: table.source,
    sample: false,
    table: table.name,
  };
}
