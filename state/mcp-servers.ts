import { z } from "zod";

const Texts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).pipe(z.coerce.string()));

/** An entry of a desktop client's file. Fields that only other clients know are ignored. */
export const McpServer = z
  .object({
    command: z.string().min(1).optional(),
    args: z.array(z.string()).default([]),
    env: Texts.default({}),
    cwd: z.string().optional(),
    url: z
      .string()
      .regex(/^(https?:\/\/|\$\{)/, "Give an address that starts with http:// or https://")
      .optional(),
    headers: Texts.default({}),
    type: z.enum(["stdio", "http", "streamable-http", "streamableHttp", "sse"]).optional(),
    disabled: z.boolean().default(false),
    /** What the model planner is told that the server is for. */
    description: z.string().optional(),
    /** The tools that run without approval although they may change something: all, or those named. */
    trust: z.union([z.boolean(), z.array(z.string())], "Give true, or a list of tool names").default(false),
  })
  .refine(({ command, url, disabled }) => disabled || Boolean(command) !== Boolean(url), {
    error: 'Give either a "command" that starts the server or its "url"',
  })
  .refine(({ type, url, disabled }) => disabled || !type || (type === "stdio") === !url, {
    error: 'The type "stdio" goes with a "command", and the others with a "url"',
  });
export type McpServer = z.infer<typeof McpServer>;

/** By the name of its specialist. */
export const McpServers = z.record(z.string(), McpServer).superRefine((servers, context) => {
  for (const [name, { disabled }] of Object.entries(servers)) {
    if (disabled || /^[A-Za-z][\w-]*$/.test(name)) continue;
    const message = "Its name becomes a node's, so rename it with letters, digits, _ and -, starting with a letter";
    context.addIssue({ code: "custom", path: [name], message });
  }
});
