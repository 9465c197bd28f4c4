import { useState } from "preact/hooks";
import type { FigureSource } from "../../../state/evidence.js";
import type { Table } from "../../../state/table.js";
import { Grid } from "../answer/grid.js";
import { Failure } from "../failure.js";
import { useLoaded } from "../use-loaded.js";
import { spaced } from "../words.js";
import { excerptOf } from "./excerpt.js";

const ROWS = { first: 10, more: 100 };

/** The rows, query and source of one table behind a figure. */
export function TableEvidence({ table, source }: { table: Table; source: FigureSource }) {
  return (
    <>
      {source.kind !== "query" && table.row_count > 0 && <Rows table={table} source={source} />}
      {table.query && (
        <section>
          <h3>{/^\s*\(*(select|with|from)\s/i.test(table.query) || table.source ? "Query" : "Formula"}</h3>
          <pre>{table.query}</pre>
        </section>
      )}
      <section>
        <h3>Source</h3>
        <p>{table.source ?? `The ${spaced(table.tool ?? "earlier")} step`}</p>
        {table.complete === false && <p class="caution">The source cut this result short.</p>}
      </section>
    </>
  );
}

function Rows({ table, source }: { table: Table; source: FigureSource }) {
  const loaded = useLoaded(() => excerptOf(table, source), []);
  const [limit, setLimit] = useState(ROWS.first);
  const excerpt = loaded.value;
  return (
    <section>
      <h3>
        In the result <span>{excerpt?.caption}</span>
      </h3>
      <Failure of={loaded} />
      {!excerpt && !loaded.error && <p class="quiet">Fetching the rows…</p>}
      {excerpt && excerpt.rows.length > 0 && (
        <Grid
          table={table}
          rows={excerpt.rows.slice(0, limit)}
          only={excerpt.columns}
          isMarked={excerpt.isMarked}
          label="Rows behind the figure"
        />
      )}
      {excerpt && excerpt.rows.length > limit && (
        <button type="button" class="link" onClick={() => setLimit(limit + ROWS.more)}>
          Show more
        </button>
      )}
    </section>
  );
}
