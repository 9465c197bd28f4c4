import { setTimeout as delay } from "node:timers/promises";
import type { Catalogue } from "../../state/catalogue.js";
import { faultOf } from "../../state/errors.js";
import type { Progress } from "../../state/progress.js";
import type { Source, SourceContext, TableDescription } from "../../state/source.js";
import type { Specialist } from "../../state/specialist.js";
import { patiently } from "./patience.js";
import { StoredTable, type Wait } from "./stored-table.js";

/** How long a question waits for a source that hung the last time. The attempt itself goes on. */
const GRACE_MS = 500;

/** Keeps one source's tables up to date. A failure is a `problem`, and the next refresh tries again. */
export class SourceReader {
  state: { version?: string; tables: StoredTable[]; problem?: Catalogue["problems"][number] } = { tables: [] };
  private hung = false;
  private reading?: Promise<void>;

  constructor(
    readonly source: Source,
    private readonly specialist: string,
    private readonly context: SourceContext,
    private readonly isLoading: () => boolean,
  ) {}

  async refresh(): Promise<void> {
    this.reading ??= this.read().finally(() => {
      this.reading = undefined;
    });
    await (this.hung ? Promise.race([this.reading, delay(GRACE_MS)]) : this.reading);
  }

  private readonly wait: Wait = (work, working = () => false) =>
    patiently(work, {
      source: this.source.name,
      timeoutMs: this.context.settings.timeoutMs,
      working: () => working() || this.isLoading(),
      background: this.hung,
    });

  private async read(): Promise<void> {
    const { source, specialist, context, wait } = this;
    let tables: StoredTable[] = [];
    try {
      const version = await wait(source.version());
      if (version === this.state.version) return;
      const described = (await wait(source.describe())).filter(({ columns }) => columns.length > 0);
      const unchanged = ({ name, version }: TableDescription) =>
        this.state.tables.find(({ described }) => version && described.name === name && described.version === version);
      tables = described.map((table) => unchanged(table) ?? new StoredTable(source, specialist, table, context, wait));
      if (!source.run) for (const table of tables) await table.inspect();
      this.state = { version, tables };
      this.hung = false;
    } catch (error) {
      const { code, message } = faultOf(error);
      const isInput = code === "bad_input" || code === "bad_setting";
      this.state = {
        tables: [],
        problem: { source: source.name, code: isInput ? "bad_input" : "unavailable", message },
      };
      this.hung = code === "timeout";
      await Promise.allSettled(tables.map((table) => table.drop()));
    }
  }
}

/** A source that has reported a load and not yet its end is working, however long that takes. */
export function readersOf(
  { name, sources = [] }: Pick<Specialist, "name" | "sources">,
  context: SourceContext,
): SourceReader[] {
  const loads = new Set<string>();
  const progress = (event: Progress) => {
    if (event.type === "load") loads[event.done ? "delete" : "add"](event.source);
    context.progress(event);
  };
  const list = Array.isArray(sources) ? sources : sources({ ...context, progress });
  return list.map((source) => new SourceReader(source, name, context, () => loads.size > 0));
}

/** Refreshes them all at once. */
export async function statesOf(readers: SourceReader[]): Promise<SourceReader["state"][]> {
  await Promise.all(readers.map((reader) => reader.refresh()));
  return readers.map(({ state }) => state);
}
