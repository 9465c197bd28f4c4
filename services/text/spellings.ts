const FULL_WIDTH = Array.from({ length: 94 }, (_, index) => String.fromCharCode(0xff01 + index)).join("");

/** Each character of `variant` is another way to type the one at its place in `plain`. */
export const CHARACTERS = { variant: `‘’“”‐‑–—${FULL_WIDTH}`, plain: `''""----${FULL_WIDTH.normalize("NFKC")}` };
const VARIANT = new RegExp(`[${CHARACTERS.variant}]`, "g");

/** With straight quotes, hyphens and letters of the usual width, and no period after a last letter. */
export const plainlySpelled = (text: string): string =>
  text
    .replace(VARIANT, (character) => CHARACTERS.plain.charAt(CHARACTERS.variant.indexOf(character)))
    .replace(/(?<=\p{L})\.$/u, "");

/** The same for all spellings of one value. Unlike `fold`, it keeps apart `A+` and `A-`, or `1.5` and `1,5`. */
export const spellingKey = (text: string): string => plainlySpelled(text).toLowerCase();

/** What two spellings with one key "differ only in". */
export const differenceBetween = (one: string, other: string): string =>
  one.toLowerCase() === other.toLowerCase() ? "case" : "punctuation or character width";
