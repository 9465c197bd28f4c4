import type { z } from "zod";
import { AssayError, LastingOutage } from "../../state/errors.js";
import type { Service, WebReply } from "../../state/web.js";

/** Throws unless the status is a success. `reason` is the service's own explanation, if the reply holds one. */
export function expectOk({ name, setting }: Service, { status }: Pick<WebReply, "status">, reason?: string): void {
  if (status < 300) return;
  const said = reason ? `HTTP ${status}: ${reason.replace(/\s+/g, " ").slice(0, 200)}` : `HTTP ${status}`;
  if (status === 429) throw new AssayError("unavailable", `${name} is limiting requests (${said}). Try again later.`);
  if (status >= 500) throw new AssayError("unavailable", `${name} failed (${said}). Try again later.`);
  if (status === 401 || status === 403)
    throw new AssayError("bad_key", `${name} refused access (${said}). Check its key.`);
  throw new LastingOutage(`${name} refused the request (${said}). Check ${setting}.`);
}

/** A proxy's page, or a reply that broke off, counts as an outage. */
export function unreadable({ name, setting }: Service, isPage: boolean): AssayError {
  const sent = isPage ? "a web page in place of data" : "a reply that is broken or of another form";
  return new AssayError("unavailable", `${name} sent ${sent}. Try again, or check ${setting}.`);
}

export function jsonOf<T>(service: Service, { text }: Pick<WebReply, "text">, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(parseJson(text));
  if (parsed.success) return parsed.data;
  throw unreadable(service, /^\s*</.test(text));
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
