import type { ReadContext, SlotValues } from "../../../../state/workflow.js";
import { readBeyond } from "./read-beyond.js";
import { mergeBuildings, readBuilding } from "./read-building.js";
import { asksForPapers, readPapers, withoutTopic } from "./read-papers.js";
import { readRoomChoice } from "./read-room-choice.js";
import { mergeWhen, readWhen } from "./read-when.js";
import { readPlace, roomsIn } from "./read-where.js";
import { holds, phrase } from "./spans.js";
import { HEAT, PEOPLE, readAsides, readOtherMeanings } from "./wording.js";

/** Each is read from the words that those above it have left. */
export const SLOTS = {
  asides: { type: "custom", read: readAsides },
  papers: { type: "custom", read: readPapers },
  beyond: { type: "custom", read: readBeyond },
  building: { type: "custom", read: readBuilding, merge: mergeBuildings },
  place: { type: "custom", read: readPlace },
  rooms: { type: "custom", read: readRoomChoice },
  when: { type: "custom", read: readWhen, merge: mergeWhen },
  otherMeanings: { type: "custom", read: readOtherMeanings },
} as const;

export type HeatSlots = SlotValues<typeof SLOTS>;

const ESTIMATE = phrase("estimat(?:e|ing|ion)|calculate|compute|quantify|determine|work out|approximate|how much");
const METHOD = phrase(String.raw`temperature differen\w+|heat[- ]balance|outdoors?|outside|W/K`);
const OF_PEOPLE = phrase(PEOPLE);
const A_ROOM = phrase("(?:the|our|my|each|every|all|both) (?:rooms?|labs?|laborator(?:y|ies)|office)");

/** Whether the heat is a room's, to be estimated: not a column of the data, a topic of papers, or general knowledge. */
export async function isHeatRequest(request: string, context: ReadContext): Promise<boolean> {
  const text = withoutTopic(request);
  if (!holds(HEAT, text)) return false;
  const catalogue = await context.data.catalogue();
  const [estimates, byMethod, ofPeople] = [ESTIMATE, METHOD, OF_PEOPLE].map((pattern) => holds(pattern, text));
  const names = catalogue.tables.flatMap(({ name, columns }) => [name, ...columns.map((column) => column.name)]);
  const measured = [...names, ...catalogue.measures.map(({ name }) => name)].some((name) =>
    /(?:^|[_ ])(?:heat|thermal)(?![_ ]index)(?:[_ ]|$)/.test(name),
  );
  if (measured && !byMethod && !ofPeople) return false;
  if (roomsIn(text, catalogue).length > 0) return true;
  if (asksForPapers(request) && !estimates) return false;
  const dated = readWhen(request, context) !== undefined;
  return (
    holds(A_ROOM, text) ||
    (dated && Boolean(estimates || byMethod || ofPeople || catalogue.tables.some(({ series }) => series)))
  );
}
