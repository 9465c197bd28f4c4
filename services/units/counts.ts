const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

/** The source of a pattern, without groups, for zero to ninety-nine in words. */
export const COUNT_WORDS = `(?:(?:${TENS.join("|")})(?:[ -](?:${SMALL.slice(1, 10).join("|")}))?|${SMALL.join("|")})\\b`;

/** The value of digits, or of words that `COUNT_WORDS` matches. */
export function readCount(text: string): number {
  if (/^\d/.test(text)) return Number(text.replaceAll(",", ""));
  const valueOfWord = (word: string) => (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : SMALL.indexOf(word));
  return text
    .toLowerCase()
    .split(/[ -]/)
    .reduce((sum, word) => sum + valueOfWord(word), 0);
}
