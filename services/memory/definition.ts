import { z } from "zod";
import { type OwnTerm, Term } from "../../state/catalogue.js";
import type { Entity } from "../relationships/contract.js";
import { phraseKey } from "../sources/catalogue/own-terms.js";

export const DEFINITION = "Definition";

export interface Definition {
  phrase: string;
  /** How it was understood, in words that follow "means". */
  meaning: string;
  term: Term;
  at: number;
}

const Stored = z.object({ meaning: z.string(), term: z.string() });

/** Phrases that the planners cannot tell apart have one id, so the later replaces the earlier. */
export const definitionId = (phrase: string): string => `definition:${phraseKey(phrase)}`;

export function entityOf({ phrase, meaning, term, at }: Definition): Entity {
  const properties = { meaning, term: JSON.stringify(term) };
  return { id: definitionId(phrase), kind: DEFINITION, name: phrase, at, properties };
}

export function definitionOf({ name, at = 0, properties }: Entity): Definition {
  const { meaning, term } = Stored.parse(properties);
  return { phrase: name, meaning, term: Term.parse(JSON.parse(term)), at };
}

export const ownTermOf = ({ phrase, meaning, term }: Definition): OwnTerm => ({
  ...term,
  note: `By your definition, "${phrase}" means ${meaning}.`,
});
