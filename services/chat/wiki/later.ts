import { type Channels, keyOf, type MessageRef } from "../../../state/chat.js";
import type { ChatServices } from "../contract.js";
import { type Sequel, sequelsOf } from "../graph/sequels.js";
import type { Content } from "./content.js";
import type { Subjects } from "./subjects.js";

/** These bound the work of a refresh, since each relationship costs a search. */
const MOST = { ties: 100, figures: 300 };

/** The later messages on a statement. Undefined if none were looked for. */
export type Later = (source: MessageRef, text: string) => Sequel[] | undefined;

const idOf = (source: MessageRef, text: string) => keyOf(source) + text;

/** What followed each decision that has a page, the newest relationships, and the newest facts with a figure. */
export async function laterOf(
  services: ChatServices,
  { facts, decisionOf }: Content,
  { decisions, projects, people, messages }: Subjects,
  scope: { channels: Channels; signal?: AbortSignal | undefined },
): Promise<Later> {
  const ties = [...new Set([...projects, ...people].flatMap(({ ties }) => ties))]
    .filter(({ contradicted }) => !contradicted)
    .sort((a, b) => Date.parse(b.valid_from) - Date.parse(a.valid_from))
    .slice(0, MOST.ties);
  const lasting = [
    ...decisions.flatMap(({ decision }) => (decision.supersededBy ? [] : decision.fact)),
    ...ties.map(({ source, context }) => ({ source, text: context })),
  ];
  const figures = facts.filter(({ id, text }) => !decisionOf.has(id) && /\d/.test(text)).slice(-MOST.figures);
  const found = new Map<string, Sequel[]>();
  for (const [stated, passing] of [
    [figures, true],
    [lasting, false],
  ] as const) {
    const statements = stated.flatMap(({ source, text }) => {
      const message = messages.get(keyOf(source));
      return message ? { message, text, passing } : [];
    });
    const sequels = await sequelsOf(services, statements, scope);
    for (const [index, { message, text }] of statements.entries()) found.set(idOf(message, text), sequels[index] ?? []);
  }
  return (source, text) => found.get(idOf(source, text));
}
