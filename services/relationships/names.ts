import { fold } from "../text/words.js";

/** A name's words with a space on both sides of each, so that finding a word is finding a piece of text. */
export const spacedWords = (name: string): string => ` ${fold(name)} `;

/** The pieces that `spacedWords` must hold. Undefined if one of the words can be in no name. */
export function soughtWords(words: string[]): string[] | undefined {
  const folded = words.map(fold);
  return folded.includes("") ? undefined : folded.flatMap((text) => text.split(" ")).map((word) => ` ${word} `);
}
