import { setTimeout } from "node:timers/promises";
import type { ClientSession } from "mongodb";
import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import { Kind, type WasteRecord } from "../../../state/waste.js";
import type { Change, Condition, Listing, WasteStore } from "../store.js";
import { meets } from "./meets.js";
import { type Connection, connect, isClash } from "./mongodb-connection.js";
import { filterOf } from "./mongodb-filter.js";
import { followChangeStream, followCounters, type Tracker } from "./mongodb-position.js";
import { createIndexes, SAVED, writeChanges } from "./mongodb-write.js";
import { type Fields, inBatches, readListing } from "./remote.js";

const BATCH = 5000;
const PAUSE_MS = 20;
/** A server ends a transaction after a minute, or when it outgrows the cache. */
const LARGEST_TRANSACTION = 10_000;

/** One collection for each kind, named as the kind, with the record's fields at the top of each document. */
export async function openMongoStore(url: string, settings: Settings): Promise<WasteStore> {
  const connection = await connect(url, settings);
  const { client, db, call } = connection;
  try {
    const { setName } = await call(() => db.command({ hello: 1 }));
    return new MongoStore(connection, Boolean(setName));
  } catch (error) {
    await client.close();
    throw error;
  }
}

class MongoStore implements WasteStore {
  readonly name: string;
  private readonly tracker: Tracker;

  constructor(
    private readonly connection: Connection,
    private readonly replicated: boolean,
  ) {
    this.name = connection.name;
    this.tracker = (replicated ? followChangeStream : followCounters)(connection.db);
  }

  async list<K extends Kind>(kind: K, conditions: Condition[], limit = Number.POSITIVE_INFINITY): Promise<Listing<K>> {
    const wanted = meets(conditions);
    const records: WasteRecord<K>[] = [];
    const isById = conditions.some(({ field, test }) => field === "id" && test === "in");
    let last: Listing<K> = { records, complete: true };
    for await (last of this.read(kind, filterOf(conditions), Math.min(BATCH, limit + 1))) {
      if (isById && last.fault) throw new AssayError("storage", last.fault);
      records.push(...last.records.filter(wanted));
      if (records.length > limit) return { records: records.slice(0, limit), complete: false };
    }
    return { ...last, records };
  }

  scan<K extends Kind>(kind: K): AsyncIterable<Listing<K>> {
    return this.read(kind, {}, BATCH);
  }

  async apply(changes: Iterable<Change> | AsyncIterable<Change>): Promise<void> {
    const { db, call, name } = this.connection;
    for await (const group of inBatches(changes, LARGEST_TRANSACTION)) {
      for (const kind of new Set(group.map((change) => change.kind))) await call(() => createIndexes(db, kind));
      await this.atomically(async (session) => {
        for await (const batch of inBatches(group, BATCH)) await call(() => writeChanges(batch, { db, session, name }));
      });
    }
  }

  /** Those that refer to others go first, so that no reference dangles if it stops half way. */
  async clear(): Promise<void> {
    const { db, call } = this.connection;
    for (const collection of Kind.options.toReversed().map((kind) => db.collection(kind))) {
      const some = () => call(() => collection.find({}, { projection: { _id: 1 }, limit: BATCH }).toArray());
      for (let found = await some(); found.length > 0; found = await some())
        await call(() => collection.deleteMany({ _id: { $in: found.map(({ _id }) => _id) } }, SAVED));
    }
  }

  count(kind: Kind): Promise<number> {
    return this.connection.call(() => this.connection.db.collection(kind).countDocuments());
  }

  position(): Promise<string> {
    return this.connection.call((signal) => this.tracker.position(signal));
  }

  changedSince(position: string): ReturnType<WasteStore["changedSince"]> {
    return this.connection.call((signal) => this.tracker.changedSince(position, signal));
  }

  close(): Promise<void> {
    return this.connection.client.close();
  }

  /** The server makes each `_id` from its clock and a counter, so they give the order of creation. */
  private async *read<K extends Kind>(kind: K, filter: Fields, batchSize: number): AsyncGenerator<Listing<K>> {
    const { db, call } = this.connection;
    const cursor = db.collection(kind).find(filter, { sort: { _id: 1 }, batchSize });
    try {
      let fault: string | undefined;
      while (await call(() => cursor.hasNext())) {
        const listing = readListing(kind, cursor.readBufferedDocuments(), this.name);
        fault ??= listing.fault;
        yield fault ? { ...listing, complete: false, fault } : listing;
      }
    } finally {
      await call(() => cursor.close());
    }
  }

  /** A transaction that clashed with another has written nothing, so it starts again until the time limit. */
  private async atomically(work: (session?: ClientSession) => Promise<void>): Promise<void> {
    const { client, call, timeoutMs } = this.connection;
    if (!this.replicated) return work();
    const session = client.startSession();
    try {
      for (const deadline = Date.now() + timeoutMs; ; await setTimeout(PAUSE_MS)) {
        try {
          session.startTransaction({ readConcern: { level: "snapshot" } });
          await work(session);
          await call(() => session.commitTransaction());
          return;
        } catch (error) {
          if (!isClash(error) || Date.now() > deadline) throw error;
          if (session.inTransaction()) await call(() => session.abortTransaction());
        }
      }
    } finally {
      await call(() => session.endSession());
    }
  }
}
