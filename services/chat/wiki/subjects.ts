import { type ChatEntity, type Fact, keyOf, type Message, type Relationship } from "../../../state/chat.js";
import { grouped } from "../../grouped.js";
import { clipped } from "../../text/clipped.js";
import { fold } from "../../text/words.js";
import type { ChatReader } from "../contract.js";
import { messagesOf } from "../search/messages.js";
import type { Content } from "./content.js";
import type { Decision } from "./decisions.js";
import { type Folder, pathsIn } from "./paths.js";
import type { Topic } from "./topics.js";

/** These bound the size of a wiki. */
const MOST_PAGES = { decisions: 200, projects: 100, people: 200 };
const MOST_TIES = 15;
const TITLE_CHARACTERS = 100;
/** A decision's page shows these, and a greeting says nothing of a person. */
const NOT_TIES = new Set(["DECIDED", "REPORTED", "SUPERSEDES", "ABOUT", "MENTIONS"]);

/** What has a page. */
export interface Subject {
  id: string;
  title: string;
  path: string;
}

export interface Named extends Subject {
  aliases: string[];
  /** What a person said, or what was said of a project. */
  facts: Fact[];
  /** The newest first, one of each. */
  ties: Relationship[];
  decisions: Decision[];
}

export interface Subjects {
  topics: (Subject & Topic)[];
  decisions: (Subject & { decision: Decision; about: string[] })[];
  projects: Named[];
  people: Named[];
  /** How many there are, with a page or without. */
  totals: Record<Folder, number>;
  messages: Map<string, Message>;
  /** The id of a message's author. */
  authorOf(message: Message): string;
}

function placed<Item extends { id: string; title: string }>(folder: Folder, items: Item[]): (Item & Subject)[] {
  const paths = pathsIn(folder, items);
  return items.map((item) => ({ ...item, path: paths.get(item.id) ?? "" }));
}

/** By the platform's id. A name decides only if one person has it, and no id says that it is someone else. */
function authorsAmong(people: ChatEntity[]): (message: Message) => string {
  const byMember = new Map(people.map(({ id, properties }) => [properties.member, id]));
  const byName = grouped(people, ({ name }) => name);
  return ({ author, author_id }) => {
    const [only, other] = (byName.get(author) ?? []).filter(({ properties }) => !author_id || !properties.member);
    const known = (author_id && byMember.get(author_id)) || (other ? undefined : only?.id);
    return known ?? JSON.stringify([author, author_id]);
  };
}

export async function subjectsOf(chat: ChatReader, content: Content, topics: Topic[]): Promise<Subjects> {
  const { graph, facts, decisionOf } = content;
  const ofKind = (wanted: string) => graph.entities.filter(({ kind }) => kind === wanted);
  const ends = graph.relationships.flatMap((tie) => [tie.from, tie.to].map((id) => ({ id, tie })));
  const touching = grouped(ends, ({ id }) => id);
  const around = (id: string) => (touching.get(id) ?? []).map(({ tie }) => tie);
  const busiest = (entities: ChatEntity[], most: number) =>
    entities.toSorted((a, b) => (touching.get(b.id)?.length ?? 0) - (touching.get(a.id)?.length ?? 0)).slice(0, most);
  const paged = content.decisions.slice(0, MOST_PAGES.decisions);
  const decisionById = new Map(content.decisions.map((decision) => [decision.id, decision]));

  function named({ id, name, aliases }: ChatEntity) {
    const all = around(id).sort((a, b) => Date.parse(b.valid_from) - Date.parse(a.valid_from));
    const stated = all.filter(({ type }) => !NOT_TIES.has(type));
    const distinct = grouped(stated, ({ from, type, to }) => JSON.stringify([from, type, to]));
    const ties = [...distinct.values()].flatMap(([newest]) => newest ?? []).slice(0, MOST_TIES);
    const decided = all.flatMap(({ type, from, to }) =>
      type === "DECIDED" || type === "ABOUT" ? (decisionById.get(from === id ? to : from) ?? []) : [],
    );
    return { id, title: name, aliases, ties, decisions: [...new Set(decided)].slice(0, MOST_TIES) };
  }

  const folded = facts.map(({ text }) => ` ${fold(text)} `);
  const projects = busiest(ofKind("Project"), MOST_PAGES.projects).map((project) => {
    const names = [project.name, ...project.aliases].map((name) => ` ${fold(name)} `).filter((name) => name.trim());
    return { ...named(project), facts: facts.filter((_, at) => names.some((name) => folded[at]?.includes(name))) };
  });
  const persons = ofKind("Person").filter(({ properties }) => !properties.ambiguous);
  const known = busiest(persons, MOST_PAGES.people).map(named);

  const listed = [...paged, ...[...projects, ...known].flatMap(({ decisions }) => decisions)];
  const told = [...listed, ...facts.flatMap(({ id }) => decisionOf.get(id) ?? [])].flatMap((decision) => [
    decision,
    ...(decision.supersededBy ? [decision.supersededBy] : []),
    ...decision.supersedes.slice(0, MOST_TIES),
  ]);
  const cited = [...facts, ...told.map(({ fact }) => fact), ...[...projects, ...known].flatMap(({ ties }) => ties)];
  const messages = await messagesOf(
    chat,
    cited.map(({ source }) => source),
  );

  const authorOf = authorsAmong(persons);
  const said = grouped(facts, ({ source }) => {
    const message = messages.get(keyOf(source));
    return message && authorOf(message);
  });
  const everyone = new Map(known.map((person) => [person.id, person]));
  for (const [id, [fact]] of said) {
    if (id && fact && !everyone.has(id))
      everyone.set(id, { id, title: fact.author, aliases: [], ties: [], decisions: [] });
  }
  const sizeOf = ({ facts, ties, decisions }: Omit<Named, "path">) => facts.length + ties.length + decisions.length;
  const people = [...everyone.values()]
    .map((person) => ({ ...person, facts: said.get(person.id) ?? [] }))
    .filter((person) => sizeOf(person) > 0)
    .sort((a, b) => sizeOf(b) - sizeOf(a));

  const decisions = paged.map((decision) => ({
    id: decision.id,
    title: clipped(decision.fact.text, TITLE_CHARACTERS).replace(/\.$/, ""),
    decision,
    about: [...new Set(around(decision.id).flatMap(({ type, to }) => (type === "ABOUT" ? [to] : [])))],
  }));
  const unlisted = persons.filter(({ id }) => !everyone.has(id)).length;
  return {
    topics: placed(
      "topics",
      topics.map((topic) => ({ ...topic, id: `topic ${topic.title}` })),
    ),
    decisions: placed("decisions", decisions),
    projects: placed("projects", projects),
    people: placed("people", people.slice(0, MOST_PAGES.people)),
    totals: {
      topics: topics.length,
      decisions: content.decisions.length,
      projects: ofKind("Project").length,
      people: people.length + unlisted,
    },
    messages,
    authorOf,
  };
}
