import { Hono, type MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { type ErrorCode, faultOf } from "../../state/errors.js";
import { Stopping, TooManyRuns } from "../runs/refusals.js";
import { type Access, sameSite, signIn } from "./access.js";
import { type Rate, rateLimit, sizeLimit } from "./limits.js";
import type { Env } from "./served.js";
import { RESET_PATH } from "./waste/routes.js";

const STATUSES: Partial<Record<ErrorCode, 400 | 403 | 404 | 409>> = {
  bad_input: 400,
  declined: 400,
  refused: 403,
  not_found: 404,
  conflict: 409,
};

function statusOf(error: Error) {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof TooManyRuns) return 429;
  return error instanceof Stopping ? 503 : (STATUSES[faultOf(error).code] ?? 500);
}

const SELF = ["'self'"];
const contentSecurityPolicy = {
  defaultSrc: ["'none'"],
  scriptSrc: SELF,
  connectSrc: SELF,
  styleSrc: [...SELF, "'unsafe-inline'"],
  imgSrc: [...SELF, "blob:", "data:"],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
};

/** No name or id holds one, and PostgreSQL cannot even look for one. */
const plainAddress: MiddlewareHandler<Env> = ({ req }, next) => {
  if (req.url.includes("%00")) throw new HTTPException(400, { message: "The address holds a NUL character." });
  return next();
};

interface Guards extends Access, Rate {
  /** Sees every request, the refused ones too. */
  observe?: MiddlewareHandler<Env>;
  /** Told of each failure that is not the caller's fault. */
  onError(error: Error): void;
}

/** An app with no routes yet. Whatever is added to it stands behind every check. */
export function guardedApp(guards: Guards): Hono<Env> {
  const app = new Hono<Env>({ strict: false });
  if (guards.observe) app.use(guards.observe);
  app.use(
    secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }),
    sameSite(guards),
    signIn(guards),
    rateLimit(guards),
    sizeLimit,
    plainAddress,
  );
  app.notFound((context) => {
    const message = `There is no route ${context.req.method} ${context.req.path}. /api-docs lists those under /api, and docs/server.md the rest.`;
    return context.json({ success: false, error: { message } }, 404);
  });
  app.onError((error, context) => {
    const fault = faultOf(error);
    const status = statusOf(error);
    if (status === 500 && !context.req.raw.signal.aborted) guards.onError(error);
    // Existing clients read a failed reset's error as a plain string.
    const plain = context.req.path === RESET_PATH && !(error instanceof HTTPException);
    return context.json({ success: false, error: plain ? fault.message : { message: fault.message } }, status);
  });
  return app;
}
