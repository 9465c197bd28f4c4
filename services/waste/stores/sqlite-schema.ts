import type { Kind } from "../../../state/waste.js";
import type { Migrations } from "../../stores/database.js";

export interface State {
  /** Random, so that a position means nothing to another file at the same path. */
  identity: string;
  /** Grows with every write. */
  position: number;
  /** `changes` lists every record written after this position. */
  listed_from: number;
  /** Names the set of records that last replaced all others. */
  edition: string | null;
}

export type Tables = Record<Kind, { rowid: number; id: string; body: string }> & {
  state: State;
  changes: { position: number; kind: Kind; id: string };
};

/** Each table's indexed references. Spelled out, since a migration must not follow later changes to the kinds. */
const FIRST_TABLES = {
  facilities: [],
  waste_producers: [],
  contracts: ["producer_id", "facility_id"],
  shipments: ["producer_id", "facility_id"],
  contaminants: ["shipment_id", "facility_id"],
  inspections: ["shipment_id", "facility_id"],
  shipment_compositions: ["shipment_id"],
  shipment_loads: ["shipment_id"],
};

export const migrations = ({ sql }: typeof import("kysely")): Migrations<Tables> => [
  (db) => [
    ...Object.entries(FIRST_TABLES).flatMap(([table, references]) => [
      db.schema
        .createTable(table)
        .addColumn("rowid", "integer", (column) => column.primaryKey())
        .addColumn("id", "text", (column) => column.notNull().unique())
        .addColumn("body", "text", (column) => column.notNull()),
      ...references.map((field) =>
        db.schema
          .createIndex(`${table}_${field}`)
          .on(table)
          .expression(sql`body ->> ${sql.lit(field)}`),
      ),
    ]),
    db.schema
      .createTable("changes")
      .addColumn("position", "integer", (column) => column.primaryKey())
      .addColumn("kind", "text", (column) => column.notNull())
      .addColumn("id", "text", (column) => column.notNull()),
    db.schema
      .createTable("state")
      .addColumn("identity", "text", (column) => column.notNull())
      .addColumn("position", "integer", (column) => column.notNull())
      .addColumn("listed_from", "integer", (column) => column.notNull())
      .addColumn("edition", "text"),
    db.insertInto("state").values({ identity: sql`hex(randomblob(8))`, position: sql`0`, listed_from: sql`0` }),
  ],
];
