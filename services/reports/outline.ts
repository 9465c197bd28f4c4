import { AssayError } from "../../state/errors.js";
import { LIMITS } from "../../state/limits.js";

/** A follow-up is asked on the thread of the question before it. */
export type Item = { type: "section" | "text"; text: string } | { type: "question"; text: string; follows: boolean };

export interface Outline {
  title: string;
  items: Item[];
}

const HEADING = /^(#+)(?:\s+|(?=\p{L})|$)/u;
const BULLET = /^(?:[-*+•–]|\d+[.)])(?:\s+|$)|^[-•](?=\p{L})/u;
const RULE = /^([-*_])\1{2,}$/;

/** Reads a saved list of questions: a `#` title, `##` sections, `-` questions, and indented `-` follow-ups. */
export function parseOutline(text: string, name: string): Outline {
  const items: Item[] = [];
  let title: string | undefined;
  /** The item that the next line may continue. */
  let open: Item | undefined;
  /** How far the question that follow-ups would follow is indented. */
  let margin: number | undefined;

  for (const [index, raw] of text.split(/\r\n|[\r\n]/).entries()) {
    const fault = (message: string) => new AssayError("bad_input", `Line ${index + 1} of ${name} ${message}.`);
    const line = raw.trim();
    const indent = raw.slice(0, raw.length - raw.trimStart().length).replaceAll("\t", "    ").length;
    const mark = HEADING.exec(line) ?? BULLET.exec(line);
    const rest = line.slice(mark?.[0].length);
    if (!line || RULE.test(line)) {
      open = undefined;
    } else if (!rest) {
      throw fault(`has nothing after "${line}". Finish it or remove it`);
    } else if (mark?.[1]) {
      if (mark[1] === "#" && title === undefined && items.length === 0) title = rest;
      else items.push({ type: "section", text: rest });
      open = margin = undefined;
    } else if (mark) {
      const follows = margin !== undefined && indent > margin + 1;
      if (!follows) margin = indent;
      open = { type: "question", text: rest, follows };
      items.push(open);
    } else if (open?.type === "question" && indent <= (margin ?? 0)) {
      throw fault('comes straight after a question. Start it with "- " to ask it, or indent it to continue that one');
    } else if (open) {
      open.text += ` ${line}`;
    } else {
      open = { type: "text", text: line };
      items.push(open);
    }
  }

  const count = items.filter(({ type }) => type === "question").length;
  if (count === 0)
    throw new AssayError("bad_input", `${name} has no question. Put each on a line that starts with "- ".`);
  if (count > LIMITS.reportQuestions) {
    const message = `${name} has ${count} questions, and a report holds at most ${LIMITS.reportQuestions}. Split it.`;
    throw new AssayError("bad_input", message);
  }
  return { title: title ?? "Report", items };
}
