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

export const ZEROS: Record<string, number> = {
  hundred: 2,
  thousand: 3,
  k: 3,
  million: 6,
  bn: 9,
  billion: 9,
  trillion: 12,
};

const BELOW_THOUSAND = `(?:(?:${COUNT_WORDS}|a) hundred(?: (?:and )?${COUNT_WORDS})?|${COUNT_WORDS})`;
const GROUP = new RegExp(
  `(?: and | )?(${BELOW_THOUSAND}|a(?= (?:thousand|[mb]illion)))(?: (thousand|[mb]illion))?\\b`,
  "iy",
);

/** The number in words that begins at `start`, such as `two hundred and five`, as digits. */
export function numberInWords(text: string, start: number): { text: string; end: number } | undefined {
  let [total, end, lastZeros] = [0, start, Infinity];
  const groupAt = (index: number) => {
    GROUP.lastIndex = index;
    return GROUP.exec(text);
  };
  for (let group = groupAt(end); group && lastZeros > 0; group = groupAt(end)) {
    const zeros = ZEROS[group[2]?.toLowerCase() ?? ""] ?? 0;
    if (zeros >= lastZeros || (end === start && group[0].startsWith(" "))) break;
    const parts = (group[1] ?? "")
      .split(/ hundred(?: and)? ?/i)
      .map((part) => (/^a$/i.test(part) ? 1 : part ? readCount(part) : 0));
    total += parts.reduce((hundreds, rest) => 100 * hundreds + rest) * 10 ** zeros;
    [end, lastZeros] = [end + group[0].length, zeros];
  }
  return end > start ? { text: String(total), end } : undefined;
}
