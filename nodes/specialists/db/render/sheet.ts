import { isTimeline } from "../../../../services/query/bind/outputs.js";
import type { BoundQuery, Output } from "../../../../services/query/bound.js";
import { cell, name, restated } from "../../../../services/text/prose.js";
import type { CellAddress, Prose } from "../../../../state/evidence.js";
import type { RenderContext } from "../../../../state/specialist.js";
import type { Cell, Table } from "../../../../state/table.js";
import { sayCell, sayRow } from "../label.js";

/** The earliest or latest of some years is a year too, and is not written as 1,920. */
const isYear = ({ measure }: Output): boolean =>
  measure?.kind === "aggregate" && /min|max/.test(measure.fn) && measure.values.some(isTimeline);

/** A query's result, read by the query's own outputs. Prose takes its words from the query, never from column names. */
export class Sheet {
  private readonly outputs: Output[];

  constructor(
    readonly query: BoundQuery,
    readonly table: Table,
    readonly context: RenderContext,
  ) {
    this.outputs = [...query.values, ...query.measures];
  }

  get asked() {
    return this.query.measures.filter(({ implied }) => !implied);
  }

  value(row: number, output: Output): Cell {
    return this.table.rows[row]?.[this.outputs.indexOf(output)] ?? null;
  }

  address(row: number, output: Output): CellAddress {
    return { table: this.table.id, row, column: output.column.name };
  }

  cell(row: number, output: Output): Prose {
    const value = this.value(row, output);
    if (value === null) return "unknown";
    if (output.value && output.column.role !== "measure") return name(sayCell(output, value));
    if (typeof value === "number" && isYear(output)) return name(String(value));
    return cell(this.table, row, this.outputs.indexOf(output), { exact: this.context.tone === "technical" });
  }

  label(row: number): Prose {
    return name(sayRow(this.query, this.table.rows[row] ?? []));
  }

  words(text: string): Prose {
    return restated(text, this.table);
  }

  get thereAre(): string {
    return this.context.tone === "casual" ? "I found " : "There are ";
  }
}
