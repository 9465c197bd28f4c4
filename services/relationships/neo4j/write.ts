import { randomUUID } from "node:crypto";
import type { Node, Transaction } from "neo4j-driver";
import { batches } from "../../batches.js";
import { distinct, looseLink } from "../changes.js";
import type { Changes, Entity, Link } from "../contract.js";
import { AT, ENTITY, entityOf, GROUP, KEY, type Layout, storedProperties, WITH_IDS } from "./layout.js";

const ROWS_AT_ONCE = 5000;

/** The version comes first: its node's lock makes the writers of one space take turns. */
export async function write(transaction: Transaction, layout: Layout, changes: Changes): Promise<void> {
  const { remove, unlink } = changes;
  const { entities, links } = distinct(changes);
  const version = { space: layout.space, version: randomUUID() };
  await transaction.run("MERGE (n:AssaySpace {name: $space}) SET n.version = $version", version);
  if (remove && "ids" in remove) await transaction.run(`${WITH_IDS} DETACH DELETE n`, layout.ids(remove.ids));
  else if (remove)
    await transaction.run(`${layout.ofKind(remove.kind)} DETACH DELETE n`, { group: layout.own(remove.kind) });
  if (unlink)
    await transaction.run(
      `${WITH_IDS} MATCH (n)-[r:${layout.type(unlink.type)}]->() DELETE r`,
      layout.ids(unlink.from),
    );
  for (const [kind, chunk] of batchesByName(entities, ({ kind }) => kind)) await put(transaction, layout, kind, chunk);
  for (const [type, chunk] of batchesByName(links, ({ type }) => type)) await link(transaction, layout, type, chunk);
}

/** A label or a type cannot be a parameter, so each has statements of its own. */
function* batchesByName<T>(items: T[], nameOf: (item: T) => string): Generator<[string, T[]]> {
  for (const name of new Set(items.map(nameOf))) {
    const named = items.filter((item) => nameOf(item) === name);
    for (const chunk of batches(named, ROWS_AT_ONCE)) yield [name, chunk];
  }
}

/** Gives a key to those of these nodes that another program made, so that the statements which follow find them. */
async function adopt(transaction: Transaction, layout: Layout, ids: string[]): Promise<void> {
  const rows = layout.ids(ids).elements.map((element) => ({ element, key: layout.own(element) }));
  if (rows.length === 0) return;
  const text = `UNWIND $rows AS row MATCH (n) WHERE elementId(n) = row.element AND n.${KEY} IS NULL AND NOT n:AssaySpace
    SET n:${ENTITY}, n.${KEY} = row.key`;
  await transaction.run(text, { rows });
}

async function put(transaction: Transaction, layout: Layout, kind: string, entities: Entity[]): Promise<void> {
  const ids = entities.map(({ id }) => id);
  await adopt(transaction, layout, ids);
  const { records } = await transaction.run<{ n: Node }>(`${WITH_IDS} RETURN n`, layout.ids(ids));
  const known = records.map((record) => ({ ...entityOf(record.get("n")), stored: record.get("n").properties }));
  const changed = known.filter((entity) => entity.kind && entity.kind !== kind);
  for (const [old, chunk] of batchesByName(changed, (entity) => entity.kind))
    await transaction.run(`${WITH_IDS} REMOVE n:${layout.label(old)}`, layout.ids(chunk.map(({ id }) => id)));
  const before = new Map(known.map(({ id, stored }) => [id, stored]));
  const rows = entities.map(({ id, name, at, properties }) => ({
    ...storedProperties(properties, before.get(id)),
    ...{ name, [KEY]: layout.own(id), [GROUP]: layout.own(kind), [AT]: at ?? null },
  }));
  const text = `UNWIND $rows AS row MERGE (n:${ENTITY} {${KEY}: row.${KEY}}) SET n = row, n:${layout.label(kind)}`;
  await transaction.run(text, { rows });
}

async function link(transaction: Transaction, layout: Layout, type: string, links: Link[]): Promise<void> {
  await adopt(
    transaction,
    layout,
    links.flatMap(({ from, to }) => [from, to]),
  );
  const rows = links.map(({ from, to, properties = {} }) => ({
    from: layout.own(from),
    to: layout.own(to),
    properties: storedProperties(properties),
  }));
  const text = `UNWIND $rows AS row MATCH (a:${ENTITY} {${KEY}: row.from}) MATCH (b:${ENTITY} {${KEY}: row.to})
    MERGE (a)-[r:${layout.type(type)}]->(b) SET r = row.properties RETURN count(DISTINCT [a, b]) AS linked`;
  const { records } = await transaction.run(text, { rows });
  if (Number(records[0]?.get("linked")) !== links.length) throw looseLink();
}
