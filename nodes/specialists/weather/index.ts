import type { Specialist } from "../../../state/specialist.js";

export const weather: Specialist = {
  name: "weather",
  description: "Outdoor weather at a place: history and forecast.",
  tools: [],
};
