import neo4j from "neo4j-driver";

/** Starts the name of each property that is Assay's own. */
export const OWN = "_assay_";

/** A driver's value as plain JSON, at any depth. A number that JSON cannot hold exactly becomes text. */
export function plain(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object" || value === null) return value ?? null;
  if (Array.isArray(value)) return value.map(plain);
  // Before the driver's guards, which a map passes if it has a key of the right name.
  if (Object.getPrototypeOf(value) === Object.prototype) return plainMap(value);
  if (neo4j.isInt(value)) return value.inSafeRange() ? value.toNumber() : value.toString();
  if (neo4j.isNode(value)) return plainMap(value.properties);
  if (neo4j.isRelationship(value)) return { ...plainMap(value.properties), type: value.type };
  if (neo4j.isPath(value))
    return [value.start, ...value.segments.flatMap(({ relationship, end }) => [relationship, end])].map(plain);
  if (neo4j.isPoint(value)) return plainMap(value);
  if (neo4j.isVector(value)) return plain(value.asTypedArray());
  if (ArrayBuffer.isView(value)) return Object.values(value).map(Number);
  // Dates, times and durations, as ISO text.
  return String(value);
}

const plainMap = (map: object): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(map).flatMap(([key, value]) =>
      key.startsWith(OWN) || value === undefined ? [] : [[key, plain(value)]],
    ),
  );
