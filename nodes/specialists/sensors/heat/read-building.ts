import { blanked } from "../../../../services/text/spans.js";
import { Building } from "../../../../state/building.js";
import type { Found, ReadContext, SlotReading } from "../../../../state/workflow.js";
import { overlaid, PARAMETERS } from "./building.js";
import { findQuantities, type Stated } from "./read-quantities.js";
import { roomsIn } from "./read-where.js";
import { beyondRules, foundIn } from "./spans.js";

/** What a request says of all its rooms, and of single ones. */
interface Stipulated {
  all: Building;
  rooms: Record<string, Building>;
}

/** "85 W/K for Studio 2", "Studio 2 (85 W/K)", or with a value for each room, the room named last. */
function roomOf(item: Stated, stated: Stated[], rooms: Found<string>[], text: string): string | undefined {
  if (new Set(rooms.map(({ value }) => value)).size < 2) return undefined;
  const after = rooms.find(({ start }) => start >= item.end);
  if (after && /^ (?:for|in) (?:the )?$/.test(text.slice(item.end, after.start))) return after.value;
  const before = rooms.findLast(({ end }) => end <= item.start);
  const bound = before && /^(?: ?\([^)]*|(?::| has| is)[^.;]*)$/.test(text.slice(before.end, item.start));
  return bound || stated.some((other) => other !== item && other.key === item.key) ? before?.value : undefined;
}

export async function readBuilding(text: string, { data }: ReadContext): Promise<SlotReading<Stipulated>> {
  const rooms = roomsIn(text, await data.catalogue()).filter(
    ({ end }) => !/^ ?(?:m|W|x|×)(?!\p{Ll}{2})/u.test(text.slice(end)),
  );
  const stated = findQuantities(rooms.reduce(blanked, text));
  const byRoom = new Map<string | undefined, Building>();
  for (const item of stated) {
    const { key, value } = item;
    const room = roomOf(item, stated, rooms, text);
    const values = byRoom.get(room) ?? {};
    const { name } = PARAMETERS[key];
    if ((values[key] ?? value) !== value)
      return beyondRules(text, item, `is a second value for the ${name}. Give one at a time.`);
    if (!Building.safeParse({ [key]: value }).success) {
      return {
        ...beyondRules(text, item, `cannot be the ${name} of a heat balance. Give another value.`),
        forModel: false,
      };
    }
    byRoom.set(room, { ...values, [key]: value });
  }
  const own = [...byRoom].flatMap(([room, values]) => (room === undefined ? [] : [[room, values] as const]));
  return foundIn({ all: byRoom.get(undefined) ?? {}, rooms: Object.fromEntries(own) }, stated);
}

/** A follow-up's value for all rooms outranks an earlier one for a single room. */
export function mergeBuildings(previous: Stipulated, { all, rooms }: Stipulated): Stipulated {
  const names = Object.keys({ ...previous.rooms, ...rooms });
  const own = names.map((name) => [name, [previous.rooms[name] ?? {}, all, rooms[name] ?? {}].reduce(overlaid)]);
  return { all: overlaid(previous.all, all), rooms: Object.fromEntries(own) };
}
