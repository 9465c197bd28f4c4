import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import type { McpServer } from "../../state/mcp-servers.js";

/** How long a server has to end, once its input has closed and again once it has been told to. */
const GRACE_MS = 1000;
const POLL_MS = 20;
const KEPT_LOG_CHARACTERS = 4000;
const WINDOWS = process.platform === "win32";

/** The process groups to end if this process exits without closing them. */
const groups = new Set<number>();
process.on("exit", () => {
  for (const group of groups) signalGroup(group, "SIGKILL");
});

/** False if no process is left in it. */
function signalGroup(group: number, signal: "SIGTERM" | "SIGKILL" | 0): boolean {
  try {
    if (WINDOWS && signal) return spawn.sync("taskkill", ["/pid", String(group), "/t", "/f"]).status === 0;
    return process.kill(WINDOWS ? group : -group, signal);
  } catch {
    return false;
  }
}

/**
 * MCP over a child's stdin and stdout. The SDK's own transport ends only the process that it started, which under npx
 * or a shell is not the server. This one gives the child a process group, and ends that.
 */
export class ChildTransport implements Transport {
  onclose?: Transport["onclose"];
  onerror?: Transport["onerror"];
  onmessage?: Transport["onmessage"];
  /** The end of what the child wrote to stderr. */
  log = "";
  /** Set when a reply was too large to read, which ends the connection. */
  overflowed = false;
  private child?: ChildProcess;
  private closing?: Promise<void>;

  constructor(private readonly server: Pick<McpServer, "args" | "env" | "cwd"> & { command: string }) {}

  async start(): Promise<void> {
    if (this.closing) throw new Error("The connection is closed");
    const { command, args, env, cwd } = this.server;
    const options = { env: { ...getDefaultEnvironment(), ...env }, cwd, detached: !WINDOWS, windowsHide: true };
    const child = spawn(command, args, options);
    this.child = child;
    if (child.pid) groups.add(child.pid);
    const buffer = new ReadBuffer();
    child.stdout?.on("data", (chunk: Buffer) => this.receive(buffer, chunk));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.log = (this.log + text).slice(-KEPT_LOG_CHARACTERS);
    });
    for (const emitter of [child, child.stdin]) emitter?.on("error", (error) => this.onerror?.(error));
    child.once("exit", () => this.close());
    await once(child, "spawn");
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.closing) throw new Error("The connection is closed");
    this.child?.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.closing ??= this.end().then(() => this.onclose?.());
    return this.closing;
  }

  private receive(buffer: ReadBuffer, chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      this.overflowed = true;
      return void this.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        this.onerror?.(new Error("The server wrote a line that is no MCP message", { cause: error }));
      }
    }
  }

  private async end(): Promise<void> {
    const { child } = this;
    if (!child?.pid) return;
    const group = child.pid;
    child.stdin?.end();
    for (const signal of ["SIGTERM", "SIGKILL", 0] as const) {
      const until = performance.now() + GRACE_MS;
      do await sleep(POLL_MS);
      while (signalGroup(group, 0) && performance.now() < until);
      if (!signalGroup(group, signal)) break;
    }
    groups.delete(group);
    for (const stream of child.stdio) stream?.destroy();
  }
}
