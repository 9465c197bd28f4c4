import type { Figure, FigureSource } from "./evidence.js";

/** Characters that a template wrote from the evidence: a figure with its source, or a name, which has none. */
export interface Claim {
  start: number;
  end: number;
  source?: FigureSource;
}

export interface Draft {
  author: "template" | "model";
  text: string;
  claims: Claim[];
  /** The model's own words, without the notes that code appended. */
  written?: string;
  /** Set when those words do only one task, on some steps, and `follows` is what a template wrote before them. */
  commentary?: { task: string; steps: number[]; follows: string };
  /** What the writer said that the evidence lacks. */
  need?: string;
  warnings: string[];
}

export interface CheckedDraft extends Draft {
  figures: Figure[];
  /** Each fault, worded for the writer. */
  faults: string[];
  /** No figure or citation is unsupported. */
  sound: boolean;
  score: number;
}
