import { appendFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { quoteName, quoteText } from "../../../../services/query/quote.js";
import type { Waste } from "../../../../services/waste/contract.js";
import type { Listing } from "../../../../services/waste/store.js";
import { faultOf } from "../../../../state/errors.js";
import type { Scan, SourceContext, TableDescription } from "../../../../state/source.js";
import { Kind } from "../../../../state/waste.js";
import { deriveContaminants, deriveProducers, deriveShipments, deriveWasteTypes } from "./derive.js";
import { patchTable, replaceTable } from "./statements.js";
import { COLUMNS, describeTable } from "./tables.js";

type Store = Waste["store"];
type Changed = { kind: Kind; id: string }[];

const IDS_AT_ONCE = 200;
/** A load of fewer records is over before progress is worth showing. */
const MANY_RECORDS = 20_000;
const NO_PRODUCER = "Shipments that name no producer have no contract, so they could not be checked against one.";
/** The tables that hold columns derived from a kind's records. */
const DEPENDANTS: Partial<Record<Kind, Kind[]>> = {
  contracts: ["shipments", "waste_producers"],
  shipment_compositions: ["shipments"],
  shipment_loads: ["shipments"],
  shipments: ["contaminants"],
};

/** A store's records as typed DuckDB tables. Each update is one transaction, so no query sees half of it. */
export class Mirror {
  private readonly schema = `waste_${crypto.randomUUID().replaceAll("-", "")}`;
  private readonly tables = new Map<Kind, TableDescription>();
  private readonly partial = new Set<Kind>();
  /** Names the first record of a kind that was passed over. */
  private readonly faults = new Map<Kind, string>();
  private held?: { store: Store; position: string };
  private running: Promise<unknown> = Promise.resolve();

  constructor(private readonly context: SourceContext) {}

  /** Brings the tables up to `position` at least, which must have been read before this call. */
  update(store: Store, position: string): Promise<TableDescription[]> {
    const done = this.running.then(async () => {
      const { held } = this;
      const changed = held?.store === store && this.partial.size === 0 && (await store.changedSince(held.position));
      this.held = undefined;
      // A faulty record fails a read by id, while a scan passes over it.
      const loadIfFaulty = (error: unknown) =>
        faultOf(error).code === "storage" ? this.load(store) : Promise.reject(error);
      const stale = changed ? await this.patch(store, changed).catch(loadIfFaulty) : await this.load(store);
      for (const kind of new Set(stale)) this.tables.set(kind, await this.describe(kind, store));
      this.held = { store, position };
      return [...this.tables.values()];
    });
    this.running = done.catch(() => undefined);
    return done;
  }

  scan(kind: Kind): Scan {
    const cells = (this.tables.get(kind)?.columns ?? []).map(({ name, type }) =>
      type === "date" ? `${quoteName(name)}::DATE AS ${quoteName(name)}` : quoteName(name),
    );
    return { relation: `(SELECT ${cells} FROM ${this.schema}.${kind})`, complete: !this.partial.has(kind) };
  }

  private async load(store: Store): Promise<Kind[]> {
    const { schema, partial, faults, context } = this;
    let count = 0;
    const report = (stage: string, done?: boolean) =>
      count >= MANY_RECORDS && context.progress({ type: "load", source: store.name, stage, done });
    async function* batches(kind: Kind) {
      for await (const batch of store.scan(kind)) {
        const isFirstToShow = count < MANY_RECORDS;
        count += batch.records.length;
        if (isFirstToShow) report("reading records");
        partial[batch.complete ? "delete" : "add"](kind);
        if (batch.fault) faults.set(kind, batch.fault);
        yield batch;
      }
    }
    partial.clear();
    faults.clear();
    try {
      await this.write(Kind.options, batches, (kind, file) => replaceTable(schema, kind, file), [
        deriveShipments(schema, "true"),
      ]);
    } finally {
      report("loaded", true);
    }
    return Kind.options;
  }

  private async patch(store: Store, changed: Changed): Promise<Kind[]> {
    const { schema } = this;
    const idsOf = (kind: Kind) => [...new Set(changed.filter((each) => each.kind === kind).map(({ id }) => id))];
    const kinds = Kind.options.filter((kind) => idsOf(kind).length > 0);
    async function* batches(kind: Kind) {
      for (const ids = idsOf(kind); ids.length > 0; ) {
        yield await store.list(kind, [{ field: "id", test: "in", values: ids.splice(0, IDS_AT_ONCE) }], IDS_AT_ONCE);
      }
    }
    // A composition or load counts for the shipment that it belonged to, and for the one that it now belongs to.
    const owners = kinds
      .filter((kind) => kind === "shipment_compositions" || kind === "shipment_loads")
      .map((kind) => `SELECT shipment_id FROM ${schema}.${kind} WHERE id IN (${idsOf(kind).map(quoteText)})`);
    const earlier = owners.length > 0 ? (await this.context.engine.run(owners.join(" UNION "))).rows : [];
    const named = [...idsOf("shipments"), ...earlier.map(([id]) => String(id))].map(quoteText);
    const affected = [`SELECT unnest([${named}]::VARCHAR[])`, ...owners].join(" UNION ");
    const scope = kinds.includes("contracts") ? "true" : `id IN (${affected})`;
    const stale = kinds.flatMap((kind) => [kind, ...(DEPENDANTS[kind] ?? [])]);
    const derived = stale.includes("shipments") ? [deriveShipments(schema, scope)] : [];
    await this.write(kinds, batches, (kind, file) => patchTable(schema, kind, file, idsOf(kind)), derived);
    return stale;
  }

  /** Records pass through a file, which DuckDB reads several times faster than it takes them cell by cell. */
  private async write(
    kinds: Kind[],
    batches: (kind: Kind) => AsyncIterable<Listing>,
    statementsFor: (kind: Kind, file: string) => string[],
    derived: string[],
  ): Promise<void> {
    const { engine } = this.context;
    const folder = await engine.scratch();
    const fileOf = (kind: Kind) => join(folder, `${this.schema}_${kind}.jsonl`);
    try {
      for (const kind of kinds) {
        await writeFile(fileOf(kind), "");
        for await (const { records } of batches(kind)) await appendFile(fileOf(kind), records.map(lineOf).join(""));
      }
      const statements = [
        `CREATE SCHEMA IF NOT EXISTS ${this.schema}`,
        ...kinds.flatMap((kind) => statementsFor(kind, fileOf(kind))),
        ...derived,
        ...(kinds.includes("shipments") ? [deriveWasteTypes(this.schema)] : []),
        deriveContaminants(this.schema),
        deriveProducers(this.schema),
      ];
      await engine.run(["BEGIN", ...statements, "COMMIT"].join(";\n"));
    } finally {
      await Promise.all(kinds.map((kind) => rm(fileOf(kind), { force: true })));
    }
  }

  private async describe(kind: Kind, store: Store): Promise<TableDescription> {
    const times = COLUMNS[kind].filter(({ type }) => type === "timestamp").map(({ name }) => name);
    const tests = times.map((name) => `bool_or(${quoteName(name)} != date_trunc('day', ${quoteName(name)}))`);
    const unowned = `bool_or(${kind === "shipments" ? "producer_id IS NULL" : "false"})`;
    const scanned = `(SELECT count(*) > 0 FROM ${this.schema}.shipment_loads)`;
    const { rows } = await this.context.engine.run(
      `SELECT ${[...tests, scanned, unowned]} FROM ${this.schema}.${kind}`,
    );
    const timed = times.filter((_, index) => rows[0]?.[index]);
    // Flags that rest on records that were held back may be wrong.
    const lacking = [...this.partial].filter((other) => DEPENDANTS[other]?.includes(kind));
    const warnings = lacking.map((other) => `Not all ${other} could be read, so what rests on them may be off.`);
    if (rows[0]?.at(-1)) warnings.push(NO_PRODUCER);
    const table = describeTable(kind, timed, Boolean(rows[0]?.at(-2)));
    const isDerived = (index: number) => COLUMNS[kind][index]?.derived;
    const fault = this.faults.get(kind);
    const columns = table.columns.map((column, index) => {
      const own = [...(fault ? [fault] : []), ...(isDerived(index) ? warnings : [])];
      return fault || isDerived(index) ? { ...column, warnings: own } : column;
    });
    return { ...table, columns, source: store.name, version: crypto.randomUUID() };
  }
}

/** DuckDB refuses half of a surrogate pair, which passing through UTF-8 replaces. */
function lineOf(record: unknown): string {
  const line = JSON.stringify(record);
  const mend = (_: string, value: unknown) => (typeof value === "string" ? Buffer.from(value).toString() : value);
  return `${line.includes("\\ud") ? JSON.stringify(record, mend) : line}\n`;
}
