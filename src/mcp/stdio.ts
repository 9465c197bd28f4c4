import { serveStdio } from "@modelcontextprotocol/server/stdio";
import pLimit from "p-limit";
import type { Runtime } from "../../services/runtime.js";
import { createMcpServer } from "./server.js";

/** Serves one client on this process's stdin and stdout, until it hangs up or `signal` aborts. */
export async function serveOverStdio(
  runtime: Runtime,
  { user, signal, onError }: { user: string; signal: AbortSignal; onError: (error: Error) => void },
): Promise<void> {
  const limit = pLimit(runtime.settings.maxRuns);
  const create = () => createMcpServer(runtime, { user, role: "write" }, (work) => limit(work));
  const connection = serveStdio(create, { onerror: onError });
  await new Promise((ended) => {
    process.stdin.once("end", ended).once("close", ended);
    signal.addEventListener("abort", ended);
  });
  await connection.close();
}
