import { allergiesOf } from "../../../../services/food/diets.js";
import { Diner } from "../../../../services/food/records.js";
import { formatLabel, name } from "../../../../services/text/prose.js";
import { capitalize, listOf } from "../../../../services/text/words.js";
import type { Prose } from "../../../../state/evidence.js";
import type { WorkflowRenderContext } from "../../../../state/workflow.js";
import { USUAL_DAYS } from "./plan.js";
import { describeTeam } from "./read-team.js";
import { daysOn } from "./read-when.js";
import { dinerLines } from "./render-diners.js";
import { recordsOf } from "./rows.js";
import { Listing, Stop, schedule } from "./schedule.js";
import type { TripSlots } from "./slots.js";

const NAMESAKE = "The forecast's town was looked up apart from the guide's, so check that it is the one you mean.";

const oneLine = (text: string) => name(text.replace(/\s+/g, " "));

/** A meal and those it may not suit are one piece, so that no shortening can part them. */
function stopLine(stop: Stop, quoted: boolean): Prose {
  const quote = quoted && stop.guide_says ? ` "${stop.guide_says}"` : "";
  const doubts = stop.may_not_suit ? ` May not suit: ${stop.may_not_suit}.` : "";
  return ["\n- ", oneLine(`${capitalize(stop.time)}: ${stop.name}.${quote}${doubts}`)];
}

function dayParagraphs(stops: Stop[], days: number, from: string | undefined, items: number): Prose[][] {
  return Array.from({ length: days }, (_, at) => {
    const own = stops.filter(({ day }) => day === at + 1);
    const heading = name(`Day ${at + 1}${from ? `, ${formatLabel(daysOn(from, at))}` : ""}:`);
    const isFirst = (stop: Stop) => stops.find((other) => other.name === stop.name) === stop;
    const lines = own.map((stop) => stopLine(stop, items > 3 && isFirst(stop)));
    return [[heading, lines.length > 0 ? lines : " free, as the guide lists nothing more."]];
  });
}

function cautions({ team, healthy }: TripSlots, diners: Diner[], stops: Stop[]): Prose[] {
  const allergic = diners.flatMap((diner) => (allergiesOf(diner) ? `${diner.name} (${diner.allergies})` : []));
  const recorded = allergic.length > 0 ? oneLine(`Recorded allergies: ${listOf(allergic)}. `) : "";
  const favoured = [...new Set(stops.flatMap(({ favoured_for }) => (favoured_for ? `"${favoured_for}"` : [])))];
  const health =
    favoured.length > 0
      ? name(
          `For healthy food I favoured entries that mention ${listOf(favoured, "disjunction")}. Those are the guide's words, and no judgement of nutrition.`,
        )
      : "Nothing in the guide's words marks any of these meals as healthy.";
  const kitchen =
    "A guide does not list every ingredient, so no meal here has been checked for any allergy: ask the kitchen each time.";
  return [team ? [recorded, kitchen] : kitchen, ...(healthy ? [health] : [])];
}

export function render(slots: TripSlots, { result, worded, items }: WorkflowRenderContext): Prose[][] {
  const { place, team, when, healthy, food } = slots;
  const [days, from] = [when?.days ?? USUAL_DAYS, when?.from ?? undefined];
  const [guide, planned, records] = [result("guide"), result("itinerary"), result("diners")];
  const diners = recordsOf(Diner, records?.table);
  const people =
    team && diners.length > 0
      ? [[name(`Food preferences in ${describeTeam(team)}:`), dinerLines(diners, items)]]
      : worded("team");
  const weather = result("weather") ? [...worded("weather"), NAMESAKE] : [];
  if (!guide) return [people, weather];

  // When the team or its records could not be read, the guide alone still gives a plan.
  const stops = planned
    ? recordsOf(Stop, planned.table)
    : schedule(recordsOf(Listing, guide.table), [], { days, from, healthy, food }).stops;
  const whose = team && diners.length > 0 ? ` for ${describeTeam(team)}` : "";
  const lead = [
    name(`A plan for ${capitalize(place)}${whose}. Words in quotation marks are the guide's.`),
    team && !whose ? " It takes in nobody's diet." : "",
  ];
  return [[lead], ...dayParagraphs(stops, days, from, items), people, cautions(slots, diners, stops), weather];
}
