import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Db } from "mongodb";
import { z } from "zod";
import { Kind } from "../../../state/waste.js";
import { codeOf } from "./mongodb-connection.js";
import { MOST_CHANGES } from "./remote.js";

const PAUSE_MS = 5;
const NO_COLLECTION = 26;
const HISTORY_LOST = 286;
const ENGINE_WRITES = ["insert calls", "modify calls", "update calls", "remove calls"];

type Changed = { kind: Kind; id: string }[] | undefined;

/** Both sorts rest on what the server records by itself, so they notice every program's writes. */
export interface Tracker {
  position(signal: AbortSignal): Promise<string>;
  changedSince(position: string, signal: AbortSignal): Promise<Changed>;
}

/** An event that names its record. A deletion does not, and a replacement may have given it another id. */
const NamedEvent = z.object({
  operationType: z.enum(["insert", "update"]),
  ns: z.object({ coll: Kind }),
  fullDocument: z.object({ id: z.string() }),
  updateDescription: z.object({ updatedFields: z.object({ id: z.never().optional() }).optional() }).optional(),
});

/** For a replica set. A position is a time in its log, and stays the same until a waste collection changes. */
export function followChangeStream(db: Db): Tracker {
  let known: { checked: bigint; position: bigint } | undefined;

  /** A change stream shows only what a majority holds, so this waits until that covers the latest write. */
  async function latestTime(signal: AbortSignal): Promise<bigint> {
    let { lastWrite } = await db.command({ hello: 1 });
    const latest: bigint = lastWrite.opTime.ts.toBigInt();
    while (lastWrite.majorityOpTime.ts.toBigInt() < latest) {
      await setTimeout(PAUSE_MS, undefined, { signal });
      ({ lastWrite } = await db.command({ hello: 1 }));
    }
    return latest;
  }

  async function changedAfter(time: bigint, most: number): Promise<Changed> {
    const { Timestamp } = await import("mongodb");
    const ours = [{ "ns.coll": { $in: Kind.options } }, { "to.coll": { $in: Kind.options } }];
    const stream = db.watch(
      [
        { $match: { $or: [...ours, { operationType: "dropDatabase" }] } },
        { $project: { operationType: 1, ns: 1, "fullDocument.id": 1, "updateDescription.updatedFields.id": 1 } },
      ],
      { startAtOperationTime: new Timestamp(time + 1n), fullDocument: "updateLookup", maxAwaitTimeMS: 1 },
    );
    const changed: Changed = [];
    try {
      for (let event = await stream.tryNext(); event; event = await stream.tryNext()) {
        const { data } = NamedEvent.safeParse(event);
        if (!data || changed.push({ kind: data.ns.coll, id: data.fullDocument.id }) > most) return undefined;
      }
      return [...new Map(changed.map((record) => [`${record.kind}/${record.id}`, record])).values()];
    } catch (error) {
      if (codeOf(error) === HISTORY_LOST) return undefined;
      throw error;
    } finally {
      await stream.close();
    }
  }

  return {
    async position(signal) {
      const last = known;
      const checked = await latestTime(signal);
      const quiet = last && (last.checked === checked || (await changedAfter(last.checked, 0)));
      const position = quiet ? last.position : checked;
      known = { checked, position };
      return String(position);
    },
    async changedSince(position, signal) {
      if (!/^\d{1,19}$/.test(position) || BigInt(position) > (await latestTime(signal))) return undefined;
      return changedAfter(BigInt(position), MOST_CHANGES);
    },
  };
}

/**
 * For a standalone server, which has no log: the counts of writes that it keeps for each collection. They start again
 * with the process and with the collection, so both are named too. They do not tell which records changed.
 */
export function followCounters(db: Db): Tracker {
  async function countsOf(kind: Kind): Promise<unknown[]> {
    const parts = await db
      .collection(kind)
      .aggregate([
        { $collStats: { latencyStats: {}, storageStats: {} } },
        { $project: { commands: "$latencyStats.writes.ops", engine: "$storageStats.wiredTiger.cursor" } },
      ])
      .toArray()
      .catch((error) => (codeOf(error) === NO_COLLECTION ? [] : Promise.reject(error)));
    // The count of commands misses $merge, and the engine's counts start again when it closes an idle file.
    return parts.map(({ commands, engine }) => [commands, ENGINE_WRITES.map((name) => engine?.[name])]);
  }

  async function position(): Promise<string> {
    const [{ topologyVersion }, collections, ...counts] = await Promise.all([
      db.command({ hello: 1 }),
      db.listCollections({ name: { $in: Kind.options } }, { nameOnly: false }).toArray(),
      ...Kind.options.map(countsOf),
    ]);
    const identities = collections.map(({ info }) => String(info?.uuid)).sort();
    const state = JSON.stringify([topologyVersion?.processId, identities, counts]);
    return createHash("sha256").update(state).digest("hex");
  }

  return { position, changedSince: async (earlier) => (earlier === (await position()) ? [] : undefined) };
}
