import type { ChatServices } from "../../../services/chat/contract.js";
import { messagesOf } from "../../../services/chat/search/messages.js";
import { summaryOf, topicsOf } from "../../../services/chat/wiki/index.js";
import { type Fact, keyOf } from "../../../state/chat.js";
import type { Inquiry } from "./inquiry.js";
import { fitsSpeakers, inPeriod, lackingIn, type Support } from "./support.js";

const DECISIONS = 3;
const FACTS = 30;
const IMPORTANCE = ["high", "medium", "low"];

async function sourcesOf({ chat }: ChatServices, facts: { fact: Fact; label?: string }[]): Promise<Support[]> {
  const kept = facts.slice(0, FACTS);
  const messages = await messagesOf(
    chat,
    kept.map(({ fact }) => fact.source),
  );
  return kept.flatMap(({ fact, label }) => {
    const message = messages.get(keyOf(fact.source));
    return message ? [{ message, basis: "message" as const, lacking: [], label, focus: fact.text }] : [];
  });
}

/** The cached summary of the channels or, for a period, its most important facts. */
export async function overviewOf(services: ChatServices, { channels, periods }: Inquiry): Promise<Support[]> {
  if (periods.length > 0) {
    const finite = (time: number) => (Number.isFinite(time) ? time : undefined);
    const lists = periods.map(({ from, to }) =>
      services.chat.facts({ channels, from: finite(from), to: finite(to), limit: 10 * FACTS }),
    );
    const facts = (await Promise.all(lists)).flat();
    const rank = ({ importance }: Fact) => IMPORTANCE.indexOf(importance);
    return sourcesOf(
      services,
      facts.sort((a, b) => rank(a) - rank(b)).map((fact) => ({ fact })),
    );
  }
  const { topics, decisions } = await summaryOf(services, channels);
  return sourcesOf(services, [
    ...decisions.slice(0, DECISIONS).map((fact) => ({ fact })),
    ...topics.flatMap(({ title, facts }) => facts.slice(0, 1).map((fact) => ({ fact, label: `Topic "${title}"` }))),
  ]);
}

/** The key facts of the clusters that are named for the subject. */
export async function topicOf(services: ChatServices, inquiry: Inquiry): Promise<Support[]> {
  if (inquiry.words.length === 0) return [];
  const topics = await topicsOf(services, inquiry.channels);
  const facts = topics.flatMap(({ title, facts }) => (lackingIn(inquiry.words, title).length === 0 ? facts : []));
  const found = await sourcesOf(
    services,
    facts.filter((fact) => inPeriod(fact, inquiry)).map((fact) => ({ fact })),
  );
  return found.filter(({ message }) => fitsSpeakers(message, inquiry));
}
