/** Where a word or number may begin and end: not inside a name, an id, an amount or a decimal. */
export const START = String.raw`(?<![\p{L}\p{N}_#$€£¥₹]|\d[.,:](?=\d)(?<!\d{4},))`;
export const END = String.raw`(?![\p{L}\p{N}_%°]|[.:]\d|,\d{3}(?!\d))`;

/** A pattern that matches only at a given place, in any case. A space in it stands for any run of spaces. */
export const sticky = (source: string): RegExp => new RegExp(source.replaceAll(" ", "\\s+"), "iuy");

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text) ?? undefined;
}

/** What stands between the two ends of a range. */
export const UNTIL = String.raw`(?: (?:up )?(?:to|until|till|through|thru)(?: and including)? |\s*(?:[-–—]|\.\.)\s*)`;
