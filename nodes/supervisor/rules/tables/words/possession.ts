import { namesRow } from "../schema.js";
import type { Token } from "../tokens.js";
import { namesPeople } from "./concepts.js";

export const isPossessive = ({ end }: Token, text: string): boolean => /^['’](?:s\b| )/i.test(text.slice(end));

/** True for "Ann's mentor" and "the mentor of Ann" with Ann read as the mentor, when she is the one who has one. */
export function ownsItsRole(value: Token<"value">, role: Token<"column">, text: string): boolean {
  if (role.column !== value.column || namesRow(value) || !namesPeople(value.column.label)) return false;
  if (role.start >= value.end) return /^['’]s? $/i.test(text.slice(value.end, role.start));
  return /^ of $/i.test(text.slice(role.end, value.start)) && !/\ban? $/i.test(text.slice(0, role.start));
}
