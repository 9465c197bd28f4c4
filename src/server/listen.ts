import { once } from "node:events";
import { createServer } from "node:http";
import { isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { isLoopback } from "../../services/http/address.js";
import type { ReadContext } from "../../services/waste/tools/index.js";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import { type AppOptions, createApp } from "./app.js";

/** How long requests under way may take to finish once the server is closing. */
const GRACE_MS = 5000;

/** Port 0 takes any free port. */
export async function listen(
  context: ReadContext & { settings: Pick<Settings, "serveKey" | "wasteApiUrl"> },
  { host, port, onError }: { host: string; port: number } & Pick<AppOptions, "onError">,
): Promise<{ url: string; close(): Promise<void> }> {
  const { serveKey: key, wasteApiUrl } = context.settings;
  const root = `http://${isIPv6(host) ? `[${host}]` : host}`;
  const loopback = URL.canParse(root) && isLoopback(new URL(root));
  if (!loopback && !key) {
    const message = `--host ${host} is not loopback, so others could read and change the records. Set AGENT_SERVE_KEY first.`;
    throw new AssayError("bad_setting", message);
  }
  if (wasteApiUrl && isLoopback(new URL(wasteApiUrl)) && new URL(wasteApiUrl).port === String(port)) {
    const message = "wasteApiUrl is this server's own address. Unset it for assay serve, or choose another --port.";
    throw new AssayError("bad_setting", message);
  }

  const app = createApp(context, { loopback, key, onError });
  const server = createServer(getRequestListener(app.fetch));
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const message = `Cannot listen on ${host}, port ${port}: ${faultOf(error).message.replace(/\.$/, "")}. Choose another --port or --host.`;
    throw new AssayError("bad_input", message, { cause: error });
  }
  const address = server.address();
  return {
    url: `${root}:${typeof address === "object" ? address?.port : port}`,
    async close() {
      const overdue = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), "close");
      clearTimeout(overdue);
    },
  };
}
