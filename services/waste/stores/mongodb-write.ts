import type { AnyBulkWriteOperation, ClientSession, Db } from "mongodb";
import { type Kind, REFERENCES } from "../../../state/waste.js";
import { fieldsOf, keyOf } from "../record.js";
import type { Change } from "../store.js";
import { codeOf } from "./mongodb-connection.js";
import { conflict, difference, type Fields, planWrites, readRecord, type Write } from "./remote.js";

const DUPLICATE_KEY = 11000;
const INDEXED = [...Object.keys(REFERENCES), "date", "detected_at"];

/** By default a standalone server replies before it saves, and a crash then loses what was reported as written. */
export const SAVED = { writeConcern: { journal: true } };

interface Target {
  name: string;
  db: Db;
  session?: ClientSession;
}

/** Called before a write and not on opening, so that a user who may only read can ask questions. */
export async function createIndexes(db: Db, kind: Kind): Promise<void> {
  const others = fieldsOf(kind).filter((field) => INDEXED.includes(field));
  await db
    .collection(kind)
    .createIndexes([{ key: { id: 1 }, unique: true }, ...others.map((field) => ({ key: { [field]: 1 } }))]);
}

/**
 * Writes in order and stops at the first fault. A write takes effect only on the document as it was read, and touches
 * only the fields that differ, so what other programs keep there stays.
 */
export async function writeChanges(changes: Change[], { name, db, session }: Target): Promise<void> {
  const stored = new Map<string, Fields>();
  const writes = await planWrites(changes, async (kind, ids) => {
    const documents = await db
      .collection(kind)
      .find({ id: { $in: ids } }, { session })
      .toArray();
    for (const document of documents) stored.set(keyOf({ kind, id: document.id }), document);
    return documents.map((document) => readRecord(kind, document, name));
  });

  function operationOf({ kind, id, from, to }: Write): AnyBulkWriteOperation {
    const document = stored.get(keyOf({ kind, id }));
    const filter = Object.fromEntries(fieldsOf(kind).map((field) => [field, { $eq: document?.[field] ?? null }]));
    const changed = from && to ? difference(from, to) : { ...to };
    stored.set(keyOf({ kind, id }), from ? { ...document, ...changed } : changed);
    if (!from) return { insertOne: { document: changed } };
    if (!to) return { deleteOne: { filter } };
    const having = (removed: boolean) =>
      Object.fromEntries(Object.entries(changed).filter(([, value]) => (value === null) === removed));
    return { updateOne: { filter, update: { $set: having(false), $unset: having(true) } } };
  }

  // A write that matches nothing is no error to the server. Outside a transaction it must stop those after it.
  const together = (first: Write, next: Write) => first.kind === next.kind && (session || !(first.from || next.from));
  const runs: [Write, ...Write[]][] = [];
  for (const write of writes) {
    const last = runs.at(-1);
    if (last && together(last[0], write)) last.push(write);
    else runs.push([write]);
  }

  for (const run of runs) {
    const [first] = run;
    // The journal is written in order, so saving the last run saves them all. A transaction is saved by its commit.
    const saved = !session && run === runs.at(-1) ? SAVED : {};
    const { insertedCount, matchedCount, deletedCount } = await db
      .collection(first.kind)
      .bulkWrite(run.map(operationOf), { session, ordered: true, ...saved })
      .catch((error) => {
        throw codeOf(error) === DUPLICATE_KEY ? conflict(run[error.writeErrors?.[0]?.index] ?? first) : error;
      });
    if (insertedCount + matchedCount + deletedCount < run.length) throw conflict(first);
  }
}
