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

export const columnOf = ({ info }: Entry, column: string) => info.columns.find(({ name }) => name === column);
