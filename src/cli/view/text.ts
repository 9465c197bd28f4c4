import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

export type Piece = string | { text: string; look: "bold" | "dim" | "cyan" | "green" | "yellow" | "red" };
export type Line = string | Piece[];

const LABEL_WIDTH = 9;
const graphemes = new Intl.Segmenter();

/** On one line, with no character that could move the cursor, recolour the screen or reorder the text. */
export const printable = (text: string): string =>
  text
    .replace(/\r\n|[\t-\r\u2028\u2029]/g, " ")
    .replace(/\p{Bidi_Control}/gu, "")
    .replace(/\p{Cc}/gu, "\ufffd");

/** At most `width` columns, with an ellipsis where it was cut. */
export function clip(text: string, width: number): string {
  const whole = printable(text);
  let kept = "";
  let used = 0;
  for (const { segment } of graphemes.segment(whole)) {
    used += stringWidth(segment);
    if (used > width) return `${kept}…`;
    if (used < width) kept += segment;
  }
  return whole;
}

export function pad(text: string, width: number, side: "left" | "right" = "right"): string {
  const gap = " ".repeat(Math.max(0, width - stringWidth(text)));
  return side === "left" ? gap + text : text + gap;
}

export const widest = (texts: string[]): number => Math.max(0, ...texts.map((text) => stringWidth(text)));

/** The text's own lines, wrapped if there is a width. `hang` leads each line that continues one. */
export function wrapped(text: string, width?: number, hang = ""): string[] {
  const lines = text.split(/\r?\n/).map(printable);
  if (!width) return lines;
  return lines.flatMap((line) => {
    const indent = /^ */.exec(line)?.[0] ?? "";
    const parts = wrapAnsi(line, Math.max(20, width - indent.length - hang.length)).split("\n");
    return parts.map((part, index) => indent + (index > 0 ? hang : "") + part);
  });
}

/** Entries beside a dim label, or nothing if there are none. */
export function section(label: string, entries: string[], width?: number): Line[] {
  return entries
    .flatMap((entry) => wrapped(entry, width && width - LABEL_WIDTH, "  "))
    .map((line, index) => [{ text: pad(index === 0 ? label : "", LABEL_WIDTH), look: "dim" }, line]);
}

/** Blocks with a blank line between them. */
export const spaced = (blocks: Line[][]): Line[] =>
  blocks.filter((block) => block.length > 0).flatMap((block, index) => (index === 0 ? block : ["", ...block]));
