import { once } from "node:events";
import { createServer } from "node:http";
import { isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { isLoopback } from "../../services/http/address.js";
import type { Runtime } from "../../services/runtime.js";
import { prune } from "../../services/stores/prune.js";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import { openCore } from "../core.js";
import type { AssayOptions } from "../open-runtime.js";
import { Runs } from "../runs/index.js";
import { hasKeys } from "./access.js";
import { createApp } from "./app.js";
import { keepChatFresh } from "./chat-upkeep.js";
import type { Env, Served } from "./served.js";

/** How long replies may take to be sent once the runs have drained. */
const GRACE_MS = 5000;
const HOUR_MS = 3_600_000;

interface Address {
  host: string;
  /** 0 takes any free port. */
  port: number;
}

interface Server extends Served {
  url: string;
  app: Hono<Env>;
  /** Takes no new request, and lets the runs under way end. */
  close(): Promise<void>;
}

export async function startServer(options: AssayOptions, { host, port }: Address): Promise<Server> {
  const core = await openCore(options);
  let runs: Runs | undefined;
  try {
    const root = `http://${isIPv6(host) ? `[${host}]` : host}`;
    const loopback = URL.canParse(root) && isLoopback(new URL(root));
    checkAddress({ host, port }, loopback, core.runtime.settings);
    runs = await Runs.open(core);
    const served = { ...core, runs };
    const app = await createApp(served, { loopback });
    const server = createServer(getRequestListener(app.fetch));
    let replying = 0;
    server.on("request", (_, response) => {
      replying++;
      response.once("close", () => replying--);
    });
    await once(server.listen(port, host), "listening").catch((error) => {
      const message = `Cannot listen on ${host}, port ${port}: ${faultOf(error).message.replace(/\.$/, "")}. Choose another --port or --host.`;
      throw new AssayError("bad_input", message, { cause: error });
    });
    const address = server.address();
    const pruner = keepPruned(core.runtime);
    const stopRefreshing = keepChatFresh(core.runtime);
    let closing: Promise<void> | undefined;
    async function close() {
      clearInterval(pruner);
      const closed = once(server.close(), "close");
      await Promise.all([served.runs.close(), stopRefreshing()]);
      for (const until = Date.now() + GRACE_MS; replying > 0 && Date.now() < until; ) await sleep(20);
      server.closeAllConnections();
      await closed;
      await core.runtime.close();
    }
    const url = `${root}:${typeof address === "object" ? address?.port : port}`;
    return { ...served, app, url, close: () => (closing ??= close()) };
  } catch (error) {
    await runs?.close();
    await core.runtime.close();
    throw error;
  }
}

/** Now, since a server may never live an hour, and then hourly. */
function keepPruned({ settings: { keepDays }, storage, telemetry }: Runtime): NodeJS.Timeout | undefined {
  if (keepDays === undefined) return undefined;
  const pass = () =>
    prune(storage, { before: Date.now() - keepDays * 24 * HOUR_MS }).catch((error) =>
      telemetry.error("Pruning failed", error),
    );
  void pass();
  return setInterval(pass, HOUR_MS);
}

function checkAddress({ host, port }: Address, loopback: boolean, settings: Settings): void {
  const { wasteApiUrl, allowedHosts } = settings;
  if (!hasKeys(settings) && (!loopback || allowedHosts.length > 0)) {
    const cause = loopback ? "allowedHosts is set" : `--host ${host} is not loopback`;
    const message = `${cause}, so others could read and change your data. Set AGENT_SERVE_KEYS first.`;
    throw new AssayError("bad_setting", message);
  }
  if (wasteApiUrl && isLoopback(new URL(wasteApiUrl)) && new URL(wasteApiUrl).port === String(port)) {
    const message = "wasteApiUrl is this server's own address. Unset it for assay serve, or choose another --port.";
    throw new AssayError("bad_setting", message);
  }
}
