import { dataOf, stepList } from "../../../../services/plan-steps.js";
import { formatLabel } from "../../../../services/text/prose.js";
import { describePeriod } from "../../../../services/time/describe.js";
import { dateOf, wallClock, wallOf } from "../../../../services/weather/clock.js";
import { lastDay } from "../../../../services/weather/history.js";
import type { Assumption } from "../../../../state/evidence.js";
import type { Part } from "../../../../state/plan.js";
import type { WorkflowContext, WorkflowPlan } from "../../../../state/workflow.js";
import { addFoodSteps } from "./food-steps.js";
import { assumedOf, describeTeam } from "./read-team.js";
import { daysOn } from "./read-when.js";
import type { TripSlots } from "./slots.js";

export const USUAL_DAYS = 3;

/** The days of the trip that a forecast reaches, and why the others have none. */
function forecastFor({ when }: TripSlots, days: number, now: Date, zone: string) {
  const [today, last] = [dateOf(wallClock(zone)(now.getTime())), dateOf(lastDay(now.getTime()))];
  if (!when?.from) {
    const cause = when?.roughly ? `"${when.roughly}" names no day` : "no dates were given";
    return { note: `There is no forecast, since ${cause}.` };
  }
  const [from, to] = [when.from, daysOn(when.from, days - 1)];
  const reach = `the forecast reaches only to ${formatLabel(last)}`;
  if (to < today) return { note: "There is no forecast, since those dates have passed." };
  if (from > last) return { note: `There is no forecast, since ${reach}.` };
  const period = {
    from: dateOf(Math.max(wallOf(from), wallOf(today))),
    to: dateOf(Math.min(wallOf(to), wallOf(last))),
  };
  return { period, note: to > last ? `The later days have no weather, since ${reach}.` : undefined };
}

/** The team, the guide and the weather wait for nothing, and so run together. */
export async function planTrip(slots: TripSlots, context: WorkflowContext, now: Date): Promise<WorkflowPlan> {
  const { place, team, when, healthy, food, preferences } = slots;
  const days = when?.days ?? USUAL_DAYS;
  const from = when?.from ?? undefined;
  const { steps, add } = stepList(context.firstId);
  const sections = ["see", "do", "eat", ...(food ? ["drink"] : [])];
  const guide = add("travel_guide", { place, sections }, { name: "guide", asksBack: true });
  const { period, note } = forecastFor(slots, days, now, context.settings.timeZone);
  const variables = ["conditions", "temperature", "precipitation"];
  const weather = period && add("weather", { place, ...period, every: "day", variables }, { name: "weather" });
  const { members, diners, lack } = team ? addFoodSteps(add, team, await context.data.catalogue()) : NO_TEAM;
  const people = diners === undefined ? undefined : dataOf(diners);
  const params = { guide: dataOf(guide), diners: people, days, from, healthy, food };
  const result = add("itinerary", params, { name: "itinerary" });

  const whose = team ? ` for ${describeTeam(team)}` : "";
  const isShortfall = lack && (preferences || lack.code !== "declined");
  const parts: Part[] = [{ text: `a trip to ${place}${diners === undefined ? "" : whose}`, steps: [result] }];
  if (members !== undefined && diners === undefined)
    parts.push({ text: `the people${whose.replace("for", "in")}`, steps: [members] });
  if (isShortfall) parts.push({ text: `food preferences${whose}`, steps: [], cause: lack });
  if (weather !== undefined) parts.push({ text: `the forecast for ${place}`, steps: [weather] });
  const length: Assumption[] = when?.days ? [] : [{ name: "days", value: days, from: "default" }];
  const dates = from ? `, ${describePeriod({ from, to: daysOn(from, days - 1) })}` : "";
  const emphasis = healthy ? ", favouring what the guide words as healthy" : food ? ", with an emphasis on food" : "";
  return {
    steps,
    result,
    parts,
    assumptions: [...length, ...(team ? assumedOf(team) : [])],
    notes: [
      lack && !isShortfall && `${lack.message} This plan takes in nobody's diet.`,
      preferences !== undefined && !team && "No team was named, so this plan takes in nobody's diet.",
      note,
    ].flatMap((text) => text || []),
    interpretation: `A ${days}-day trip to ${place}${whose}${dates}${emphasis}`,
  };
}

const NO_TEAM = { members: undefined, diners: undefined, lack: undefined };
