import { LRUCache } from "lru-cache";
import type { Data } from "../../state/source.js";
import type { Warehouse } from "../sources/warehouse.js";
import { type Ground, OpenUploads } from "./open-uploads.js";
import { Superseded, type Upload, type UploadStore } from "./store.js";

/** How much one process keeps loaded. The user who asked longest ago makes room. */
export const KEPT = { users: 64, fileBytes: 512 * 1024 ** 2, idleMs: 30 * 60_000 };

/** How often a piece of work has `catalogue` ask every source whether it has changed. */
export type Recheck = "always" | "once" | "never";

export const bytesIn = (uploads: Upload[]): number => uploads.reduce((sum, { bytes }) => sum + bytes, 0);
const idsOf = (uploads: Upload[]) => uploads.map(({ id }) => id).join();

/** What each user's questions see: the shared tables, and that user's uploads as the database lists them. */
export class UserData {
  private readonly retiring = new Set<Promise<void>>();
  private readonly kept = new LRUCache<string, OpenUploads>({
    max: KEPT.users,
    maxSize: KEPT.fileBytes,
    sizeCalculation: ({ uploads }) => Math.min(bytesIn(uploads), KEPT.fileBytes),
    ttl: KEPT.idleMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (open) => this.retire(open),
  });

  constructor(
    private readonly store: UploadStore,
    private readonly ground: Ground,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Looks up the user's uploads once, on first use, so take a new one for each piece of work. */
  of(user: string, recheck: Recheck = "always"): Data {
    let checked = recheck === "never";
    const catalogue = async (data: Warehouse) => {
      if (checked) return data.lastCatalogue();
      const read = await data.catalogue();
      checked = recheck === "once";
      return read;
    };
    let found: Promise<OpenUploads | undefined> | undefined;
    const using = async <T>(work: (data: Warehouse) => Promise<T>): Promise<T> => {
      found ??= this.find(user);
      const open = await found;
      if (!open) return work(this.ground.shared);
      try {
        if (!open.retired) return await open.use(work);
      } catch (error) {
        if (!(error instanceof Superseded) || idsOf(await this.store.list(user)) === idsOf(open.uploads)) throw error;
      }
      found = undefined;
      return using(work);
    };
    return {
      catalogue: () => using(catalogue),
      findValues: (...given) => using((data) => data.findValues(...given)),
      nearestValues: (...given) => using((data) => data.nearestValues(...given)),
      pushDown: (...given) => using((data) => data.pushDown(...given)),
      seriesFacts: (...given) => using((data) => data.seriesFacts(...given)),
      select: (...given) => using((data) => data.select(...given)),
    };
  }

  /** The caller must `keep` or `retire` it. */
  open(user: string, uploads: Upload[]): OpenUploads {
    return new OpenUploads(uploads, (upload) => this.store.read(user, upload), this.ground);
  }

  keep(user: string, open: OpenUploads): void {
    this.kept.set(user, open);
  }

  forget(user: string): void {
    this.kept.delete(user);
  }

  retire(open: OpenUploads): void {
    const done: Promise<void> = open
      .retire()
      .catch(this.onError)
      .finally(() => this.retiring.delete(done));
    this.retiring.add(done);
  }

  async close(): Promise<void> {
    this.kept.clear();
    await Promise.all(this.retiring);
  }

  private async find(user: string): Promise<OpenUploads | undefined> {
    const uploads = await this.store.list(user);
    const known = this.kept.get(user);
    if (known && idsOf(known.uploads) === idsOf(uploads)) return known;
    this.forget(user);
    if (uploads.length === 0) return undefined;
    const open = this.open(user, uploads);
    this.keep(user, open);
    return open;
  }
}
