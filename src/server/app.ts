import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import type { ReadContext } from "../../services/waste/tools/index.js";
import { type ErrorCode, faultOf } from "../../state/errors.js";
import { LIMITS } from "../../state/limits.js";
import { type Access, access, type Caller } from "./access.js";
import { docsPage } from "./docs-page.js";
import { openApi } from "./openapi.js";
import { bodyOf, queryOf } from "./request.js";
import { RESET_PATH, ROUTES } from "./routes.js";

const STATUSES: Partial<Record<ErrorCode, 400 | 404 | 409>> = {
  bad_input: 400,
  declined: 400,
  not_found: 404,
  conflict: 409,
};

export interface AppOptions extends Access {
  /** Told of each failure that is not the caller's fault. */
  onError(error: Error): void;
}

function refuse(status: 404 | 413, message: string): never {
  throw new HTTPException(status, { message });
}

export function createApp(records: ReadContext, options: AppOptions): Hono<Caller> {
  const app = new Hono<Caller>({ strict: false });
  app.use(
    secureHeaders({
      contentSecurityPolicy: { defaultSrc: ["'none'"], styleSrc: ["'unsafe-inline'"] },
      strictTransportSecurity: false,
    }),
    access(options),
    bodyLimit({
      maxSize: LIMITS.requestBytes,
      onError: () => refuse(413, "The request is larger than 1 MB. Send one record at a time, or use assay import."),
    }),
  );

  const keyed = Boolean(options.key);
  app.get("/health", (context) => context.json({ success: true, status: "ok", timestamp: records.now() }));
  app.get("/swagger.json", (context) => context.json(openApi(keyed)));
  app.get("/api-docs", (context) => context.html(docsPage(openApi(keyed))));

  for (const route of ROUTES) {
    app.on(route.method, route.path, async (context) => {
      const { req: request } = context;
      const call = { id: request.param("id") ?? "", query: queryOf(request, route.query), body: await bodyOf(request) };
      const output = await route.run(call, records, { user: context.get("user"), route: "rest" });
      return context.json({ success: true, ...output }, route.status ?? 200);
    });
  }

  app.all("*", ({ req }) => refuse(404, `There is no route ${req.method} ${req.path}. /api-docs lists them.`));
  app.onError((error, context) => {
    const fault = faultOf(error);
    const status = error instanceof HTTPException ? error.status : (STATUSES[fault.code] ?? 500);
    if (status === 500) options.onError(error);
    // Existing clients read a failed reset's error as a plain string.
    const plain = context.req.path === RESET_PATH && !(error instanceof HTTPException);
    return context.json({ success: false, error: plain ? fault.message : { message: fault.message } }, status);
  });
  return app;
}
