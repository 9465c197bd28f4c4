import { z } from "zod";
import { fold, tidied } from "../../../../services/text/words.js";
import { findPeriods } from "../../../../services/time/periods.js";
import { PLACE_NAME, Section } from "../../../../services/travel/guide.js";
import { defineWorkflow, type ReadContext, type SlotReading } from "../../../../state/workflow.js";
import { GUIDE_TOPIC } from "../words.js";
import { findPlace, readGuideWords } from "./guide-words.js";
import { isDataWord } from "./own-data.js";

const Request = z.object({ place: z.string(), sections: z.array(Section) });
type Request = z.infer<typeof Request>;

const LONGEST_REQUEST = 200;
const ANOTHER_PLACE = /^(?:(?:and|now|ok|okay) )*(?:(?:what|how) about|and|same)(?: in| for)?(?: instead)?$/;

/** "Restaurants in Lisbon" is a question for a table of restaurants, if there is one. */
async function isAboutData(place: string, nouns: string[], context: ReadContext): Promise<boolean> {
  if (findPeriods(`in ${place}`, context).length > 0) return true;
  const catalogue = await context.data.catalogue();
  if (isDataWord(place, catalogue)) return true;
  if (nouns.length === 0) return false;
  const values = await context.data.findValues([place, ...nouns, ...nouns.map((noun) => noun.replace(/s$/, ""))]);
  const holdsPlace = values.some(({ phrase }) => phrase === place);
  const holdsNoun = values.some(({ phrase }) => phrase !== place) || nouns.some((noun) => isDataWord(noun, catalogue));
  return holdsNoun && (holdsPlace || !catalogue.sample);
}

async function readRequest(question: string, context: ReadContext): Promise<SlotReading<Request>> {
  const previous = Request.safeParse(context.previous).data;
  if (question.length > LONGEST_REQUEST || !(previous || GUIDE_TOPIC.test(question))) return undefined;
  const line = tidied(question);
  const { place: named, rest, located } = findPlace(line);
  const { sections, nouns, unknown, plainlyTravel } = readGuideWords(rest);
  const place = named ?? previous?.place;
  const found = (value: Request) => ({ value, start: 0, end: question.length });

  if (named && previous && ANOTHER_PLACE.test(fold(rest)) && /^\p{Lu}/u.test(named))
    return (await isAboutData(named, [], context)) ? undefined : found({ ...previous, place: named });
  if (sections.length === 0 || (unknown.length > 0 && !(plainlyTravel && named))) return undefined;
  if (!place) {
    const end = question.replace(/[ .?!]*$/, "").length;
    const doubt = { message: "In which town or region?", span: { start: end, end }, lead: "in" };
    return plainlyTravel ? { doubt } : undefined;
  }
  // "What should I do about Sarah?" names no place.
  if (!PLACE_NAME.test(place) || (named && !located && !plainlyTravel && nouns.length === 0)) return undefined;
  const continues = !named && /^(?:and|what about|how about)\b|\bthere\b/i.test(line);
  if (!named && !continues && !plainlyTravel) return undefined;
  if (await isAboutData(place, plainlyTravel || continues ? [] : nouns, context)) return undefined;
  if (unknown.length === 0) return found({ place, sections });
  const choices = [{ label: "list them", question: `What to ${sections.join(" and ")} in ${place}` }];
  const message = `I can list what the guide has for ${place}, but cannot narrow it by "${unknown.join(" ")}". Shall I list them all?`;
  return { doubt: { message, choices }, forModel: true };
}

export const readGuide = defineWorkflow({
  name: "read a travel guide",
  triggers: [],
  slots: { request: { type: "custom", read: readRequest } },
  steps: ({ request }, { firstId: id }) => request && [{ id, tool: "travel_guide", params: request }],
});
