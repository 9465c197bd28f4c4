import { createContext } from "preact";
import type { Answer } from "../../../state/answer.js";
import type { Figure } from "../../../state/evidence.js";

/** The figure whose evidence is open. */
export interface Chosen {
  answer: Answer;
  question?: string;
  figure: Figure;
  /** Gets the focus back. */
  opener: HTMLElement;
}

export const Choice = createContext<{ chosen?: Chosen; choose(chosen: Chosen): void }>({ choose() {} });
