import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Runtime } from "../../services/runtime.js";
import { createMcpServer } from "./server.js";

/** Serves one client on this process's stdin and stdout, until it hangs up or `signal` aborts. */
export async function serveOverStdio(
  runtime: Runtime,
  { user, signal, onError }: { user: string; signal: AbortSignal; onError: (error: Error) => void },
): Promise<void> {
  const connection = serveStdio(() => createMcpServer(runtime, { user, role: "write" }), { onerror: onError });
  await new Promise((ended) => {
    process.stdin.once("end", ended).once("close", ended);
    signal.addEventListener("abort", ended);
  });
  await connection.close();
}
