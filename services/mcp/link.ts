import { AssayError } from "../../state/errors.js";
import type { McpServer } from "../../state/mcp-servers.js";
import type { Settings } from "../../state/settings.js";
import type { Connection, ServerTool } from "./connection.js";
import type { Reply } from "./reply.js";

const LONGEST_CHECK_MS = 5000;

/** A server across its restarts: one connection at a time, opened when it is needed. */
export class Link {
  private known?: ServerTool[];
  private current?: Connection;
  private opening?: Promise<Connection>;
  /** Those that may still hold a process or a session. */
  private readonly unclosed = new Set<Connection>();
  /** A call was given up on, so the server may hang. */
  private doubted = false;
  private changesUnderWay = 0;
  private closed = false;

  constructor(
    private readonly name: string,
    private readonly server: McpServer,
    private readonly settings: Settings,
  ) {}

  /** As the server listed them when it was last connected to. */
  async tools(): Promise<ServerTool[]> {
    if (!this.known) await this.connection();
    return this.known ?? [];
  }

  /** Sends the call at most once. */
  async call({ name, readOnly }: ServerTool, args: unknown, signal: AbortSignal): Promise<Reply> {
    // A change has one try, which must not go to a session that is already dead.
    if (this.doubted || !readOnly) await this.check();
    const connection = await this.connection();
    signal.throwIfAborted();
    if (this.known?.find((tool) => tool.name === name)?.readOnly !== readOnly) {
      throw new AssayError(
        "refused",
        `The MCP server ${this.name} has changed ${name}, so it was not called. Ask again.`,
      );
    }
    const changes = readOnly ? 0 : 1;
    const doubt = () => {
      this.doubted = true;
    };
    signal.addEventListener("abort", doubt);
    this.changesUnderWay += changes;
    try {
      return await connection.call(name, args, signal);
    } finally {
      this.changesUnderWay -= changes;
      signal.removeEventListener("abort", doubt);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.unclosed].map((connection) => connection.close()));
  }

  /** A server that is busy with a change is left to finish it. */
  private async check(): Promise<void> {
    const { current } = this;
    if (!current || current.lost) return;
    const answers = await current.answers(Math.min(LONGEST_CHECK_MS, this.settings.timeoutMs / 3));
    if (answers) this.doubted = false;
    else if (this.changesUnderWay === 0) current.lost = true;
  }

  private async connection(): Promise<Connection> {
    if (this.current && !this.current.lost) return this.current;
    this.opening ??= this.open().finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  private async open(): Promise<Connection> {
    const { Connection } = await import("./connection.js");
    // The old process may hold a lock or a port that the new one needs.
    if (this.current) await this.release(this.current);
    if (this.closed) throw new AssayError("cancelled", `The MCP server ${this.name} was not asked: Assay is closed.`);
    const connection = new Connection(this.name, this.server, this.settings);
    this.unclosed.add(connection);
    try {
      this.known = await connection.open();
    } catch (error) {
      void this.release(connection);
      throw error;
    }
    [this.current, this.doubted] = [connection, false];
    return connection;
  }

  private async release(connection: Connection): Promise<void> {
    await connection.close();
    this.unclosed.delete(connection);
  }
}
