import { createHash } from "node:crypto";
import { unescape as decoded } from "node:querystring";
import { isDeepStrictEqual } from "node:util";
import type { Context, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { isLoopback } from "../../services/http/address.js";
import { AssayError } from "../../state/errors.js";
import { SERVE_KEY } from "../../state/server-settings.js";
import type { Settings } from "../../state/settings.js";
import { type Caller, DEFAULT_USER, READ_ONLY, Role } from "../../state/user.js";
import type { Env } from "./served.js";

export interface Access extends Pick<Settings, "serveKey" | "serveKeys" | "allowedHosts"> {
  /** Whether the server listens on loopback only. */
  loopback: boolean;
}

/** Health and the static page. */
const OPEN = /^\/(|ok|health|ready|page\/[\w.-]+)$/;
/** Open too where the one `serveKey` is all there is, since programs written for that fetch them without it. */
const DESCRIPTIONS = /^\/(swagger\.json|api-docs)$/;

const LOCAL: Caller = { user: DEFAULT_USER, role: "write" };

/** Keys are looked up by their digests, so that the time taken tells nothing of them. */
const digest = (text: string) => createHash("sha256").update(text).digest("hex");

export const hasKeys = ({ serveKey, serveKeys }: Omit<Access, "loopback">) => Boolean(serveKey) || serveKeys.length > 0;

/** Names are percent-encoded where they hold a space or one of the signs that part an entry. */
const channelsIn = (limit: string) => [...new Set(limit.match(/[^+]+/g)?.map((name) => decoded(name)))].sort();

export function callersByKey({ serveKey, serveKeys }: Omit<Access, "loopback">): Map<string, Caller> {
  const callers = new Map(serveKey ? [[digest(serveKey), LOCAL]] : []);
  for (const entry of serveKeys) {
    const [, user = "", role, limit, key = ""] = SERVE_KEY.exec(entry) ?? [];
    if (callers.has(digest(key))) {
      throw new AssayError("bad_setting", `A key of ${user} is listed twice. Give each entry of serveKeys its own.`);
    }
    const channels = limit === undefined ? undefined : channelsIn(limit);
    // Threads and results are the user's, so a narrower key could read what a wider one, or the command line, had asked.
    if (channels && user === DEFAULT_USER) {
      const message = `The user ${user} is also the command line's, which reads all channels. Give that key another user.`;
      throw new AssayError("bad_setting", message);
    }
    if ([...callers.values()].some((other) => other.user === user && !isDeepStrictEqual(other.channels, channels))) {
      const message = `The keys of ${user} are limited to different channels. Give them all the same, or name two users.`;
      throw new AssayError("bad_setting", message);
    }
    callers.set(digest(key), { user, role: Role.parse(role), ...(channels && { channels }) });
  }
  return callers;
}

/** Keeps a page in the user's browser from reaching a server that has no key. */
export function sameSite({ loopback, allowedHosts }: Access): MiddlewareHandler<Env> {
  const allowed = allowedHosts.map((host) => host.toLowerCase());
  const isAllowed = ({ host, hostname }: URL) => allowed.includes(host) || allowed.includes(hostname);
  return async ({ req }, next) => {
    const address = new URL(req.url);
    if ((loopback || allowed.length > 0) && !isLoopback(address) && !isAllowed(address)) {
      const message = "That Host is not this machine. Use localhost or 127.0.0.1, or list it in AGENT_ALLOWED_HOSTS.";
      throw new HTTPException(403, { message });
    }
    const origin = req.header("origin");
    if (origin !== undefined && !(URL.canParse(origin) && [address.host, ...allowed].includes(new URL(origin).host)))
      throw new HTTPException(403, { message: "Requests from a page of another origin are refused." });
    await next();
  };
}

/** Every route needs a key, once any is set, unless it is listed here. */
export function signIn(access: Access): MiddlewareHandler<Env> {
  const callers = callersByKey(access);
  return async (context, next) => {
    const { req } = context;
    const isOpen = OPEN.test(req.path) || (access.serveKeys.length === 0 && DESCRIPTIONS.test(req.path));
    if (isOpen && (req.method === "GET" || req.method === "HEAD")) return next();
    // The LangGraph SDK sends `x-api-key`.
    const key = /^Bearer +(.*)/i.exec(req.header("authorization") ?? "")?.[1] ?? req.header("x-api-key") ?? "";
    const caller = callers.size === 0 ? LOCAL : callers.get(digest(key));
    if (!caller) {
      context.header("www-authenticate", "Bearer");
      throw new HTTPException(401, { message: "The key is missing or wrong. Send it as Authorization: Bearer KEY." });
    }
    context.set("caller", caller);
    await next();
  };
}

export function demandWriter(context: Context<Env>): void {
  if (context.get("caller").role !== "write") throw new HTTPException(403, { message: READ_ONLY });
}
