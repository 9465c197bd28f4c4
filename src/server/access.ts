import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { isLoopback } from "../../services/http/address.js";
import { DEFAULT_USER } from "../../state/user.js";

/** What `access` leaves for the routes: who is calling. */
export type Caller = { Variables: { user: string } };

export interface Access {
  /** Whether the server listens on loopback only. */
  loopback: boolean;
  key?: string;
}

/** These show no records, so they need no key. */
const OPEN_PATHS = ["/health", "/swagger.json", "/api-docs"];

const digest = (text: string) => createHash("sha256").update(text).digest();

/** The Host and Origin checks keep a page in the user's browser from reaching a server that has no key. */
export function access({ loopback, key }: Access): MiddlewareHandler<Caller> {
  return async (context, next) => {
    const address = new URL(context.req.url);
    if (loopback && !isLoopback(address))
      throw new HTTPException(403, { message: "That Host is not this machine. Use localhost or 127.0.0.1." });
    const origin = context.req.header("origin");
    if (origin !== undefined && !(URL.canParse(origin) && new URL(origin).host === address.host))
      throw new HTTPException(403, { message: "Requests from a page of another origin are refused." });
    const given = /^Bearer +(.*)/i.exec(context.req.header("authorization") ?? "")?.[1] ?? "";
    if (key && !OPEN_PATHS.includes(context.req.path) && !timingSafeEqual(digest(given), digest(key))) {
      context.header("www-authenticate", "Bearer");
      throw new HTTPException(401, { message: "The key is missing or wrong. Send it as Authorization: Bearer KEY." });
    }
    context.set("user", DEFAULT_USER);
    await next();
  };
}
