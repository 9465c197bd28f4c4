import { z } from "zod";
import { Answer } from "../../../state/answer.js";
import { Role } from "../../../state/user.js";

export const Overview = z.object({
  user: z.string(),
  role: Role,
  sample: z.boolean(),
  channels: z.array(z.object({ name: z.string(), messages: z.number() })),
  tables: z.array(
    z.object({ name: z.string(), label: z.string(), rows: z.number().nullish(), columns: z.array(z.string()) }),
  ),
  problems: z.array(z.string()),
  suggestions: z.array(z.string()),
});
export type Overview = z.infer<typeof Overview>;

export const Wiki = z.object({ pages: z.array(z.object({ path: z.string() })) });
export const WikiPage = z.object({
  path: z.string(),
  title: z.string(),
  markdown: z.string(),
  refreshedAt: z.string(),
});

export const Thread = z.object({ id: z.string(), title: z.string().nullable(), outcome: z.string().nullable() });
export type Thread = z.infer<typeof Thread>;

export const Turn = z.object({
  run: z.string(),
  status: z.enum(["pending", "running", "done", "cancelled", "failed"]),
  question: z.string().optional(),
  decision: z.object({ approve: z.boolean() }).optional(),
  answer: Answer.optional(),
  error: z.string().optional(),
});
export type Turn = z.infer<typeof Turn>;

export const Threads = z.object({ threads: z.array(Thread) });
export const Turns = z.object({ turns: z.array(Turn), earlier: z.boolean() });
export const Started = z.object({ run: z.string(), thread: z.string() });

export const Uploads = z.object({
  uploads: z.array(z.object({ name: z.string(), bytes: z.number() })),
  maxBytes: z.number(),
});
export type Uploads = z.infer<typeof Uploads>;

export const Uploaded = z.object({ name: z.string(), tables: z.array(z.string()), warnings: z.array(z.string()) });
