import { z } from "zod";
import type { Evidence } from "../../services/stores/evidence.js";
import { columnLabel } from "../../services/text/prose.js";
import { AssayError } from "../../state/errors.js";
import { Assumption, Citation, Passage } from "../../state/evidence.js";
import type { Result } from "../../state/specialist.js";
import { Column } from "../../state/table.js";
import type { Quantity } from "../../state/workflow.js";
import { findFigures } from "../verifier/figures/index.js";
import type { Call } from "./prepare-call.js";

/** The rows themselves are checked by hand, since zod would copy each of them. */
const Shape = z.object({
  table: z
    .object({ columns: z.array(Column), rows: z.custom<unknown[]>(Array.isArray) })
    .refine(({ columns, rows }) => rows.every((row) => Array.isArray(row) && row.length === columns.length), {
      error: "Each row must be a list with one cell for each column",
    })
    .optional(),
  passages: z.array(Passage).optional(),
  citations: z.array(Citation).optional(),
  assumptions: z.array(Assumption).optional(),
  warnings: z.array(z.string()).optional(),
  missing: z.array(z.string()).optional(),
});

/** `userWords` is given when a model wrote the call. Constants that they do not hold are then its assumptions. */
export function toEvidence(id: string, call: Call, result: Result, userWords?: string): Evidence {
  const { tool, params, earlier } = call;
  const [issue] = Shape.safeParse(result).error?.issues ?? [];
  if (issue) {
    const where = ["result", ...issue.path].join(".");
    throw new AssayError("internal", `The tool ${tool.name} gave a malformed result at ${where}: ${issue.message}.`);
  }
  const { table, passages = [], citations = [], warnings = [], source, query } = result;
  const constants = [...(result.constants ?? []), ...figuresInNames(table?.columns ?? [], params)];
  const invented = userWords === undefined ? [] : inventedConstants(constants, userWords, earlier);
  const assumptions = [...(result.assumptions ?? []), ...invented];
  const assumed = assumptions.some(({ from }) => from === "model") || earlier.some(({ table }) => table?.assumed);
  const complete = result.complete !== false && earlier.every((input) => input.complete);
  const origin = { tool: tool.name, source, query, ...(!complete && { complete }), ...(assumed && { assumed }) };
  const cited = new Map<string, Citation>();
  for (const citation of [...citations, ...passages.map(({ id, title, url }) => ({ id, title, url }))])
    if (!cited.has(citation.id)) cited.set(citation.id, citation);
  return {
    tool: tool.name,
    params,
    table: table && {
      id,
      columns: structuredClone(table.columns),
      rows: table.rows.map((row) => row.map(plain)),
      row_count: table.rows.length,
      ...origin,
    },
    passages,
    citations: [...cited.values()],
    assumptions,
    warnings,
    interpretation: result.interpretation ?? describeCall(tool.name, params),
    complete,
    missing: result.missing,
  };
}

/** A copy in plain JSON, so that a result stays as it was whatever its tool does later. */
function plain(cell: unknown): unknown {
  if (typeof cell === "string" || typeof cell === "boolean") return cell;
  if (typeof cell === "number" || typeof cell === "bigint") return Number.isFinite(Number(cell)) ? Number(cell) : null;
  return cell ? JSON.parse(JSON.stringify(cell, (_, part) => (typeof part === "bigint" ? Number(part) : part))) : null;
}

/** Prose repeats a column's name unchecked, so a figure that the call put into one is a constant of the call. */
function figuresInNames(columns: Column[], params: Record<string, unknown>): Quantity[] {
  const figures = columns.flatMap((column) => findFigures(columnLabel(column)));
  const written = figures.length > 0 ? JSON.stringify(params) : "";
  return figures.filter(({ text }) => written.includes(text)).map(({ value }) => ({ value }));
}

function inventedConstants(constants: Quantity[], userWords: string, earlier: Evidence[]): Assumption[] {
  if (constants.length === 0) return [];
  // Years and other numbers that are not figures are the user's own too.
  const digits = [...userWords.matchAll(/\d+(?:\.\d+)?/g)].map(([text]) => Number(text));
  const figures = findFigures(userWords);
  const given = new Set<unknown>([...digits, ...figures.map(({ value }) => Math.abs(value))]);
  // The 3 of "top 3" does not vouch for a price of 3 USD/kg.
  const fitsRate = ({ value, unit }: Quantity) =>
    !unit?.includes("/") || figures.some((figure) => figure.unit && figure.value === value) || inEarlier(value);
  const percentages = [...userWords.matchAll(/(\d+(?:\.\d+)?) ?(?:%|per ?cent)/g)].map(
    ([, text]) => Number(text) / 100,
  );
  const inEarlier = (value: number) => earlier.some(({ table }) => table?.rows.some((row) => row.includes(value)));
  const isGiven = (value: number) =>
    given.has(Math.abs(value)) || percentages.some((part) => Math.abs(part - value) < 1e-12) || inEarlier(value);
  return constants
    .filter((constant) => !isGiven(constant.value) || !fitsRate(constant))
    .map(({ value, unit }) => ({ name: "constant", value, unit, from: "model" }));
}

function describeCall(tool: string, params: Record<string, unknown>): string {
  const given = Object.entries(params).map(([name, value]) => `${name} ${JSON.stringify(value)?.slice(0, 80)}`);
  return given.length > 0 ? `${tool} with ${given.join(", ")}` : tool;
}
