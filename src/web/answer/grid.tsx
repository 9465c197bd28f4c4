import { numbers } from "../../../services/output/cells.js";
import { cellText, heading, measuresOf } from "../../../services/output/series.js";
import { formatNumber } from "../../../services/text/prose.js";
import { capitalize } from "../../../services/text/words.js";
import type { Table } from "../../../state/table.js";

/** `at` counts from 0 over the whole table. */
export interface Row {
  at: number;
  cells: unknown[];
}

export const numbered = (rows: Table["rows"], from = 0): Row[] => rows.map((cells, at) => ({ at: from + at, cells }));

interface Props {
  table: Table;
  rows: Row[];
  label: string;
  /** For an excerpt: the columns to show, beside each row's number. */
  only?: number[];
  isMarked(row: number, column: string): boolean;
}

export function Grid({ table, rows, label, only, isMarked }: Props) {
  const measures = measuresOf(table);
  const columns = table.columns.flatMap((column, index) => {
    if (only && !only.includes(index)) return [];
    const values = rows.map(({ cells }) => cells[index]);
    const isNumber = measures.includes(index);
    return { column, index, isNumber, texts: isNumber ? numbers(values, column.unit) : values.map(cellText) };
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="grid" tabIndex={0} aria-label={label}>
      <table>
        <thead>
          <tr>
            {only && <th class="place">Row</th>}
            {columns.map(({ column, index, isNumber }) => (
              <th key={index} scope="col" class={isNumber ? "number" : undefined}>
                {capitalize(heading(column))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ at, cells }, row) => (
            <tr key={at}>
              {only && <td class="place">{formatNumber(at + 1)}</td>}
              {columns.map(({ column, index, isNumber, texts }) => {
                const text = texts[row] ?? "";
                const looks = [isNumber && "number", cells[index] === null && "blank", text.length > 40 && "long"];
                return (
                  <td key={index} class={looks.filter(Boolean).join(" ")}>
                    {isMarked(at, column.name) ? <mark>{text}</mark> : text}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
