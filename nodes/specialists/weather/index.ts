import type { Specialist } from "../../../state/specialist.js";
import { weatherWorkflow } from "./question/workflow.js";
import { render } from "./render.js";
import { tools } from "./tools.js";

export const weather: Specialist = {
  name: "weather",
  description: "Outdoor weather at a place: history and forecast.",
  tools,
  workflows: [weatherWorkflow],
  render,
};
