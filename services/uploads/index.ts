import pLimit, { type LimitFunction } from "p-limit";
import { AssayError } from "../../state/errors.js";
import type { SourceContext } from "../../state/source.js";
import { checkedName, isSameName } from "./file-name.js";
import { Superseded, type Upload, type UploadStore } from "./store.js";
import { bytesIn, type UserData } from "./user-data.js";

/** What one user may keep: this many files, which together are as large as this many of the largest allowed. */
export const ALLOWANCE = { files: 20, fullFiles: 5 };
const READS_AT_ONCE = 2;
const MEGABYTE = 1024 ** 2;

export interface Accepted extends Pick<Upload, "name" | "bytes"> {
  tables: string[];
  warnings: string[];
}

/** Adds and removes the files that only their user's questions see. */
export class Uploads {
  readonly maxBytes: number;
  private readonly reading = pLimit(READS_AT_ONCE);
  /** A user's uploads take turns, so that bytes which no list counts yet cannot pile up. */
  private readonly turns = new Map<string, LimitFunction>();

  constructor(
    private readonly store: UploadStore,
    private readonly data: UserData,
    private readonly context: Pick<SourceContext, "settings" | "now">,
  ) {
    this.maxBytes = Math.floor(context.settings.maxUploadMb * MEGABYTE);
  }

  list(user: string): Promise<Upload[]> {
    return this.store.list(user);
  }

  /** Nothing changes unless the file can be read, together with the user's others. */
  async add(user: string, given: string, body: AsyncIterable<Uint8Array>): Promise<Accepted> {
    const [name, id] = [checkedName(given), crypto.randomUUID()];
    const turn = this.turns.get(user) ?? pLimit(1);
    this.turns.set(user, turn);
    return turn(async () => {
      try {
        const size = await this.store.write(user, id, body);
        if (size.bytes === 0) throw new AssayError("bad_input", `${name} is empty. Export it again.`);
        return await this.accept(user, { id, name, ...size, createdAt: this.context.now().toISOString() });
      } finally {
        await this.store.discard(user, [id]);
      }
    });
  }

  async remove(user: string, given: string): Promise<void> {
    const before = await this.store.list(user);
    const found = before.find(({ name }) => isSameName(name, checkedName(given)));
    if (!found) throw new AssayError("not_found", `You have no upload named ${checkedName(given)}.`);
    const after = before.filter((upload) => upload !== found);
    if (!(await this.store.swap(user, before, after))) return this.remove(user, given);
    this.data.forget(user);
    await this.store.discard(user, [found.id]);
  }

  /** Starts again whenever another process changes the list first. */
  private async accept(user: string, upload: Upload): Promise<Accepted> {
    const { name, bytes } = upload;
    const before = await this.store.list(user);
    const earlier = before.find((other) => isSameName(other.name, name));
    const after = earlier ? before.map((other) => (other === earlier ? upload : other)) : [...before, upload];
    this.checkAllowance(after);
    const open = this.data.open(user, after);
    let isKept = false;
    try {
      const tables = await this.reading(() => open.tablesOf(name));
      isKept = await this.store.swap(user, before, after);
      if (isKept) {
        this.data.keep(user, open);
        if (earlier) await this.store.discard(user, [earlier.id]);
        const warnings = tables.flatMap((table) => [table, ...table.columns].flatMap((part) => part.warnings));
        return { name, bytes, tables: tables.map((table) => table.name), warnings: [...new Set(warnings)] };
      }
    } catch (error) {
      const changed = error instanceof Superseded && JSON.stringify(await this.list(user)) !== JSON.stringify(before);
      if (!changed) throw error;
    } finally {
      if (!isKept) this.data.retire(open);
    }
    return this.accept(user, upload);
  }

  private checkAllowance(uploads: Upload[]): void {
    const { files, fullFiles } = ALLOWANCE;
    if (uploads.length <= files && bytesIn(uploads) <= fullFiles * this.maxBytes) return;
    const megabytes = Number((fullFiles * this.context.settings.maxUploadMb).toPrecision(12));
    throw new AssayError("conflict", `You may keep ${files} uploads, of ${megabytes} MB in all. Remove one first.`);
  }
}
