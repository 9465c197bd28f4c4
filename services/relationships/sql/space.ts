import type { Compilable } from "kysely";
import type { Space } from "../contract.js";
import { soughtWords } from "../names.js";
import { walkFrom } from "../walk.js";
import type { Database } from "./schema.js";
import { statementsOf } from "./statements.js";

interface Access {
  open(): Promise<Database>;
  existing(): Promise<Database | undefined>;
}

export function sqlSpace({ open, existing }: Access, space: string): Space {
  async function read<Row>(query: (database: Database) => Compilable<Row>): Promise<Row[]> {
    const database = await existing();
    return database ? database.read(query(database)) : [];
  }

  return {
    async write(changes) {
      const database = await (changes.entities?.length || changes.links?.length ? open() : existing());
      if (!database) return;
      await database.write(statementsOf(database, space, changes));
      const { remove } = changes;
      if (remove && ("kind" in remove || remove.ids.length > 0)) database.scrub?.();
    },

    async find({ kind, ids, words = [], from, to, limit }) {
      const sought = soughtWords(words);
      if (!sought) return [];
      const rows = await read(({ db, among }) => {
        const all = db.selectFrom("entities").where("space", "=", space);
        // The cast keeps SQLite from reading a whole kind in the order of time, to find a few ids.
        let query = ids
          ? all.where(among("id", ids)).where(({ eb, cast }) => eb(cast("kind", "text"), "=", kind))
          : all.where("kind", "=", kind);
        for (const word of sought) query = query.where("words", "like", `%${word}%`);
        if (from !== undefined) query = query.where("at", ">=", from);
        if (to !== undefined) query = query.where("at", "<", to);
        if (limit !== undefined) query = query.limit(limit);
        const ordered = (rows: typeof all) =>
          rows
            .orderBy("at", (order) => order.desc().nullsLast())
            .orderBy("name")
            .orderBy("id");
        // Asked for ids alone, SQLite searches the words in the index, which is several times faster.
        if (sought.length > 0) query = all.where("id", "in", ordered(query).select("id"));
        return ordered(query).select("body");
      });
      return rows.map(({ body }) => JSON.parse(body));
    },

    async count(kind) {
      const [row] = await read(({ db }) =>
        db
          .selectFrom("entities")
          .select(db.fn.countAll<number>().as("count"))
          .where("space", "=", space)
          .where("kind", "=", kind),
      );
      return row?.count ?? 0;
    },

    async links(type) {
      const rows = await read(({ db }) =>
        db
          .selectFrom("links")
          .select(["source", "target", "properties"])
          .where("space", "=", space)
          .where("type", "=", type),
      );
      return rows.map(({ source, target, properties }) => ({
        from: source,
        type,
        to: target,
        ...(properties && { properties: JSON.parse(properties) }),
      }));
    },

    walk(start, walk) {
      const near = walk.direction === "out" ? "links.source" : "links.target";
      const far = walk.direction === "out" ? "links.target" : "links.source";
      return walkFrom(start, walk, async (ids) => {
        // SQLite takes the tables of a cross join in the order given.
        const rows = await read(({ db, among }) =>
          db
            .selectFrom("links")
            .crossJoin("entities")
            .select([`${near} as via`, "body"])
            .where("links.space", "=", space)
            .where("type", "=", walk.type)
            .where(among(near, ids))
            .where("entities.space", "=", space)
            .whereRef("entities.id", "=", far),
        );
        return rows.map(({ via, body }) => ({ via, entity: JSON.parse(body) }));
      });
    },

    async version() {
      const [row] = await read(({ db }) => db.selectFrom("spaces").select("version").where("name", "=", space));
      return row?.version ?? "";
    },
  };
}
