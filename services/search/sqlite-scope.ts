import type { Scope } from "./store.js";

export const WITHIN = `space = :space AND (:groups IS NULL OR "group" IN (SELECT value FROM json_each(:groups)))
  AND (:from IS NULL OR at >= :from) AND (:to IS NULL OR at < :to)`;

export const valuesOf = ({ space, groups, from, to }: Scope) => ({
  space,
  groups: groups ? JSON.stringify(groups) : null,
  from: from ?? null,
  to: to ?? null,
});
