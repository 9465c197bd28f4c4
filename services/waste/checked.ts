import { resolve } from "node:path";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Progress } from "../../state/progress.js";
import type { Settings } from "../../state/settings.js";
import { Kind, type WasteRecord } from "../../state/waste.js";
import { type Written, writtenBy } from "./audit.js";
import type { Author, Counts, Edit, ImportSummary, Waste } from "./contract.js";
import { changesOf, checkReferences, notFound } from "./edits.js";
import type { Place } from "./place.js";
import { findRecords, isSame, keyOf, noCounts, staleError } from "./record.js";
import type { Change, WasteStore } from "./store.js";

export class CheckedWaste implements Waste {
  private turns?: ReturnType<Place["turns"]>;

  constructor(
    readonly store: WasteStore,
    private readonly context: Pick<Place, "audit" | "turns"> & { settings: Settings; now: () => Date },
  ) {}

  async get<K extends Kind>(kind: K, id: string): Promise<WasteRecord<K>> {
    const [record] = (await this.store.list(kind, [{ field: "id", test: "in", values: [id] }], 1)).records;
    if (!record) throw notFound({ kind, id });
    return record;
  }

  async prepare(edits: Edit[]): Promise<Required<Change>[]> {
    const changes = await changesOf(this.store, edits);
    await checkReferences(this.store, changes, "bad_input");
    return changes;
  }

  commit(changes: Required<Change>[], author: Author): Promise<void> {
    return this.alone(async () => {
      const due = await this.stillDue(changes, author);
      if (due.length === 0) return;
      const stored = await findRecords(this.store, due);
      const stale = due.find((change) => !isSame(stored.get(keyOf(change)), change.before));
      if (stale) throw staleError(stale);
      await checkReferences(this.store, due, "conflict");
      await this.logged(due.map(writtenBy), author, async () => {
        await this.store.apply(due);
        await this.undoIfOrphaning(due);
      });
    });
  }

  async counts(): Promise<Counts> {
    const counts = noCounts();
    for (const kind of Kind.options) {
      if (this.store.count) counts[kind] = await this.store.count(kind);
      else for await (const { records } of this.store.scan(kind)) counts[kind] += records.length;
    }
    return counts;
  }

  reset(author: Author): Promise<Counts> {
    return this.alone(async () => {
      const earlier = (await this.entriesWithKey(author)).find(({ outcome }) => outcome !== "not_made");
      if (earlier?.outcome === "interrupted") {
        throw new AssayError("conflict", "That reset was interrupted. Look at the records, and ask again.");
      }
      if (earlier) return earlier.action === "reset" ? earlier.removed : noCounts();
      const removed = await this.counts();
      await this.logged([{ action: "reset", removed }], author, () => this.store.clear());
      return removed;
    });
  }

  async import(path: string, author: Author, progress?: (event: Progress) => void): Promise<ImportSummary> {
    const { importRecords } = await import("./import/index.js");
    return importRecords(path, {
      ...this.context,
      store: this.store,
      progress,
      alone: (work) => this.alone(work),
      write: (counts, batches, warn) =>
        this.logged([{ action: "import", path: resolve(path), ...counts }], author, ([entry]) =>
          this.store.apply(this.loggingUpdates(batches, resolve(path), author, entry), warn),
        ),
    });
  }

  async close(): Promise<void> {
    await this.turns?.close();
    await this.store.close();
  }

  /** No other writer to this store that shares this place runs meanwhile, so what `work` has checked stays true. */
  private async alone<T>(work: () => Promise<T>): Promise<T> {
    this.turns ??= this.context.turns(this.store.name);
    return this.turns.take(async () => {
      await this.settle();
      return work();
    });
  }

  /** The store gets no update of an import until what it overwrites is in the log. */
  private async *loggingUpdates(
    batches: AsyncIterable<Required<Change>[]>,
    imported_from: string,
    author: Author,
    entry?: number,
  ): AsyncGenerator<Change> {
    const { audit, now } = this.context;
    for await (const batch of batches) {
      const updates = batch.filter(({ before }) => before).map((change) => ({ ...writtenBy(change), imported_from }));
      if (updates.length > 0) await audit.begin(this.store.name, author, now(), updates, entry);
      yield* batch;
    }
  }

  private async logged(entries: Written[], author: Author, write: (numbers: number[]) => Promise<void>): Promise<void> {
    const { audit, now } = this.context;
    const numbers = await audit.begin(this.store.name, author, now(), entries);
    try {
      await write(numbers);
    } catch (error) {
      // A write that got no answer may still arrive, so it is left for the next writer to settle.
      if (!["timeout", "unavailable"].includes(faultOf(error).code)) await this.settle().catch(() => {});
      throw error;
    }
    await audit.end(numbers, "done");
  }

  /** Finds out what became of the writes whose end nobody saw. */
  private async settle(): Promise<void> {
    const { audit } = this.context;
    const open = await audit.find({ store: this.store.name, outcome: "begun" });
    const stored = await findRecords(
      this.store,
      open.filter((entry) => "id" in entry),
    );
    const outcomes = open.map((entry) => {
      if (!("id" in entry)) return "interrupted";
      const record = stored.get(keyOf(entry));
      return isSame(record, entry.after) ? "done" : isSame(record, entry.before) ? "not_made" : "interrupted";
    });
    for (const outcome of new Set(outcomes)) {
      const numbers = open.filter((_, index) => outcomes[index] === outcome).map(({ number }) => number);
      await audit.end(numbers, outcome);
    }
  }

  private async entriesWithKey({ user, key }: Author) {
    return key ? this.context.audit.find({ store: this.store.name, user, key }) : [];
  }

  /** Under a key that has been used, only what that write began and did not make. */
  private async stillDue(changes: Required<Change>[], author: Author): Promise<Required<Change>[]> {
    const entries = await this.entriesWithKey(author);
    if (!entries.some(({ outcome }) => outcome === "done")) return changes;
    const latest = new Map(entries.toReversed().flatMap((entry) => ("id" in entry ? [[keyOf(entry), entry]] : [])));
    return changes.filter((change) => (latest.get(keyOf(change))?.outcome ?? "done") !== "done");
  }

  /** A writer from another place does not wait its turn. Of two that race and then look, at least one sees the other. */
  private async undoIfOrphaning(made: Required<Change>[]): Promise<void> {
    try {
      await checkReferences(this.store, made, "conflict");
    } catch (error) {
      // The write stands if only this second look failed.
      if (!(error instanceof AssayError && error.code === "conflict")) return;
      await this.store.apply(
        made.map((change) => ({ ...change, before: change.after, after: change.before })).reverse(),
      );
      throw error;
    }
  }
}
