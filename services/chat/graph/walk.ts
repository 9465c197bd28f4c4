import type { ChatEntity, ChatGraph, Relationship } from "../../../state/chat.js";

export const findEntities = (graph: ChatGraph, text: string): ChatEntity[] =>
  graph.entities.filter(({ name }) => text.includes(name));
export const neighbours = (graph: ChatGraph, _id: string, _hops = 1): ChatGraph => graph;
export const historyOf = (
  graph: ChatGraph,
  id: string,
): { decision: ChatEntity; decided: Relationship[]; supersededBy?: ChatEntity }[] =>
  graph.entities.filter((entity) => entity.id === id).map((decision) => ({ decision, decided: [] }));
