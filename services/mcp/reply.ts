import { z } from "zod";

const Block = z.looseObject({ type: z.string() });
const Text = z.object({ type: z.literal("text"), text: z.string() });
const Link = z.object({ url: z.string() });
const Structured = z.object({ type: z.literal("mcp_structured_content"), data: z.unknown() });

/** The adapter's message, when it is told to keep every block in `content`. */
const Message = z.object({
  status: z.string().optional(),
  content: z.union([z.string().transform((text) => [{ type: "text", text }]), z.array(Block)]),
  artifact: z.array(z.unknown()).default([]),
});

export interface Reply {
  failed: boolean;
  texts: string[];
  structured?: unknown;
  /** The kind of each block that is not text: image, audio or file. */
  leftOut: string[];
}

export function replyOf(message: unknown, hide: (text: string) => string): Reply {
  const { status, content, artifact } = Message.parse(message);
  const textOf = (block: unknown) => Text.safeParse(block).data?.text ?? Link.safeParse(block).data?.url;
  const media: z.infer<typeof Block>[] = content.filter((block) => textOf(block) === undefined);
  const data = artifact.map((entry) => Structured.safeParse(entry).data).find(Boolean)?.data;
  const json = JSON.stringify(data ?? null);
  // Some servers repeat an image's bytes as structured content.
  const repeats = media.some(({ data }) => typeof data === "string" && json.includes(data));
  return {
    failed: status === "error",
    texts: content.flatMap((block) => textOf(block) ?? []).map(hide),
    structured: repeats ? null : JSON.parse(json, (_, value) => (typeof value === "string" ? hide(value) : value)),
    leftOut: media.map(({ type }) => type),
  };
}
