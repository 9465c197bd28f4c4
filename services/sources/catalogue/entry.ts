import type { TableInfo } from "../../../state/catalogue.js";
import { quoteName } from "../../query/quote.js";
import type { StoredTable } from "../stored-table.js";
import type { ColumnProfile } from "./profile.js";

/** A table of the catalogue, and the rows behind it. */
export interface Entry {
  info: TableInfo;
  stored: StoredTable;
  /** SQL for the columns that take on the type of the key they refer to. */
  casts: Map<string, string>;
}

export const cellOf = (entry: Entry, column: string): string => entry.casts.get(column) ?? quoteName(column);

export const profileOf = ({ info, stored }: Entry, column: string): ColumnProfile =>
  stored.profile?.columns[info.columns.findIndex(({ name }) => name === column)] ?? {};

/** What was found in the column's cells, here or by the source in which they stay. */
export const factsOf = ({ info, stored }: Entry, column: string): ColumnProfile =>
  (stored.profile ?? stored.description).columns[info.columns.findIndex(({ name }) => name === column)] ?? {};

/** True when guesses at the table's keys and links can be tested on its rows. */
export const isTestable = ({ info, stored }: Entry): boolean =>
  Boolean(stored.profile || (stored.source.isUnique && info.rowCount !== undefined));

export const columnOf = ({ info }: Entry, column: string) => info.columns.find(({ name }) => name === column);
