import { defineWorkflow } from "../../../../state/workflow.js";
import { planHeat } from "./plan.js";
import { renderHeat } from "./render.js";
import { isHeatRequest, SLOTS } from "./slots.js";
import { FOLLOW_UP_WORDS, WORDS } from "./wording.js";

/** A room's heat gains from how much warmer it was than the air outside, beside the newest published model. */
export const heat = defineWorkflow({
  name: "heat",
  triggers: ["heat", "thermal", "warmth", "internal"],
  confirms: isHeatRequest,
  words: WORDS,
  followUpWords: FOLLOW_UP_WORDS,
  slots: SLOTS,
  about: () => undefined,
  steps: planHeat,
  render: renderHeat,
});
