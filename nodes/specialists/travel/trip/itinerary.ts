import { z } from "zod";
import { Diner } from "../../../../services/food/records.js";
import { firstFew, listOf } from "../../../../services/text/words.js";
import { defineTool } from "../../../../state/specialist.js";
import { MOST_DAYS } from "./read-when.js";
import { tableOf } from "./rows.js";
import { Listing, Stop, schedule } from "./schedule.js";

const MOST_NAMED = 5;
const ALWAYS_SHOWN = ["day", "time", "name"];

export const itineraryTool = defineTool({
  name: "itinerary",
  description: "Lays out a guide's sights and meals by day, for some people's diets.",
  input: z.strictObject({
    guide: z.array(Listing),
    diners: z.array(Diner).default([]),
    days: z.number().int().min(1).max(MOST_DAYS),
    from: z.iso.date().optional(),
    healthy: z.boolean().optional(),
    food: z.boolean().optional(),
  }),
  effect: "read",
  analyses: true,
  untrusted: true,
  // Only the workflow's template words it, since a model's prose could call a dish safe.
  suits: () => false,
  run({ guide, diners, ...wishes }) {
    const { stops, barred, fitting } = schedule(guide, diners, wishes);
    const named = barred.map(({ listing, allergen }) => `${listing.name} (${allergen})`);
    const warnings = [
      barred.length > 0 &&
        `Left out, as the guide's text touches on a recorded allergy: ${listOf(firstFew(named, MOST_NAMED))}.`,
      fitting === 0 && "The guide lists no place to eat that I could use, so the plan has no meals.",
      fitting > 0 &&
        fitting < 2 * wishes.days &&
        "The guide has too few fitting places to eat for a new one at every meal.",
      "Opening hours and distances have not been checked.",
    ].flatMap((text) => text || []);
    const columns = Stop.keyof().options.filter((key) => ALWAYS_SHOWN.includes(key) || stops.some((stop) => stop[key]));
    return { table: tableOf(columns, stops), warnings, interpretation: "The guide's sights and meals, by day" };
  },
});
