import { z } from "zod";
import type { Link } from "../../../state/catalogue.js";
import type { StoredColumn } from "../../query/sql/dialect.js";
import { postgresName } from "../../query/sql/postgres.js";
import { snakeCase } from "../../text/words.js";
import { uniqueName } from "../catalogue/names.js";
import type { Client } from "./client.js";
import { type Reading, readingOf } from "./column-types.js";

export interface Column extends StoredColumn, Reading {
  header: string;
  comment?: string;
  /** An enum's values. */
  labels?: string[];
}

export interface Table {
  name: string;
  id: number;
  relation: string;
  comment?: string;
  /** By their names in the catalogue, as are all columns below. */
  columns: Map<string, Column>;
  key: string[];
  uniques: string[][];
  links: Link[];
}

/** Assay's own schemas and job queues hold every user's threads, so they are left out whoever may read them. */
const RELATIONS = `
WITH RECURSIVE bases AS (
  SELECT oid, oid AS base FROM pg_type WHERE typtype <> 'd'
  UNION ALL SELECT t.oid, b.base FROM pg_type t JOIN bases b ON t.typbasetype = b.oid WHERE t.typtype = 'd'
), offered AS (
  SELECT c.*, n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND c.relispopulated
    AND n.nspname !~ '^(pg_|_timescaledb_|(information_schema|assay|assay_queue|pgboss)$)'
    AND (SELECT count(*) FROM pg_class q
         WHERE q.relnamespace = n.oid AND q.relname IN ('job', 'version', 'schedule', 'subscription')) < 4
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
    AND has_schema_privilege(n.oid, 'USAGE')
), attributes AS (
  SELECT a.attrelid, json_agg(json_build_object(
    'number', a.attnum, 'name', a.attname, 'type', t.typname, 'isArray', t.typcategory = 'A',
    'comment', col_description(a.attrelid, a.attnum),
    'labels', (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid)
  ) ORDER BY a.attnum) AS columns
  FROM offered c JOIN pg_attribute a ON a.attrelid = c.oid JOIN bases b ON b.oid = a.atttypid JOIN pg_type t ON t.oid = b.base
  WHERE a.attnum > 0 AND NOT a.attisdropped AND has_column_privilege(a.attrelid, a.attnum, 'SELECT')
  GROUP BY a.attrelid
)
SELECT json_strip_nulls(json_build_object(
  'id', c.oid::bigint, 'schema', c.nspname, 'name', c.relname, 'comment', obj_description(c.oid, 'pg_class'),
  'isParent', c.relkind = 'r' AND c.relhassubclass, 'columns', a.columns,
  'constraints', (
    SELECT json_agg(json_build_object('kind', contype, 'columns', conkey, 'table', confrelid::bigint, 'targets', confkey)
      ORDER BY conkey, conname)
    FROM pg_constraint WHERE conrelid = c.oid AND contype IN ('p', 'u', 'f'))))
FROM offered c JOIN attributes a ON a.attrelid = c.oid
ORDER BY c.nspname <> 'public', c.nspname, c.relname`;

/** The first that the server has of those that know the cases of all letters. */
const COLLATION = `
SELECT collname FROM pg_collation,
  array_position(ARRAY['pg_c_utf8', 'C.utf8', 'C.UTF-8', 'en_US.utf8', 'und-x-icu', 'default'], collname::text) AS place
WHERE place IS NOT NULL AND collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding()))
  AND (collname = 'default' OR getdatabaseencoding() = 'UTF8')
ORDER BY place LIMIT 1`;

const Named = z.object({ name: z.string(), comment: z.string().optional() });
const Numbers = z.array(z.number()).default([]);
const Relation = Named.extend({
  id: z.number(),
  schema: z.string(),
  isParent: z.boolean(),
  columns: z.array(
    Named.extend({
      number: z.number(),
      type: z.string(),
      isArray: z.boolean(),
      labels: z.array(z.string()).optional(),
    }),
  ),
  constraints: z
    .array(z.object({ kind: z.string(), columns: Numbers, table: z.number(), targets: Numbers }))
    .default([]),
});
type Relation = z.infer<typeof Relation>;

export const readCollation = async (client: Client): Promise<string> => String((await client.rows(COLLATION))[0]?.[0]);

/** The tables and views that the role may read, in `schemas` or in all. */
export async function readTables(client: Client, schemas: string[]): Promise<Table[]> {
  const relations = (await client.rows(RELATIONS))
    .map(([cell]) => Relation.parse(cell))
    .filter(({ schema }) => schemas.length === 0 || schemas.includes(schema));
  const taken = new Set<string>();
  const schemasOf = new Map<string, Set<string>>();
  for (const { schema, name } of relations) {
    const key = snakeCase(name);
    schemasOf.set(key, (schemasOf.get(key) ?? new Set<string>()).add(schema));
  }
  const named = relations.map((relation) => {
    const own = snakeCase(relation.name) || "data";
    const isShared = [...(schemasOf.get(own) ?? [])].some((schema) => schema !== relation.schema);
    const name = isShared && relation.schema !== "public" ? snakeCase(`${relation.schema} ${own}`) : own;
    return { relation, name: uniqueName(name, taken), ...columnsOf(relation) };
  });
  const byId = new Map(named.map((table) => [table.relation.id, table]));
  return named.flatMap(({ relation, name, columns, namesOf }): Table[] => {
    // The keys of a table that others inherit from do not hold over their rows.
    const keys = (kinds: string) =>
      relation.constraints.flatMap(({ kind, columns }) => {
        const names = kinds.includes(kind) && !relation.isParent && namesOf(columns);
        return names ? [names] : [];
      });
    const links = relation.constraints.flatMap((constraint): Link[] => {
      const to = byId.get(constraint.table);
      const [columns, targets] = [namesOf(constraint.columns), to?.namesOf(constraint.targets)];
      return to && columns && targets ? [{ columns, table: to.name, targets }] : [];
    });
    const table = {
      name,
      id: relation.id,
      relation: [relation.schema, relation.name].map(postgresName).join("."),
      comment: relation.comment,
      columns,
      key: keys("p")[0] ?? [],
      uniques: keys("pu"),
      links: [...new Map(links.map((link) => [JSON.stringify(link), link])).values()],
    };
    return columns.size > 0 ? [table] : [];
  });
}

function columnsOf(relation: Relation) {
  const taken = new Set<string>();
  const names = new Map<number, string>();
  const columns = new Map<string, Column>();
  for (const { number, name: header, type, isArray, comment, labels } of relation.columns) {
    const reading = readingOf(type, isArray);
    if (!reading) continue;
    const name = uniqueName(snakeCase(header) || `column_${number}`, taken);
    names.set(number, name);
    columns.set(name, { ...reading, name: postgresName(header), header, comment, labels });
  }
  /** Undefined unless all of them can be read. */
  const namesOf = (numbers: number[]) => {
    const found = numbers.flatMap((number) => names.get(number) ?? []);
    return found.length === numbers.length ? found : undefined;
  };
  return { columns, namesOf };
}
