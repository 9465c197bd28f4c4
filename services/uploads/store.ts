import type { Kysely } from "kysely";
import { z } from "zod";
import { Records } from "../stores/records.js";
import type { Schema } from "../stores/schema.js";

const Upload = z.object({
  /** New for each content. */
  id: z.string(),
  name: z.string(),
  bytes: z.number(),
  chunks: z.number(),
  createdAt: z.string(),
});
export type Upload = z.infer<typeof Upload>;

const Listed = Upload.array();

const [LIST, CHUNK] = ["uploads", "upload_chunk"];
const CHUNK_BYTES = 512 * 1024;
/** Bytes that no list has taken up after this long were left by a process that died. */
const ABANDONED_MS = 24 * 3600 * 1000;

/** An upload was replaced or removed while its bytes were read. */
export class Superseded extends Error {}

/** Each user's uploads: one record lists them, and the bytes of each are chunks that never change. */
export class UploadStore {
  private readonly lists: Records<Upload[]>;
  private readonly chunks: Records<string>;

  constructor(private readonly db: Kysely<Schema>) {
    this.lists = new Records(db, LIST);
    this.chunks = new Records(db, CHUNK);
  }

  async list(user: string): Promise<Upload[]> {
    return Listed.parse((await this.lists.get({ user }, LIST)) ?? []);
  }

  /** Changes the list, unless another process has changed it since it was `before`. */
  async swap(user: string, before: Upload[], after: Upload[]): Promise<boolean> {
    await this.lists.claim({ user }, LIST, []);
    const { numUpdatedRows } = await this.db
      .updateTable("records")
      .set({ body: textOf(after) })
      .where((where) => where.and({ owner: user, kind: LIST, key: LIST, body: textOf(before) }))
      .executeTakeFirst();
    return numUpdatedRows === 1n;
  }

  async write(user: string, id: string, body: AsyncIterable<Uint8Array>): Promise<Pick<Upload, "bytes" | "chunks">> {
    const size = { bytes: 0, chunks: 0 };
    for await (const chunk of inChunks(body)) {
      await this.chunks.put({ user }, `${id} ${size.chunks++}`, chunk.toString("base64"));
      size.bytes += chunk.length;
    }
    return size;
  }

  async *read(user: string, { id, name, chunks }: Upload): AsyncGenerator<Buffer> {
    for (let index = 0; index < chunks; index++) {
      const chunk = await this.chunks.get({ user }, `${id} ${index}`);
      if (chunk === undefined) throw new Superseded(`Part of ${name} is gone from the database. Upload it again.`);
      yield Buffer.from(chunk, "base64");
    }
  }

  /** Deletes the bytes of those `ids` that the list does not hold, and any that were abandoned. */
  async discard(user: string, ids: string[]): Promise<void> {
    const listed = await this.list(user);
    await this.db
      .deleteFrom("records")
      .where((where) =>
        where.and([
          where.and({ owner: user, kind: CHUNK }),
          ...listed.map(({ id }) => where("key", "not like", `${id} %`)),
          where.or([
            where("created_at", "<", Date.now() - ABANDONED_MS),
            ...ids.map((id) => where("key", "like", `${id} %`)),
          ]),
        ]),
      )
      .execute();
  }
}

/** The schema puts the fields in one order, so equal lists give equal text. */
const textOf = (uploads: Upload[]) => JSON.stringify(Upload.array().parse(uploads));

async function* inChunks(body: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of body) {
    pieces.push(piece);
    size += piece.length;
    if (size < CHUNK_BYTES) continue;
    yield Buffer.concat(pieces.splice(0));
    size = 0;
  }
  if (size > 0) yield Buffer.concat(pieces);
}
