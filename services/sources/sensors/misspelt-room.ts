import type { Data } from "../../../state/source.js";
import type { SlotDoubt } from "../../../state/workflow.js";
import { fold } from "../../text/words.js";
import { findRooms } from "./read-series.js";

const wordCount = (name: string) => fold(name).split(" ").length;

/** A question back when a name that would be taken for a town is a slip away from one of the data's rooms. */
export async function misspeltRoom(name: string, request: string, data: Data): Promise<SlotDoubt | undefined> {
  const start = request.indexOf(name);
  if (start < 0 || name.includes(",")) return undefined;
  const catalogue = await data.catalogue();
  // A room may be called after its town, as in "Lyon Annex", so a part of a name is no slip.
  const room = (await data.nearestValues(name)).find(
    ({ value }) =>
      fold(value) !== fold(name) && wordCount(value) === wordCount(name) && findRooms(value, catalogue).length > 0,
  )?.value;
  if (!room) return undefined;
  const span = { start, end: start + name.length };
  const message = `The data has no "${name}". Do you mean ${room}? For a town, add its country after a comma.`;
  const question = request.slice(0, start) + room + request.slice(span.end);
  return { doubt: { message, span, choices: [{ label: room, question }] } };
}
