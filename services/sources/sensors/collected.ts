import { appendFile } from "node:fs/promises";
import type { TableDescription } from "../../../state/source.js";
import { quoteName, quoteText } from "../../query/quote.js";
import { formatNumber } from "../../text/prose.js";
import { listOf } from "../../text/words.js";
import { someOf } from "../files/combine.js";
import type { Workspace } from "../files/part.js";
import { describeMeasurement, type Measurement } from "./describe.js";
import type { FieldValue, Point } from "./line-protocol.js";

type FieldType = Measurement["fields"][number]["type"];

/** How often something occurs, and where it first does. */
export type Tally = { count: number; place: string };

/** From a spooled cell to each type. A cell of another type gives nothing. */
const CASTS: Record<FieldType, (cell: string) => string> = {
  number: (cell) => `TRY_CAST(${cell} AS DOUBLE)`,
  boolean: (cell) => `CASE ${cell} WHEN 'true' THEN true WHEN 'false' THEN false END`,
  text: (cell) => `CASE WHEN ${cell} LIKE 'x_%' THEN decode(unhex(${cell}[2:])) END`,
};
const KINDS: Record<FieldType, string> = { number: "numbers", boolean: "true or false", text: "text" };

/** DuckDB's own limit for a line, by which it sizes its buffers. */
const USUAL_LINE_BYTES = 2_000_000;

const typeOf = (value: FieldValue): FieldType =>
  typeof value === "number" ? "number" : typeof value === "string" ? "text" : "boolean";

/** One measurement's points. They are spooled to a file, so that memory holds only its series and field names. */
export class Collected {
  readonly files = new Set<string>();
  readonly databases = new Set<string>();
  private readonly series = new Map<string, { id: number; tags: Map<string, string> }>();
  private readonly fields = new Map<string, { index: number; types: Map<FieldType, Tally> }>();
  private untimed?: Tally;
  private readonly tagNames = new Set<string>();
  private count = 0;
  private longestLine = 0;
  private pending = "";

  constructor(
    readonly name: string,
    private readonly spool: string,
  ) {}

  /** Of the table so far, with its column of times. */
  get size(): [columns: number, rows: number] {
    return [1 + this.tagNames.size + this.fields.size, this.count];
  }

  seriesId(tags: [string, string][]): number {
    const key = JSON.stringify(tags);
    const known = this.series.get(key) ?? { id: this.series.size, tags: new Map(tags) };
    this.series.set(key, known);
    for (const [name] of tags) this.tagNames.add(name);
    return known.id;
  }

  add(series: number, time: string | undefined, fields: Point["fields"], place: () => string): void {
    const cells: FieldValue[] = [];
    for (const [name, value] of fields) {
      const field = this.fields.get(name) ?? { index: this.fields.size, types: new Map<FieldType, Tally>() };
      if (field.types.size === 0) this.fields.set(name, field);
      const tally = field.types.get(typeOf(value));
      if (tally) tally.count++;
      else field.types.set(typeOf(value), { count: 1, place: place() });
      cells[field.index] = typeof value === "string" ? `x${Buffer.from(value).toString("hex")}` : value;
    }
    if (time === undefined)
      this.untimed = { count: (this.untimed?.count ?? 0) + 1, place: this.untimed?.place ?? place() };
    const line = `${this.count++},${series},${time ?? ""},${cells.join()}\n`;
    this.longestLine = Math.max(this.longestLine, line.length);
    this.pending += line;
  }

  async flush(): Promise<void> {
    const text = this.pending;
    this.pending = "";
    if (text) await appendFile(this.spool, text);
  }

  /** Creates `table`. Points of one series and time become one row, in which each field has its last value. */
  async load(table: string, workspace: Workspace): Promise<TableDescription> {
    const series = [...this.series.values()];
    const tags = [...this.tagNames].sort().map((name) => ({
      name,
      values: [...new Set(series.flatMap(({ tags }) => tags.get(name) ?? []))],
    }));
    const fields = [...this.fields]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { index, types }]) => {
        const [commonest, ...others] = [...types].sort(([, a], [, b]) => b.count - a.count);
        return { name, index, type: commonest?.[0] ?? "number", others: others.map(([, tally]) => tally) };
      });
    const description = describeMeasurement({ name: this.name, source: someOf([...this.files]), tags, fields });
    const places = await workspace.stage(
      tags.length + 1,
      series.map(({ id, tags: own }) => [id, ...tags.map(({ name }) => own.get(name))]),
    );
    const spooled = `read_csv(${quoteText(this.spool)}, auto_detect = false, header = false, delim = ',', quote = '',
      max_line_size = ${Math.max(USUAL_LINE_BYTES, this.longestLine + 1)}, null_padding = true, columns = {line: 'BIGINT', series: 'INTEGER', instant: 'BIGINT',
      ${fields.map((_, index) => `f${index}: 'VARCHAR'`)}})`;
    const merged = `SELECT series, instant,
      ${fields.map(({ type, index }) => `arg_max(${CASTS[type](`f${index}`)}, line) AS v${index}`)}
      FROM ${spooled} GROUP BY series, instant, CASE WHEN instant IS NULL THEN line END`;
    const cells = [
      "make_timestamptz(instant // 1000)::TIMESTAMP",
      ...tags.map((_, index) => `c${index + 1}`),
      ...fields.map(({ index }) => `v${index}`),
    ];
    await workspace.engine.run(
      `CREATE TABLE ${table} AS SELECT ${description.columns.map(({ name }, index) => `${cells[index]} AS ${quoteName(name)}`)}
       FROM (${merged}) JOIN ${places} ON series = c0::INTEGER ORDER BY instant, series`,
    );
    for (const [index, column] of description.columns.slice(tags.length + 1).entries()) {
      const { name, type, others } = fields[index] ?? { type: "number", others: [] };
      const count = formatNumber(others.reduce((sum, tally) => sum + tally.count, 0));
      const unfit = `Values of ${name} that are not ${KINDS[type]} count as missing: ${count}, as on ${others[0]?.place}.`;
      if (others.length > 0) column.warnings = [unfit];
    }
    return { ...description, warnings: this.warnings() };
  }

  private warnings(): string[] {
    const { untimed, name, databases } = this;
    const lacking =
      untimed &&
      `Points of ${name} with no timestamp fall in no period: ${formatNumber(untimed.count)}, as on ${untimed.place}.`;
    const named = [...databases].filter(Boolean);
    const mixed = `The points of ${name} in ${listOf(named)} are read as one table. Export one alone to keep them apart.`;
    return [lacking ?? [], named.length > 1 ? mixed : []].flat();
  }
}
