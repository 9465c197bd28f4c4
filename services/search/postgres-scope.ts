import { SCHEMA, storable } from "../stores/postgres.js";
import type { Scope } from "./store.js";

export const ENTRIES = `${SCHEMA}.search_entries`;

/** Takes `valuesOf` as its first four parameters. */
export const WITHIN = `space = $1 AND ($2::text[] IS NULL OR "group" = ANY ($2))
  AND ($3::float8 IS NULL OR at >= $3) AND ($4::float8 IS NULL OR at < $4)`;

export const valuesOf = ({ space, groups, from, to }: Scope) => [space, groups?.map(storable), from, to];
