import { z } from "zod";

const count = (fallback: number) => z.number().int().min(1).default(fallback);

/** The channels stand before the key, since a key may hold any sign. */
export const SERVE_KEY = /^([^\s:]+):(read|write)(?:@((?:[^\s:+]+(?:\+[^\s:+]+)*)?))?:([!-~]{16,})$/;

const Price = z.strictObject({ input: z.number().min(0), output: z.number().min(0) });

/** The settings that concern `assay serve`, and running on more than one machine. */
export const SERVER_SETTINGS = {
  /** Where threads, results, uploads and waste records live, instead of in `home`. Null outranks one set elsewhere. */
  databaseUrl: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "Expected an address that starts with postgres://")
    .nullish(),
  /** One key, for the default user with the write role. */
  serveKey: z.string().min(1).optional(),
  serveKeys: z
    .array(
      z
        .string()
        .regex(
          SERVE_KEY,
          "Expected USER:read:KEY, USER:write:KEY or USER:ROLE@CHANNEL+CHANNEL:KEY, with a key of 16 characters or more",
        )
        .refine((entry) => !entry.includes(","), "A comma parts one key from the next"),
    )
    .default([]),
  /** Names that the `Host` header may hold besides loopback's, as behind a proxy. */
  allowedHosts: z
    .array(z.string().regex(/^[^/\s*]+$/, "Expected a name such as assay.example.org, with no https://"))
    .default([]),
  /** For each user, in each process. 0 is no limit, which is the default unless `serveKeys` is set. */
  requestsPerMinute: z.number().int().min(0).optional(),
  maxUploadMb: z.number().positive().max(2048).default(100),
  /** Runs at once in one process. */
  maxRuns: count(32),
  /** How long runs under way may take to finish once the server is told to stop. */
  drainMs: count(25_000),
  /** The server removes threads and results that have not been used for this long. */
  keepDays: z.number().positive().optional(),
  logLevel: z.enum(["silent", "error", "warn", "info", "debug"]).default("info"),
  /** By `provider:id`: what a million tokens cost. */
  prices: z.record(z.string(), Price).default({}),
  /** An OTLP/HTTP collector, which gets the spans. */
  otlpUrl: z.url({ protocol: /^https?$/, error: "Expected an http or https address" }).optional(),
};
