import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TableInfo } from "../../state/catalogue.js";
import { AssayError } from "../../state/errors.js";
import type { SourceContext } from "../../state/source.js";
import type { Specialist } from "../../state/specialist.js";
import { onFirstUse } from "../on-first-use.js";
import { type FileSource, fileSource } from "../sources/files/index.js";
import { Warehouse } from "../sources/warehouse.js";
import { besideShared } from "./source.js";
import type { Upload } from "./store.js";

export interface Ground {
  shared: Warehouse;
  specialists: Specialist[];
  context: SourceContext;
  /** The specialist that answers from each kind of file. */
  answeredBy: { tables: string; points: string };
}

/** One list of a user's uploads, loaded beside the shared tables. It does no I/O until it is used. */
export class OpenUploads {
  /** Once true, `use` must not be called. What is under way goes on. */
  retired = false;
  private readonly id = crypto.randomUUID();
  private readonly sources: FileSource[] = [];
  private readonly uses = new Set<Promise<unknown>>();
  private readonly warehouse = onFirstUse(() => this.open());

  constructor(
    readonly uploads: Upload[],
    private readonly bytesOf: (upload: Upload) => AsyncIterable<Buffer>,
    private readonly ground: Ground,
  ) {}

  async use<T>(work: (data: Warehouse) => Promise<T>): Promise<T> {
    const done = this.warehouse.get().then(work);
    this.uses.add(done);
    return done.finally(() => this.uses.delete(done));
  }

  /** The tables that hold rows of one file. Throws the reader's message if any file cannot be read. */
  tablesOf(name: string): Promise<TableInfo[]> {
    return this.use(async (data) => {
      const { tables } = await data.catalogue();
      const path = join(await this.folder(), name);
      const [problem] = data.ownProblems();
      if (problem) throw new AssayError(problem.code, problem.message);
      const names = this.sources.flatMap((source) => data.namesOf(source, source.tablesOf(path)));
      return tables.filter((table) => names.includes(table.name));
    });
  }

  /** Frees its rows and files, as soon as nothing uses them. */
  async retire(): Promise<void> {
    this.retired = true;
    await Promise.allSettled(this.uses);
    await (await this.warehouse.ifMade())?.release();
    for (const source of this.sources) await source.drop();
    await rm(join(await this.folder(), ".."), { recursive: true, force: true });
  }

  /** Files that form one table and share no word are named after their folder. */
  private async folder(): Promise<string> {
    return join(await this.ground.context.engine.scratch(), this.id, "uploads");
  }

  private async open(): Promise<Warehouse> {
    const { shared, specialists, context, answeredBy } = this.ground;
    const folder = await this.folder();
    await mkdir(folder, { recursive: true });
    for (const upload of this.uploads) await writeFile(join(folder, upload.name), this.bytesOf(upload));
    const paths = this.uploads.map(({ name }) => join(folder, name));
    const { maxUploadMb } = context.settings;
    const limit = {
      bytes: maxUploadMb * 1024 ** 2,
      fault: `unpacks to more than ${maxUploadMb} MB. Split it, or raise AGENT_MAX_UPLOAD_MB.`,
    };
    const sources = (["tables", "points"] as const).map((kind) => ({
      name: answeredBy[kind],
      sources: (given: SourceContext) => {
        const uncorrected = { ...given, settings: { ...given.settings, catalogue: {} } };
        const source = besideShared(fileSource(paths, uncorrected, kind, limit), () => shared.takenNames());
        this.sources.push(source);
        return [source];
      },
    }));
    return new Warehouse({ specialists, context, shared, sources });
  }
}
