import type { Specialist } from "../../../state/specialist.js";

export const literature: Specialist = {
  name: "literature",
  description: "Finds scientific papers, and quotes their formulations.",
  tools: [],
};
