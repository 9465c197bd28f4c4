import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ReadContext } from "../../services/waste/tools/index.js";
import { createMcpServer } from "./server.js";

/** Serves one client on this process's stdin and stdout, until it hangs up or `signal` aborts. */
export async function serveOverStdio(
  context: ReadContext,
  { user, signal, onError }: { user: string; signal: AbortSignal; onError: (error: Error) => void },
): Promise<void> {
  const connection = serveStdio(() => createMcpServer(context, { user, role: "write" }), { onerror: onError });
  await new Promise((ended) => {
    process.stdin.once("end", ended).once("close", ended);
    signal.addEventListener("abort", ended);
  });
  await connection.close();
}
