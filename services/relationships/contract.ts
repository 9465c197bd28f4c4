export type Properties = Record<string, string | number | boolean | string[]>;

/** `Person`, `Episode` and the like: a word that starts with a capital. In the `TEAM` space it is the Neo4j label. */
export type Kind = string;

export interface Entity {
  /** Unique within its space. */
  id: string;
  kind: Kind;
  name: string;
  /** When it happened, in milliseconds since 1970. */
  at?: number;
  properties: Properties;
}

export interface Link {
  from: string;
  /** Such as `REPORTS_TO`. */
  type: string;
  to: string;
  properties?: Properties;
}

/** Made in this order, whole or not at all. */
export interface Changes {
  /** Each goes with its links. */
  remove?: { ids: string[] } | { kind: Kind };
  /** Removes the links of this type that lead from these entities. */
  unlink?: { type: string; from: string[] };
  /** One whose id exists is replaced, and keeps its links. */
  entities?: Entity[];
  /** Both ends must exist. The same link twice is one link. */
  links?: Link[];
}

export interface Criteria {
  kind: Kind;
  ids?: string[];
  /** Each must be a word of the name, apart from case, accents and punctuation. */
  words?: string[];
  /** Bounds on `at`. `to` is excluded. */
  from?: number;
  to?: number;
  limit?: number;
}

export interface Walk {
  type: string;
  /** `out` follows links, and `in` goes against them. */
  direction: "in" | "out";
  /** Left out, any. */
  depth?: number;
  limit?: number;
}

export interface Reached {
  entity: Entity;
  /** The fewest links from the start. */
  depth: number;
  /** The id of the entity before it on such a way. */
  via: string;
}

/** The entities of one owner. Nothing links one space to another. */
export interface Space {
  write(changes: Changes): Promise<void>;
  /** The latest `at` first, then by name. */
  find(criteria: Criteria): Promise<Entity[]>;
  count(kind: Kind): Promise<number>;
  /** Every link of a type. */
  links(type: string): Promise<Link[]>;
  /** Each entity once, the nearest first, and never the start. `cycle` is true if a way leads back to the start. */
  walk(start: string, walk: Walk): Promise<{ reached: Reached[]; cycle: boolean; complete: boolean }>;
  /** Cheap. Differs after a write to the space, by any process. */
  version(): Promise<string>;
}

/** The space that all users share, which holds the people. */
export const TEAM = "team";

/** Making it does no I/O. One that cannot be reached throws `unavailable`. */
export interface RelationshipStore {
  /** As shown to users, with no password. */
  readonly name: string;
  space(name: string): Space;
  /** Only Neo4j has it. It reads the `TEAM` space alone, under a time limit, and gives plain JSON cells. */
  cypher?(
    text: string,
    options: { params?: Record<string, unknown>; signal: AbortSignal; maxRows: number },
  ): Promise<{ columns: string[]; rows: unknown[][]; complete: boolean }>;
  close(): Promise<void>;
}
