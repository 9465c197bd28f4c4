import type { Message } from "../../../state/chat.js";
import { markdownLink, unlessEmpty, withoutTokens } from "./fields.js";

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
const CODE = /(```[\s\S]*?```|`[^`\n]+`)/;
const BOLD = /(?<=^|[\s(_~])\*(?=\S)([^*\n]+)(?<=\S)\*(?=$|[\s.,;:!?)_~])/g;
const STRUCK = /(?<=^|[\s(_*])~(?=\S)([^~\n]+)(?<=\S)~(?=$|[\s.,;:!?)_*])/g;

function withEmphasis(text: string): string {
  if (!/[*~]/.test(text)) return text;
  const parts = text.split(CODE);
  return parts
    .map((part, index) => (index % 2 ? part : part.replace(BOLD, "**$1**").replace(STRUCK, "~~$1~~")))
    .join("");
}

/** Slack's mrkdwn as Markdown. `nameOf` knows users and channels by id. */
export function fromSlack(
  text: string,
  nameOf: (id: string) => string | undefined,
): Pick<Message, "content" | "mentions"> {
  const mentioned = new Map<string, string>();
  const reference = (whole: string, target: string, label = "") => {
    const id = target.slice(1);
    if (target.startsWith("#")) return `#${nameOf(id) ?? (label || id)}`;
    if (target.startsWith("!")) return label || `@${id.split("^")[0]}`;
    if (target.startsWith("@")) {
      const name = nameOf(id) ?? (label || id);
      mentioned.set(id, name);
      return `@${name}`;
    }
    if (/^(mailto|tel):/.test(target)) return label || target;
    return /^https?:/i.test(target) ? markdownLink(label, target) : whole;
  };
  const content = withEmphasis(withoutTokens(text))
    .replace(/<([^<>|\s]+)(?:\|([^<>]*))?>/g, reference)
    .replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? entity);
  return { content, mentions: unlessEmpty([...mentioned].map(([id, name]) => ({ name, id }))) };
}
