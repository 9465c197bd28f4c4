import type { Specialist } from "../../../state/specialist.js";
import { findPapers } from "./find-papers.js";
import { paperFormulation } from "./formulation.js";
import { render } from "./render.js";
import { searchLiterature } from "./workflow.js";

export const literature: Specialist = {
  name: "literature",
  description: "Finds scientific papers, and quotes their formulations.",
  tools: [findPapers, paperFormulation],
  workflows: [searchLiterature],
  render,
};
