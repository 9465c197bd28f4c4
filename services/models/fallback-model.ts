import { z } from "zod";
import { AssayError, faultOf } from "../../state/errors.js";
import type { Model, ModelRequest, ModelRole, Parsed } from "../../state/model.js";
import type { Progress } from "../../state/progress.js";
import type { Settings } from "../../state/settings.js";
import { digest } from "../digest.js";
import type { Telemetry } from "../telemetry/index.js";
import type { Facts } from "../telemetry/operation.js";
import { chainFailure } from "./failure.js";
import type { Link, Wish } from "./link.js";
import { portableSchema } from "./portable-schema.js";
import type { Reply } from "./provider.js";
import { readJson, readText } from "./read-reply.js";

export interface ReplyCache {
  get(owner: string, key: string): Promise<string | undefined>;
  set(owner: string, key: string, text: string, seconds: number): Promise<void>;
}

export interface ModelRun {
  user: string;
  signal?: AbortSignal;
  telemetry?: Telemetry;
  /** No reply is kept or reused. */
  uncached?: boolean;
  /** Fires once for each model tried, and for each reply from the cache. */
  onCall(event: Extract<Progress, { type: "model" }>): void;
}

type Asked = Pick<Wish, "request" | "format">;
type Reader<T> = (reply: Pick<Reply, "text" | "end">) => Parsed<T>;

const NO_TOKENS = { input: 0, output: 0 };
/** As the GenAI conventions name them. */
const FINISH_REASONS = { complete: "stop", truncated: "length", refused: "content_filter" };

/** A role's chain, bound to one run. */
export class FallbackModel implements Model {
  constructor(
    private readonly links: Link[],
    private readonly role: ModelRole,
    private readonly run: ModelRun,
    private readonly shared: { settings: Settings; cache: ReplyCache },
  ) {}

  /** Prose that is cut short, refused or empty cannot be repaired, so it counts as that model's failure. */
  text(request: ModelRequest): Promise<string> {
    return this.firstOf(async (link) => {
      const parsed = await this.ask(link, { request }, readText);
      if (parsed.ok) return parsed.value;
      throw new AssayError("refused", `${link.endpoint.name} gave no usable text. ${parsed.problem}`);
    });
  }

  json<T>(request: ModelRequest, schema: z.ZodType<T>, name: string): Promise<Parsed<T>> {
    const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
    // Some servers enforce the schema without showing it to the model, and some do neither.
    const shape = request.describesReply ? "." : `, in this JSON Schema:\n${JSON.stringify(jsonSchema)}`;
    const system = `${request.system}\n\nReply with JSON only${shape}`;
    const format = jsonSchema.type === "object" ? { name, schema: portableSchema(jsonSchema) } : undefined;
    const wish = { request: { ...request, system }, format };
    return this.firstOf((link) => this.ask(link, wish, (reply) => readJson(reply, schema, jsonSchema)));
  }

  private async firstOf<T>(attempt: (link: Link) => Promise<T>): Promise<T> {
    const failures: AssayError[] = [];
    for (const link of this.links) {
      try {
        return await attempt(link);
      } catch (error) {
        if (!(error instanceof AssayError) || ["cancelled", "storage"].includes(error.code)) throw error;
        failures.push(error);
      }
    }
    throw chainFailure(failures);
  }

  private ask<T>(link: Link, asked: Asked, read: Reader<T>): Promise<Parsed<T>> {
    const { temperature, maxTokens } = this.shared.settings;
    const call = {
      model: link.endpoint.name,
      role: this.role,
      fallback: link !== this.links[0],
      temperature,
      maxTokens,
    };
    const work = (facts: Facts) => this.reply(link, asked, read, facts);
    return this.run.telemetry?.observe({ kind: "model", ...call }, work) ?? work({});
  }

  private async reply<T>(link: Link, asked: Asked, read: Reader<T>, facts: Facts): Promise<Parsed<T>> {
    const { settings, cache } = this.shared;
    const { temperature, maxTokens } = settings;
    const { user, signal, uncached } = this.run;
    const cacheSeconds = uncached ? 0 : settings.cacheSeconds;
    const wish = { ...asked, temperature, maxTokens };
    const key = digest(link.endpoint.identity, wish);
    const started = performance.now();
    const report = (outcome: { cached?: boolean; tokens?: Reply["tokens"]; error?: string }) => {
      const duration_ms = Math.round(performance.now() - started);
      const call = { role: this.role, model: link.endpoint.name, cached: false, duration_ms, tokens: NO_TOKENS };
      this.run.onCall({ type: "model", ...call, ...outcome });
    };

    const forget = async () => void (cacheSeconds > 0 && (await cache.set(user, key, "", 1)));
    const kept = cacheSeconds > 0 ? await cache.get(user, key) : undefined;
    const recalled = kept === undefined ? undefined : read({ text: kept, end: "complete" });
    if (recalled?.ok) {
      facts.outcome = "cached";
      report({ cached: true });
      return { ...recalled, forget };
    }
    const onRetry = () => {
      facts.retries = (facts.retries ?? 0) + 1;
    };
    const reply = await link.send(wish, { signal, onRetry }).catch((error: unknown) => {
      report({ error: faultOf(error).message });
      throw error;
    });
    const parsed = read(reply);
    [facts.tokens, facts.finishReason] = [reply.tokens, FINISH_REASONS[reply.end]];
    if (!parsed.ok) [facts.outcome, facts.code] = ["error", "refused"];
    report({ tokens: reply.tokens, ...(!parsed.ok && { error: parsed.problem }) });
    if (parsed.ok && cacheSeconds > 0) await cache.set(user, key, parsed.text, cacheSeconds);
    return parsed.ok ? { ...parsed, forget } : parsed;
  }
}
