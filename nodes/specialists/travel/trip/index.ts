import type { Services } from "../../../../services/runtime.js";
import type { Tool } from "../../../../state/specialist.js";
import { defineWorkflow, type Workflow } from "../../../../state/workflow.js";
import { planTrip } from "./plan.js";
import { preferences } from "./preferences.js";
import { render } from "./render.js";
import { slots } from "./slots.js";
import { asksForTrip, FOLLOW_UP_WORDS, TRIP_NOUNS, TRIP_WORDS } from "./wording.js";

export const tripWorkflows = ({ now }: Services): Workflow[] => [
  defineWorkflow({
    name: "trip",
    triggers: [...TRIP_NOUNS, "travel plan"],
    confirms: asksForTrip,
    words: [...TRIP_WORDS, ...FOLLOW_UP_WORDS],
    followUpWords: FOLLOW_UP_WORDS,
    slots,
    steps: (values, context) => planTrip(values, context, now()),
    render,
  }),
  preferences,
];

export async function tripTools({ relationships }: Services): Promise<Tool[]> {
  const [{ foodTools }, { itineraryTool }] = await Promise.all([import("./food-tools.js"), import("./itinerary.js")]);
  return [...foodTools(relationships), itineraryTool];
}
