import { existsSync } from "node:fs";
import type { DynamicStructuredTool } from "@langchain/core/tools";
import { loadMcpTools } from "@langchain/mcp-adapters";
import {
  Client,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { AssayError, LastingOutage } from "../../state/errors.js";
import type { McpServer } from "../../state/mcp-servers.js";
import type { Settings } from "../../state/settings.js";
import { isLoopback } from "../http/address.js";
import { load } from "../package.js";
import { patiently } from "../sources/patience.js";
import { ChildTransport } from "./child-transport.js";
import { type Reply, replyOf } from "./reply.js";
import { type Expanded, expand } from "./variables.js";

const FAREWELL_MS = 1000;
const QUOTED_CHARACTERS = 300;
const ReadOnly = z.object({ annotations: z.object({ readOnlyHint: z.literal(true) }) });

export interface ServerTool {
  name: string;
  description: string;
  /** JSON Schema. */
  schema: Record<string, unknown>;
  readOnly: boolean;
}

/** One session with a server. Once it is `lost` it stays so. */
export class Connection {
  lost = false;
  private readonly server: Expanded;
  private readonly client: Client;
  private readonly transport: ChildTransport | SSEClientTransport | StreamableHTTPClientTransport;
  private adapted: DynamicStructuredTool[] = [];
  private closing?: Promise<void>;

  constructor(
    private readonly name: string,
    server: McpServer,
    private readonly settings: Pick<Settings, "offline" | "timeoutMs">,
  ) {
    this.server = expand(name, server);
    this.transport = this.transportFor(this.server);
    // Asking for a newer revision first ends some older servers on stdio.
    const mode = this.transport instanceof StreamableHTTPClientTransport ? "auto" : "legacy";
    const { version } = load("assay-graph/package.json");
    this.client = new Client({ name: "assay", version }, { versionNegotiation: { mode } });
    this.client.onclose = () => {
      this.lost = true;
    };
  }

  async open(): Promise<ServerTool[]> {
    const { timeoutMs } = this.settings;
    const listed = this.client.connect(this.transport, { timeout: 2 * timeoutMs }).then(() => this.list());
    try {
      return await this.within(timeoutMs, listed);
    } catch (error) {
      throw this.faultOf(error, true);
    }
  }

  /** Whether the server still knows this session, and answers. */
  answers(timeoutMs: number): Promise<boolean> {
    return this.within(timeoutMs, this.client.listTools()).then(Boolean, () => false);
  }

  /** Sends the call once. What the server refuses is a reply, and a lost connection an error. */
  async call(name: string, args: unknown, signal: AbortSignal): Promise<Reply> {
    const tool = this.adapted.find((tool) => tool.name === name);
    // The signal holds the time limit, so the SDK's own must be longer. No tracer is shown a reply with its secrets.
    const options = { signal, callbacks: [], metadata: { timeoutMs: 2 * this.settings.timeoutMs } };
    try {
      // Only a call in this form gives the structured result.
      return replyOf(await tool?.invoke({ type: "tool_call", id: name, name, args }, options), this.server.hide);
    } catch (error) {
      if (signal.aborted || !(error instanceof Error)) throw error;
      const { cause } = error;
      if (cause instanceof Error && !(cause instanceof ProtocolError || cause instanceof z.ZodError)) {
        this.lost = true;
        throw this.faultOf(cause, false);
      }
      const { message } = cause instanceof ProtocolError ? cause : error;
      return { failed: true, texts: [this.server.hide(message)], leftOut: [] };
    }
  }

  close(): Promise<void> {
    this.lost = true;
    this.closing ??= this.end();
    return this.closing;
  }

  private async end(): Promise<void> {
    const { transport } = this;
    if (transport instanceof StreamableHTTPClientTransport) {
      await Promise.allSettled([this.within(FAREWELL_MS, transport.terminateSession())]);
    }
    await Promise.allSettled([this.client.close(), transport.close()]);
  }

  private async list(): Promise<ServerTool[]> {
    this.adapted = await loadMcpTools(this.name, this.client, { throwOnLoadError: false, outputHandling: "content" });
    return this.adapted.map(({ name, description, schema, metadata }) => ({
      name,
      description: this.server.hide(description),
      schema: z.looseObject({}).parse(schema),
      readOnly: ReadOnly.safeParse(metadata).success,
    }));
  }

  private within<T>(timeoutMs: number, work: Promise<T>): Promise<T> {
    return patiently(work, {
      source: `The MCP server ${this.name}`,
      timeoutMs,
      working: () => false,
      background: false,
    });
  }

  private transportFor({ command, args, env, cwd, url = "", headers, type }: Expanded) {
    const fault = (field: string, advice: string) =>
      new AssayError("bad_setting", `The ${field} of the MCP server ${this.name} ${advice}. Correct it in mcpServers.`);
    if (command && cwd && !existsSync(cwd)) throw fault("cwd", "does not exist");
    if (command) return new ChildTransport({ command, args, env, cwd });
    if (!/^https?:/.test(url) || !URL.canParse(url)) throw fault("url", "is not an http or https address");
    const address = new URL(url);
    if (this.settings.offline && !isLoopback(address)) {
      throw new LastingOutage(`The MCP server ${this.name} was not asked, because Assay is offline.`);
    }
    const events = type ? type === "sse" : /\/sse\/?$/.test(address.pathname);
    return new (events ? SSEClientTransport : StreamableHTTPClientTransport)(address, { requestInit: { headers } });
  }

  /** A planner may read these, so they hold nothing that a server said once it had been called. */
  private faultOf(error: unknown, starting: boolean): AssayError {
    if (error instanceof AssayError) return error;
    const { transport } = this;
    const server = `The MCP server ${this.name}`;
    const status = error instanceof SdkHttpError ? error.status : undefined;
    if (error instanceof UnauthorizedError || status === 401 || status === 403) {
      return new AssayError("bad_key", `${server} refused the key. Check its headers in mcpServers.`);
    }
    if (!(transport instanceof ChildTransport)) {
      const cause = status ? `answered with status ${status}` : "could not be reached";
      return new AssayError(
        "unavailable",
        `${server} ${cause}. Check that it runs, and its url and type in mcpServers.`,
      );
    }
    if (transport.overflowed) return new AssayError("declined", `${server} gave a reply of over 10 MB. Ask for less.`);
    if (!starting) return new AssayError("unavailable", `${server} stopped during the call.`);
    const lines = this.server
      .hide(transport.log)
      .trim()
      .split(/\s*\n\s*/);
    const said = (lines.find((line) => /^\w*error\b/i.test(line)) ?? lines.at(-1))?.slice(0, QUOTED_CHARACTERS);
    const absent = error instanceof Error && "code" in error && error.code === "ENOENT";
    const cause = absent ? `: there is no command ${this.server.command}` : said ? `, and said: "${said}"` : "";
    return new AssayError("unavailable", `${server} did not start${cause}. Check its entry in mcpServers.`);
  }
}
