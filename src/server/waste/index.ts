import { Hono } from "hono";
import { z } from "zod";
import type { ReadContext } from "../../../services/waste/tools/index.js";
import { demandWriter } from "../access.js";
import { bodyOf, queryOf } from "../request.js";
import type { Env } from "../served.js";
import { docsPage } from "./docs-page.js";
import { openApi } from "./openapi.js";
import { ROUTES } from "./routes.js";

const NO_QUERY = z.strictObject({});

export function wasteRoutes(records: ReadContext, { keyed }: { keyed: boolean }): Hono<Env> {
  const app = new Hono<Env>();
  app.get("/swagger.json", (context) => context.json(openApi(keyed)));
  app.get("/api-docs", (context) => context.html(docsPage(openApi(keyed))));
  for (const route of ROUTES) {
    app.on(route.method, route.path, async (context) => {
      if (route.tool.effect !== "read") demandWriter(context);
      const { req: request } = context;
      const call = {
        id: request.param("id") ?? "",
        query: queryOf(request, route.query ?? NO_QUERY),
        body: await bodyOf(request),
      };
      const output = await route.run(call, records, { user: context.get("caller").user, route: "rest" });
      return context.json({ success: true, ...output }, route.status ?? 200);
    });
  }
  return app;
}
