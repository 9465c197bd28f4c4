import type { Entity, Reached, Space, Walk } from "./contract.js";

/** Everything that is one link from any of these, once for each link. */
export type Neighbours = (ids: string[]) => Promise<{ entity: Entity; via: string }[]>;

/** Level by level. No entity is asked about twice, so cycles and diamonds cost no more than their links. */
export async function walkFrom(start: string, walk: Walk, neighbours: Neighbours): ReturnType<Space["walk"]> {
  const { depth: deepest = Infinity, limit = Infinity } = walk;
  const seen = new Set([start]);
  const reached: Reached[] = [];
  let cycle = false;
  let complete = true;
  let level = [start];
  for (let depth = 1; depth <= deepest && level.length > 0 && complete; depth++) {
    const found = await neighbours(level);
    level = [];
    for (const { entity, via } of found) {
      if (entity.id === start) cycle = true;
      if (seen.has(entity.id)) continue;
      seen.add(entity.id);
      level.push(entity.id);
      if (reached.length < limit) reached.push({ entity, depth, via });
      else complete = false;
    }
  }
  return { reached, cycle, complete };
}
