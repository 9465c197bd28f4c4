import type { Answer } from "../../state/answer.js";
import type { Table } from "../../state/table.js";
import { holdsRows, plainText } from "./match.js";
import type { Question } from "./suite.js";

/** Only `wrong` would have misled someone. `asked_back` includes declining, and `failed` is a fault such as an outage. */
export const VERDICTS = ["right", "asked_back", "wrong", "failed"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Grade {
  verdict: Verdict;
  reason?: string;
}

const SHOWN_ROWS = 5;
const rowCount = (count: number) => `${count.toLocaleString("en-US")} row${count === 1 ? "" : "s"}`;

function shown(rows: unknown[][]): string {
  const cell = (value: unknown) => (typeof value === "number" && value % 1 ? Number(value.toPrecision(10)) : value);
  const first = rows.slice(0, SHOWN_ROWS).map((row) => `[${row.map((value) => String(cell(value))).join(", ")}]`);
  return [...first, ...(rows.length > SHOWN_ROWS ? ["…"] : [])].join(" ");
}

function rowsFault({ expect, rows = expect?.length, ...how }: Question, table?: Table): string | undefined {
  if (rows === undefined) return undefined;
  if (!table) return "Expected rows, and the answer has no table.";
  const got = shown(table.rows);
  if (table.row_count !== rows) return `Expected ${rowCount(rows)}, got ${rowCount(table.row_count)}: ${got}`;
  if (!expect || holdsRows(table, expect, how)) return undefined;
  return `Expected ${shown(expect)}${how.ordered ? " in this order" : ""}, got ${got}`;
}

/** As whole words and whole numbers, so that 12 is not found in 112 or 12.5. */
function mentions(message: string, phrase: string): boolean {
  const literal = plainText(phrase).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const edge = "[\\p{Script=Latin}\\p{N}]";
  return new RegExp(`(?<!${edge}|\\d[.,](?=\\d))${literal}(?!${edge}|(?<=\\d)[.,]\\d)`, "u").test(plainText(message));
}

/** `table` is the answer's result, with every row. */
export function grade(question: Question, { status, message }: Answer, table?: Table): Grade {
  if (status === "failed") return { verdict: "failed", reason: message };
  const wanted = question.status ? [question.status] : ["answered", "partial"];
  if (!wanted.includes(status)) {
    if (status === "clarify" || status === "declined") return { verdict: "asked_back", reason: message };
    return { verdict: "wrong", reason: `Expected the status ${wanted[0]}, got ${status}: ${message}` };
  }
  const unsaid = question.says?.find((phrase) => !mentions(message, phrase));
  const reason = rowsFault(question, table) ?? (unsaid && `Expected the answer to say "${unsaid}": ${message}`);
  return reason ? { verdict: "wrong", reason } : { verdict: "right" };
}
