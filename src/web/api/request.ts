import { z } from "zod";

const STORED = "assay.key";
const UNREACHABLE = "The server cannot be reached. Check that it is running, then try again.";
const Refusal = z.object({ error: z.object({ message: z.string() }) });

/** The key stays in this browser, and travels only in a header. */
export const key = {
  get: () => localStorage.getItem(STORED),
  set: (value: string) => localStorage.setItem(STORED, value),
  forget: () => localStorage.removeItem(STORED),
};

/** Sent to `window` when the server wants a key. */
export const KEY_WANTED = "assay:key-wanted";

/** Its message is fit to show. `status` is 0 when no reply came. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

interface Options {
  body?: Blob | object;
  accept?: string;
  signal?: AbortSignal;
}

/** Paths are relative, so that the page also works behind a proxy's prefix. */
export async function request(method: string, path: string, { body, accept, signal }: Options = {}): Promise<Response> {
  const headers = new Headers({ accept: accept ?? "application/json" });
  if (key.get()) headers.set("authorization", `Bearer ${key.get()}`);
  if (body) headers.set("content-type", body instanceof Blob ? "application/octet-stream" : "application/json");
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(path, { method, headers, body: sent, signal, cache: "no-store" }).catch(() => {
    throw new RequestError(UNREACHABLE, 0);
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event(KEY_WANTED));
  const refusal = Refusal.safeParse(await response.json().catch(() => undefined));
  throw new RequestError(refusal.data?.error.message ?? wordsFor(response.status), response.status);
}

/** For a refusal that is a proxy's and not Assay's. */
function wordsFor(status: number): string {
  if (status === 413) return "That is too large for the server. Send something smaller.";
  if (status === 429) return "Too many requests. Wait a minute, then try again.";
  return status >= 500 ? UNREACHABLE : `The server refused the request, with status ${status}.`;
}

export async function read<T>(shape: z.ZodType<T>, ...call: Parameters<typeof request>): Promise<T> {
  const response = await request(...call);
  const reply = shape.safeParse(await response.json().catch(() => undefined));
  if (!reply.success) throw new RequestError("The server's reply could not be read. Reload the page.", response.status);
  return reply.data;
}
