import { LRUCache } from "lru-cache";
import { Info } from "luxon";

const DAY_MS = 86_400_000;

const known = new LRUCache<string, number>({ max: 20_000 });

function exactly(time: number, zone: string): number {
  const key = `${zone} ${time}`;
  const offset = known.get(key) ?? Math.round(Info.normalizeZone(zone).offset(time) * 60_000);
  known.set(key, offset);
  return offset;
}

/**
 * How many milliseconds a zone's clocks are ahead of UTC at an instant. Asking the zone is slow, so it is asked once a
 * day, and again only on a day when the clocks change.
 */
export function offsetAt(time: number, zone: string): number {
  const start = Math.floor(time / DAY_MS) * DAY_MS;
  const offset = exactly(start, zone);
  return offset === exactly(start + DAY_MS, zone) ? offset : exactly(time, zone);
}
