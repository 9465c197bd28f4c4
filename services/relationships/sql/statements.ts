import { randomUUID } from "node:crypto";
import type { Compilable } from "kysely";
import { batches } from "../../batches.js";
import { distinct } from "../changes.js";
import type { Changes } from "../contract.js";
import { spacedWords } from "../names.js";
import type { Database } from "./schema.js";

const ROWS_AT_ONCE = 500;

/** The version comes first: its row's lock makes the writers of one space take turns. */
export function statementsOf({ db, among }: Database, space: string, changes: Changes): Compilable[] {
  const { remove, unlink } = changes;
  const { entities, links } = distinct(changes);
  const version = randomUUID();
  const statements: Compilable[] = [
    db
      .insertInto("spaces")
      .values({ name: space, version })
      .onConflict((conflict) => conflict.column("name").doUpdateSet({ version })),
  ];
  if (remove) {
    const all = db.deleteFrom("entities").where("space", "=", space);
    statements.push("ids" in remove ? all.where(among("id", remove.ids)) : all.where("kind", "=", remove.kind));
  }
  if (unlink) {
    const all = db.deleteFrom("links").where("space", "=", space);
    statements.push(all.where("type", "=", unlink.type).where(among("source", unlink.from)));
  }
  for (const chunk of batches(entities, ROWS_AT_ONCE)) {
    const rows = chunk.map(({ id, kind, name, at, properties }) => {
      const body = JSON.stringify({ id, kind, name, at, properties });
      return { space, id, kind, name, words: spacedWords(name), at: at ?? null, body };
    });
    statements.push(
      db
        .insertInto("entities")
        .values(rows)
        .onConflict((conflict) =>
          conflict.columns(["space", "id"]).doUpdateSet(({ ref }) => ({
            kind: ref("excluded.kind"),
            name: ref("excluded.name"),
            words: ref("excluded.words"),
            at: ref("excluded.at"),
            body: ref("excluded.body"),
          })),
        ),
    );
  }
  for (const chunk of batches(links, ROWS_AT_ONCE)) {
    const rows = chunk.map(({ from, type, to, properties = {} }) => {
      const stored = Object.keys(properties).length > 0 ? JSON.stringify(properties) : null;
      return { space, source: from, type, target: to, properties: stored };
    });
    statements.push(
      db
        .insertInto("links")
        .values(rows)
        .onConflict((conflict) =>
          conflict
            .columns(["space", "source", "type", "target"])
            .doUpdateSet(({ ref }) => ({ properties: ref("excluded.properties") })),
        ),
    );
  }
  return statements;
}
