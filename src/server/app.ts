import type { Hono } from "hono";
import { hasKeys } from "./access.js";
import { askRoutes } from "./ask/index.js";
import { chatRoutes } from "./chat.js";
import { graphqlRoutes } from "./graphql/index.js";
import { guardedApp } from "./guarded.js";
import { healthRoutes } from "./health.js";
import { mcpRoutes } from "./mcp.js";
import { memoryRoutes } from "./memory.js";
import { metricsRoutes, observeRequests } from "./observe.js";
import { pageRoutes } from "./page.js";
import { protocolRoutes } from "./protocol/index.js";
import type { Env, Served } from "./served.js";
import { uploadRoutes } from "./uploads.js";
import { wasteRoutes } from "./waste/index.js";

const ADAPTERS = [
  healthRoutes,
  pageRoutes,
  askRoutes,
  uploadRoutes,
  memoryRoutes,
  chatRoutes,
  protocolRoutes,
  graphqlRoutes,
  mcpRoutes,
  metricsRoutes,
];

export async function createApp(served: Served, { loopback }: { loopback: boolean }): Promise<Hono<Env>> {
  const { settings, now, telemetry, waste } = served.runtime;
  const onError = (error: Error) => telemetry.error("A request failed", error);
  const app = guardedApp({ ...settings, loopback, observe: observeRequests(served), onError });
  for (const adapter of ADAPTERS) app.route("/", adapter(served));
  return app.route("/", wasteRoutes({ waste: await waste.own(), now, settings }, { keyed: hasKeys(settings) }));
}
