import { useContext, useState } from "preact/hooks";
import { counted, formatNumber } from "../../../services/text/prose.js";
import type { Answer } from "../../../state/answer.js";
import type { Table } from "../../../state/table.js";
import { api, rowsOf } from "../api/index.js";
import { Choice } from "../evidence/chosen.js";
import { Icon } from "../icon.js";
import { useAttempt } from "../shell/notices.js";
import { fileName } from "../words.js";
import { Chart } from "./chart.js";
import { Grid, numbered } from "./grid.js";

/** A year of months is shown whole. */
const ROWS = { whole: 12, first: 8, more: 200 };
/** More than this may be out of sight, so their number is given. */
const MANY_COLUMNS = 6;
const FORMATS = { csv: "CSV", xlsx: "Excel" };

/** A link could not carry the key, so the file is fetched and then handed to the browser. */
async function download({ id, columns }: Table, format: string, title = columns.map(({ name }) => name).join(" ")) {
  const href = URL.createObjectURL(await api.file(id, format));
  Object.assign(document.createElement("a"), { href, download: `${fileName(title)}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A table, and with its `answer` the chart too. */
export function Result({ answer, table }: { answer?: Answer; table: Table }) {
  const { row_count } = table;
  const [rows, setRows] = useState(table.rows.slice(0, row_count > ROWS.whole ? ROWS.first : ROWS.whole));
  const attempt = useAttempt();
  const cells = useContext(Choice).chosen?.figure.source?.cells ?? [];
  const isMarked = (row: number, column: string) =>
    cells.some((cell) => cell.table === table.id && cell.row === row && cell.column === column);
  async function more() {
    const end = (Math.floor(rows.length / ROWS.more) + 1) * ROWS.more;
    setRows([...rows, ...(await rowsOf(table, rows.length, end))]);
  }
  const isCut = rows.length < row_count;
  return (
    <div class="result">
      {answer && <Chart answer={answer} table={table} />}
      <Grid table={table} rows={numbered(rows)} label="Result" isMarked={isMarked} />
      <footer>
        <span aria-live="polite">
          {isCut && `First ${formatNumber(rows.length)} of `}
          {counted(row_count, "row")}
          {table.columns.length > MANY_COLUMNS && `, ${table.columns.length} columns`}
          {table.complete === false && ", cut short by the source"}
        </span>
        {isCut && (
          <button type="button" class="link" onClick={() => attempt(more)}>
            Show more
          </button>
        )}
        <span class="downloads">
          {Object.entries(FORMATS).map(([format, name]) => (
            <button
              key={format}
              type="button"
              class="link"
              aria-label={`Download every row as ${name}`}
              onClick={() => attempt(() => download(table, format, answer?.interpretation))}
            >
              <Icon name="download" /> {name}
            </button>
          ))}
        </span>
      </footer>
    </div>
  );
}
