import { Readable } from "node:stream";

interface JsonPost {
  method: "POST";
  headers: Headers;
  data: Readable;
  responseType: "json";
}

/**
 * A JSON post for Google's client. The body is a stream of our own, since the one that the client would make throws an
 * uncaught error, and so ends the process, if the signal is aborted just before the request is sent.
 */
export function jsonPost(body: unknown, headers: Record<string, string> = {}): JsonPost {
  const bytes = Buffer.from(JSON.stringify(body));
  const all = new Headers(headers);
  all.set("content-type", "application/json");
  all.set("content-length", String(bytes.length));
  const data = Readable.from([bytes]).on("error", () => {});
  return { method: "POST", headers: all, data, responseType: "json" };
}
