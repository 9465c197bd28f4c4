import { z } from "zod";

export type ModelRole = "planner" | "writer" | "judge" | "tool" | "vision";

export const Usage = z.object({ calls: z.number(), input: z.number(), output: z.number() });
export type Usage = z.infer<typeof Usage>;

export interface ModelRequest {
  system: string;
  messages: { role: "user" | "assistant"; content: string }[];
  /** @internal `system` spells out the JSON that is wanted, so its schema is not added. */
  describesReply?: boolean;
  /** Goes with the last message. */
  image?: { mediaType: string; base64: string };
}

/** A reply that is not the JSON asked for is a value, so that the caller can ask for a repair. */
export type Parsed<T> =
  | {
      ok: true;
      value: T;
      text: string;
      /** Keeps a reply that proved useless out of the cache. */
      forget?(): Promise<void>;
    }
  | { ok: false; problem: string; text: string };

/** A fallback chain, bound to one run. Throws `bad_key`, `unavailable` or `cancelled` when no model of it replies. */
export interface Model {
  text(request: ModelRequest): Promise<string>;
  json<T>(request: ModelRequest, schema: z.ZodType<T>, name: string): Promise<Parsed<T>>;
}
