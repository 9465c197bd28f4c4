import type { Decision } from "../../../state/run.js";
import { Table } from "../../../state/table.js";
import { read, request } from "./request.js";
import { Overview, Started, Threads, Turn, Turns, Uploaded, Uploads, Wiki, WikiPage } from "./shapes.js";

const part = encodeURIComponent;
/** A background run outlives the page. The page lays the text out itself, whatever the server's default format. */
const MANNER = { background: true, context: { format: "plain" } };

/** The most rows that the server gives at once. */
export const MOST_ROWS = 10_000;

export const api = {
  overview: () => read(Overview, "GET", "assay/overview"),
  threads: (limit: number, offset: number) => read(Threads, "GET", `assay/threads?limit=${limit}&offset=${offset}`),
  turns: (thread: string, offset = 0) => read(Turns, "GET", `assay/threads/${part(thread)}?offset=${offset}`),
  removeThread: (thread: string) => request("DELETE", `assay/threads/${part(thread)}`),
  ask: (question: string, thread?: string) => read(Started, "POST", "ask", { body: { question, thread, ...MANNER } }),
  decide: (thread: string, decision: Decision) =>
    read(Started, "POST", `assay/threads/${part(thread)}/decision`, { body: { ...decision, ...MANNER } }),
  turn: (run: string) => read(Turn, "GET", `assay/runs/${part(run)}`),
  events: (run: string, signal: AbortSignal) =>
    request("GET", `assay/runs/${part(run)}`, { accept: "text/event-stream", signal }),
  cancel: (run: string) => request("POST", `assay/runs/${part(run)}/cancel`),
  rows: (table: string, offset: number, limit: number) =>
    read(Table, "GET", `assay/results/${part(table)}?offset=${offset}&limit=${limit}`),
  file: async (table: string, format: string) =>
    (await request("GET", `assay/results/${part(table)}/download?format=${format}`)).blob(),
  wiki: () => read(Wiki, "GET", "assay/wiki"),
  refreshWiki: () => request("POST", "assay/wiki/refresh"),
  wikiPage: (path: string) => read(WikiPage, "GET", `assay/wiki/${part(path)}`),
  uploads: () => read(Uploads, "GET", "assay/uploads"),
  upload: (file: File) => read(Uploaded, "PUT", `assay/uploads/${part(file.name)}`, { body: file }),
  removeUpload: (name: string) => request("DELETE", `assay/uploads/${part(name)}`),
};

/** Rows `from` up to `to`. The server is asked only for those that the answer does not carry. */
export async function rowsOf(table: Table, from: number, to: number): Promise<Table["rows"]> {
  const end = Math.min(to, table.row_count);
  const rows = table.rows.slice(from, end);
  for (let next = from + rows.length; next < end; next += MOST_ROWS) {
    rows.push(...(await api.rows(table.id, next, Math.min(MOST_ROWS, end - next))).rows);
  }
  return rows;
}
