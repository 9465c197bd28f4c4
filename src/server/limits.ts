import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { except } from "hono/combine";
import { HTTPException } from "hono/http-exception";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { LIMITS } from "../../state/limits.js";
import type { Settings } from "../../state/settings.js";
import type { Env } from "./served.js";

const TEAM_REQUESTS_PER_MINUTE = 600;

export type Rate = Pick<Settings, "requestsPerMinute" | "serveKeys">;

export function rateLimit({ requestsPerMinute, serveKeys }: Rate): MiddlewareHandler<Env> {
  const points = requestsPerMinute ?? (serveKeys.length > 0 ? TEAM_REQUESTS_PER_MINUTE : 0);
  const limiter = new RateLimiterMemory({ points, duration: 60 });
  return async (context, next) => {
    const caller = context.get("caller");
    try {
      if (points > 0 && caller) await limiter.consume(caller.user);
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const seconds = Math.ceil(refusal.msBeforeNext / 1000);
      context.header("retry-after", String(seconds));
      throw new HTTPException(429, { message: `The limit is ${points} requests a minute. Try again in ${seconds} s.` });
    }
    await next();
  };
}

function tooLarge(): never {
  const message = "The request is larger than 1 MB. Send less at a time, or use an upload or assay import.";
  throw new HTTPException(413, { message });
}

/** A body that was opened and left unread cannot be drained, and would cost the connection its next request. */
const declaredLimit: MiddlewareHandler = (context, next) =>
  Number(context.req.header("content-length")) > LIMITS.requestBytes ? tooLarge() : next();

/** Uploads have a limit of their own. */
export const sizeLimit = except(
  "/assay/uploads/*",
  declaredLimit,
  bodyLimit({ maxSize: LIMITS.requestBytes, onError: tooLarge }),
);
