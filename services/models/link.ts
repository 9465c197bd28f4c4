import type { Resilience } from "../resilience.js";
import { failureOf, messageOf, statusOf } from "./failure.js";
import type { Call, Endpoint, Reply } from "./provider.js";

export type Wish = Omit<Call, "signal" | "olderLimit">;

/** Parameters that some servers turn down: how they say so, and the call without each. */
const OPTIONAL = [
  {
    key: (call: Call) => call.temperature !== undefined && "temperature",
    complaint: /temperature/i,
    without: { temperature: undefined },
  },
  {
    key: (call: Call) => call.olderLimit && "max_tokens",
    complaint: /max_tokens.*max_completion_tokens/is,
    without: { olderLimit: false },
  },
  {
    // Remembered by name, as the server may take other schemas.
    key: (call: Call) => call.format && `format ${call.format.name}`,
    complaint: /schema|response.?format|output.?config|output.?format|structured output|grammar|invalid argument/i,
    without: { format: undefined },
  },
];

/** One model behind its breaker. It learns which parameters the model turns down, and stops sending them. */
export class Link {
  private readonly rejected = new Set<string | false | undefined>();

  constructor(
    readonly endpoint: Endpoint,
    private readonly resilience: Resilience,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  send(wish: Wish, options: { signal?: AbortSignal; repeatable?: boolean; onRetry?: () => void }): Promise<Reply> {
    const attempt = (signal: AbortSignal) =>
      this.negotiate({ ...wish, olderLimit: true, signal }).catch((error: unknown) => {
        throw failureOf(error, this.endpoint, this.env);
      });
    return this.resilience.call(this.endpoint.name, attempt, options);
  }

  private async negotiate(wanted: Call): Promise<Reply> {
    const call = { ...wanted };
    for (const { key, without } of OPTIONAL) if (this.rejected.has(key(call))) Object.assign(call, without);
    try {
      return await this.endpoint.send(call);
    } catch (error) {
      // A client may object before it sends anything, with no status.
      const objected = [undefined, 400, 422, 501].includes(statusOf(error));
      const cause = objected && OPTIONAL.find(({ key, complaint }) => key(call) && complaint.test(messageOf(error)));
      if (!cause) throw error;
      const reply = await this.negotiate({ ...call, ...cause.without });
      this.rejected.add(cause.key(call));
      return reply;
    }
  }
}
