import type { Node, Transaction } from "neo4j-driver";
import { distinct } from "../changes.js";
import type { Space } from "../contract.js";
import { soughtWords, spacedWords } from "../names.js";
import { walkFrom } from "../walk.js";
import type { Connection } from "./connection.js";
import { AT, entityOf, idFrom, idOf, KEY, layoutOf, propertiesOf, WITH_IDS } from "./layout.js";
import { write } from "./write.js";

/** A whole import is one transaction, so a write is given this much more time for each entity and link. */
const WRITE_MS_EACH = 5;
/** Another program's edit leaves no mark unless it changes a count, so the team's version also changes this often. */
const STALE_MS = 300_000;

/** Cypher cannot drop accents, so this only narrows: it passes every name that is not ASCII. */
const MAY_HAVE_WORDS = `(all(word IN $words WHERE toLower(toStringOrNull(n.name)) CONTAINS word)
  OR NOT toStringOrNull(n.name) =~ '\\\\p{ASCII}*')`;

export interface Graph extends Pick<Connection, "transaction" | "timeoutMs"> {
  prepare(): Promise<unknown>;
  openedAt: number;
}

export function neo4jSpace({ transaction, timeoutMs, prepare, openedAt }: Graph, space: string): Space {
  const layout = layoutOf(space);
  const reading = <T>(work: (transaction: Transaction) => Promise<T>) => transaction({ mode: "READ" }, work);
  const read = (text: string, params: object) => reading(async (begun) => (await begun.run(text, params)).records);

  return {
    async write(changes) {
      await prepare();
      const size = (changes.entities?.length ?? 0) + (changes.links?.length ?? 0);
      const options = { mode: "WRITE", timeoutMs: timeoutMs + size * WRITE_MS_EACH } as const;
      await transaction(options, (begun) => write(begun, layout, changes));
    },

    async find({ kind, ids, words = [], from, to, limit }) {
      const sought = soughtWords(words);
      if (!sought) return [];
      const text = [
        ids ? `${WITH_IDS} WITH n WHERE n:${layout.label(kind)}` : layout.ofKind(kind),
        sought.length > 0 && `AND ${MAY_HAVE_WORDS}`,
        from !== undefined && `AND n.${AT} >= $from`,
        to !== undefined && `AND n.${AT} < $to`,
        `RETURN n ORDER BY n.${AT} IS NULL, n.${AT} DESC, n.name, ${idOf("n")}`,
        limit !== undefined && sought.length === 0 && "LIMIT toInteger($limit)",
      ];
      const params = { ...layout.ids(ids ?? []), group: layout.own(kind), from, to, limit };
      const records = await read(text.filter(Boolean).join(" "), {
        ...params,
        words: sought.map((word) => word.trim()),
      });
      return records
        .map((record) => entityOf(record.get("n")))
        .filter(({ name }) => sought.every((word) => spacedWords(name).includes(word)))
        .slice(0, limit);
    },

    async count(kind) {
      const [record] = await read(`${layout.ofKind(kind)} RETURN count(n) AS count`, { group: layout.own(kind) });
      return Number(record?.get("count"));
    },

    async links(type) {
      const within = layout.isTeam ? "" : `WHERE n.${KEY} STARTS WITH $prefix`;
      const text = `MATCH (n)-[r:${layout.type(type)}]->(m) ${within}
        RETURN ${idOf("n")} AS source, ${idOf("m")} AS target, properties(r) AS properties`;
      const links = (await read(text, { prefix: `[${JSON.stringify(space)},` })).map((record) => {
        const properties = propertiesOf(record.get("properties"));
        const [from, to] = [idFrom(record.get("source")), idFrom(record.get("target"))];
        return { from, type, to, ...(Object.keys(properties).length > 0 && { properties }) };
      });
      return distinct({ links }).links;
    },

    walk(start, walk) {
      const link = `-[:${layout.type(walk.type)}]-`;
      const text = `${WITH_IDS} MATCH (n)${walk.direction === "out" ? `${link}>` : `<${link}`}(m)
        RETURN ${idOf("n")} AS via, m`;
      return reading((begun) =>
        walkFrom(start, walk, async (ids) => {
          const { records } = await begun.run<{ via: string; m: Node }>(text, layout.ids(ids));
          return records.map((record) => ({ via: idFrom(record.get("via")), entity: entityOf(record.get("m")) }));
        }),
      );
    },

    async version() {
      const counts = layout.isTeam ? ", COUNT { (:Person) }, COUNT { ()-[:REPORTS_TO]->() }" : "";
      const [record] = await read(`OPTIONAL MATCH (n:AssaySpace {name: $space}) RETURN n.version${counts}`, { space });
      const age = layout.isTeam ? Math.floor((performance.now() - openedAt) / STALE_MS) : 0;
      return [...(record?.values() ?? []), age].join(" ");
    },
  };
}
