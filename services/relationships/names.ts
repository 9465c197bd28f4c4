/** The words of a name, apart from case, accents and punctuation. "O'Brien" has one, and "Anne-Marie" two. */
export const nameWords = (name: string): string[] =>
  name
    .normalize("NFKD")
    .replace(/[\u0300-\u036f'’]/g, "")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** What a search for these words looks for. Undefined if one of them can be the word of no name. */
export function soughtWords(words: string[]): string[] | undefined {
  const each = words.map(nameWords);
  return each.some(({ length }) => length === 0) ? undefined : [...new Set(each.flat())];
}
