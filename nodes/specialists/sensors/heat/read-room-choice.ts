import { z } from "zod";
import { blanked } from "../../../../services/text/spans.js";
import { listOf } from "../../../../services/text/words.js";
import type { Found, ReadContext, SlotReading } from "../../../../state/workflow.js";
import { ALL_ROOMS, EVERY_ROOM, readRooms, roomsIn } from "./read-where.js";
import { isSameRoom, roomsOf } from "./rooms.js";
import { beyondRules, foundIn, holds } from "./spans.js";

const LEAVING =
  "except(?: for)?|exclud(?:e|ing)|without|not(?: counting| for)?|apart from|other than|rather than|leav(?:e|ing) out|skip(?:ping)?|omit(?:ting)?|drop";
const before = (words: string) => new RegExp(String.raw`\b(?:${words}) (?:in )?(?:the )?$`, "i");
const LEAVES_OUT = before(`(?:but )?(?:${LEAVING})`);
/** With no "all rooms" beside it, "the same but Lab B" names the room that is wanted. */
const LEAVES_OUT_OF_ALL = before(`(?:but )?(?:${LEAVING})|but|minus`);
const GOES_ON = /^(?:,|,? (?:and|or|nor)) (?:the )?$/i;
const MINUS = /^ minus (?:the )?$/i;
const Names = z.array(z.string());

/** Each with the words that leave it out. */
function roomsLeftOut(text: string, rooms: Found<string>[]): Found<string>[] {
  const leaves = holds(ALL_ROOMS, text) ? LEAVES_OUT_OF_ALL : LEAVES_OUT;
  const found: Found<string>[] = [];
  for (const room of rooms) {
    const last = found.at(-1);
    const listed = last && GOES_ON.test(text.slice(last.end, room.start));
    const start = listed ? last.end : text.slice(0, room.start).search(leaves);
    if (start >= 0) found.push({ ...room, start });
  }
  return found;
}

/** The rooms that are named, or else those of the last estimate, or else all, less those that are left out. */
export async function readRoomChoice(text: string, context: ReadContext): Promise<SlotReading<string[]>> {
  const catalogue = await context.data.catalogue();
  const rooms = roomsIn(text, catalogue);
  const out = roomsLeftOut(text, rooms);
  const less = rooms.find((room, at) => at > 0 && MINUS.test(text.slice(rooms[at - 1]?.end, room.start)));
  if (less) return beyondRules(text, less, 'cannot be subtracted. Join the rooms with "and" to see them side by side.');
  const named = await readRooms(out.reduce(blanked, text), context);
  if (out.length === 0) return named;
  const real = roomsOf(catalogue);
  const unknown = out.find(({ value }) => !real.some((room) => isSameRoom(room, value)));
  if (unknown) {
    const message = `The data has no "${unknown.value}" to leave out.${real.length > 0 ? ` It has ${listOf(real)}.` : ""}`;
    return { doubt: { message, span: { start: unknown.start, end: unknown.end } } };
  }
  const chosen = named?.value ?? (context.followUp ? Names.safeParse(context.previous).data : undefined);
  const kept = (chosen && chosen[0] !== EVERY_ROOM ? chosen : real).filter(
    (room) => !out.some(({ value }) => isSameRoom(room, value)),
  );
  if (kept.length > 0) return foundIn(kept, [...out, ...(named ? [named, ...(named.also ?? [])] : [])]);
  const span = { start: out[0]?.start ?? 0, end: out.at(-1)?.end ?? 0 };
  return { doubt: { message: "That leaves no room to estimate. Name the one that you want.", span } };
}
