import { useLayoutEffect, useRef } from "preact/hooks";
import { chart } from "../../../services/output/chart.js";
import { type Series, seriesOf } from "../../../services/output/series.js";
import { blocksOf } from "../../../services/reports/blocks.js";
import { formatNumber } from "../../../services/text/prose.js";
import type { Answer } from "../../../state/answer.js";
import type { Table } from "../../../state/table.js";
import { MOST_ROWS, rowsOf } from "../api/index.js";
import { useLoaded } from "../use-loaded.js";

/** What a report would draw of the answer. A course in time is fetched whole, since its first rows would mislead. */
async function drawable(answer: Answer, table: Table): Promise<Table | undefined> {
  const isCourse = table.row_count <= MOST_ROWS && seriesOf(table)?.times;
  const data = [isCourse ? { ...table, rows: await rowsOf(table, 0, MOST_ROWS) } : table];
  const asked = { type: "question" as const, text: "", follows: false, answer: { ...answer, data } };
  return blocksOf([asked], { title: "", made: "", once: [] }).find((block) => block.type === "table")?.drawn?.table;
}

/** The same drawing as in a report. The style sheet gives it the theme's colours. */
export function Chart({ answer, table }: { answer: Answer; table: Table }) {
  const { value: drawn } = useLoaded(() => drawable(answer, table), [table]);
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // `chart` escapes every text from the data.
    const parsed = drawn && new DOMParser().parseFromString(chart(drawn, ""), "image/svg+xml");
    if (parsed) frame.current?.replaceChildren(parsed.documentElement);
  }, [drawn]);
  const series = drawn && seriesOf(drawn);
  if (!series) return null;
  const kind = series.times ? (series.groups ? "lines" : "line") : "bars";
  return (
    <div class={`chart ${kind}`} role="img" aria-label={`Chart of ${series.panels[0]?.title}, from the table below`}>
      <div class="drawing" ref={frame} />
      {kind === "bars" && <NarrowBars series={series} />}
    </div>
  );
}

/** For a phone, on which the drawing's labels would be too small to read. From zero, as there. */
function NarrowBars({ series: { labels, panels } }: { series: Series }) {
  const { title, values = [] } = panels[0] ?? {};
  const known = values.map((value) => value ?? 0);
  const [low, high] = [Math.min(0, ...known), Math.max(0, ...known)];
  const share = (length: number) => `${(100 * length) / (high - low)}%`;
  return (
    <div class="narrow-bars">
      <p class="quiet">{title}</p>
      {values.map((value, row) => (
        <div key={row}>
          <span>{labels[row]}</span>
          <span>{value === null ? "no value" : formatNumber(value)}</span>
          <i style={{ marginLeft: share(Math.min(0, value ?? 0) - low), width: share(Math.abs(value ?? 0)) }} />
        </div>
      ))}
    </div>
  );
}
