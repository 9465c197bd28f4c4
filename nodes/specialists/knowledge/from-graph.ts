import type { ChatServices } from "../../../services/chat/contract.js";
import { findEntities, neighbours } from "../../../services/chat/graph/walk.js";
import { messagesOf } from "../../../services/chat/search/messages.js";
import { type ChatEntity, type ChatGraph, keyOf, type Relationship } from "../../../state/chat.js";
import type { Inquiry } from "./inquiry.js";
import { fitsSpeakers, inPeriod, lackingIn, type Support, statesDecision, suffices, wholeText } from "./support.js";
import { CONNECTS, RELATIONS } from "./wording.js";

const MOST_LINKS = 50;
const MOST_STARTS = 4;
const OF_DECISIONS = ["DECIDED", "REPORTED", "SUPERSEDES", "ABOUT", "MENTIONS"];
/** Words that stand for what lies between the two hops: "Bob's project". */
const BETWEEN = /\b(?:projects?|services?|technolog(?:y|ies)|tools?|things?|something|indirectly)\b/gi;

const DENIAL = /^NOT_/;

/** No chain runs through a link that was denied. */
const holds = ({ type, contradicted }: Relationship) => !contradicted && !DENIAL.test(type);
const touches = ({ from, to }: Relationship, id: string) => from === id || to === id;
const otherEnd = ({ from, to }: Relationship, id: string) => (from === id ? to : from);
const namesOf = ({ name, aliases }: ChatEntity) => [name, ...aliases].join(" ");
const thingsIn = (graph: ChatGraph, text: string) =>
  findEntities(graph, text).filter(({ kind }) => kind !== "Decision");

async function withMessages({ chat }: ChatServices, links: Relationship[]) {
  const kept = links.slice(0, MOST_LINKS);
  const messages = await messagesOf(
    chat,
    kept.map(({ source }) => source),
  );
  return kept.flatMap((link) => [messages.get(keyOf(link.source)) ?? []].flat().map((message) => ({ link, message })));
}

/** The words of the subject that name no entity, however it is spelled. */
const unnamed = (graph: ChatGraph, { words }: Inquiry, entities: ChatEntity[]) =>
  lackingIn(words, ...entities.map(namesOf)).filter(
    ({ text }) => !thingsIn(graph, text).some((entity) => entities.includes(entity)),
  );

/** The decisions on the subject, the newest first. */
export async function decisionsOn(services: ChatServices, graph: ChatGraph, inquiry: Inquiry): Promise<Support[]> {
  const things = thingsIn(graph, inquiry.text).filter(({ kind }) => kind !== "Person");
  const rest = new Map(things.map((thing) => [thing.id, unnamed(graph, inquiry, [thing])]));
  const about = new Map(
    graph.relationships.flatMap(({ type, from, to }) => (type === "ABOUT" && rest.has(to) ? [[from, to]] : [])),
  );
  const sentences = new Map(graph.entities.map(({ id, name }) => [id, name]));
  const lackingOf = ({ to }: Relationship) =>
    lackingIn(rest.get(about.get(to) ?? "") ?? inquiry.words, sentences.get(to) ?? "");
  const { byThem, speakers } = inquiry;
  const decided = graph.relationships
    .filter((link) => statesDecision(link) && inPeriod({ timestamp: link.valid_from }, inquiry))
    .filter(({ type, from }) => !byThem || (type === "DECIDED" && speakers.includes(sentences.get(from) ?? "")))
    .map((link) => ({ link, lacking: lackingOf(link) }))
    .filter(({ lacking }) => suffices(lacking, inquiry))
    .sort((a, b) => a.lacking.length - b.lacking.length || b.link.valid_from.localeCompare(a.link.valid_from));
  return (
    await withMessages(
      services,
      decided.map(({ link }) => link),
    )
  )
    .filter(({ message }) => byThem || fitsSpeakers(message, inquiry))
    .map(({ link, message }) => ({ message, basis: "graph", lacking: lackingOf(link), focus: sentences.get(link.to) }));
}

/** The links that the question's verbs ask for, from one entity: direct ones, or both of a chain of two. */
function linksFrom(graph: ChatGraph, start: ChatEntity, others: ChatEntity[], text: string): Relationship[] {
  const near = neighbours(graph, start.id, 2).relationships.filter(({ type }) => !OF_DECISIONS.includes(type));
  const direct = near.filter((link) => touches(link, start.id));
  const asked = RELATIONS.filter(({ words }) => words.test(text));
  const chains = (first: (link: Relationship) => boolean, second: (link: Relationship, via: string) => boolean) =>
    direct
      .filter((link) => holds(link) && first(link))
      .flatMap((link) => {
        const via = otherEnd(link, start.id);
        const next = near.filter((each) => touches(each, via) && !touches(each, start.id) && second(each, via));
        return next.length > 0 ? [...next, link] : [];
      });
  const ofType = (link: Relationship) => asked.filter(({ types }) => types.includes(link.type.replace(DENIAL, "")));
  const points = (link: Relationship, id: string) =>
    ofType(link).some(({ words, directed, reversed = false }) => {
      const leads = thingsIn(graph, text.slice(0, words.exec(text)?.index)).includes(start);
      return !directed || (link.from === id) === (leads !== reversed);
    });

  if (others.length > 0) {
    const reaches = (link: Relationship) => others.some(({ id }) => touches(link, id));
    const between = direct.filter((link) => reaches(link) && (asked.length === 0 || points(link, start.id)));
    return between.length > 0 || !CONNECTS.test(text) ? between : chains(() => true, reaches);
  }
  if (asked.length === 0) return direct;
  if (new Set(asked.map(({ types }) => types[0])).size > 1)
    return chains(
      (link) => points(link, start.id),
      (link) => ofType(link).length > 0,
    );
  const own = direct.filter((link) => points(link, start.id));
  const through = /['’]s \w|\bindirectly\b/i.test(text) && (own.length === 0 || /\bindirectly\b/i.test(text));
  return through ? [...own, ...chains((link) => link.from === start.id || own.includes(link), points)] : own;
}

/** Who owns, works on, uses or depends on what, within two hops of what the question names. */
export async function linksOf(services: ChatServices, graph: ChatGraph, inquiry: Inquiry): Promise<Support[]> {
  const { text } = inquiry;
  const starts = thingsIn(graph, text).slice(0, MOST_STARTS);
  const byId = new Map(graph.entities.map((entity) => [entity.id, entity]));
  // Two people whom one name fits are two readings of it, and not two ends of a path.
  const apart = (a: ChatEntity, b: ChatEntity) =>
    a !== b && (a.kind !== "Person" || b.kind !== "Person" || CONNECTS.test(text));
  const links = starts.flatMap((start) =>
    linksFrom(
      graph,
      start,
      starts.filter((other) => apart(start, other)),
      text,
    ),
  );
  const verbs = RELATIONS.flatMap(({ words }) => words.exec(text) ?? []);
  const rest = lackingIn(unnamed(graph, inquiry, starts), ...verbs, ...(text.match(BETWEEN) ?? []));
  const current = [...new Set(links)]
    .filter(({ valid_from }) => inPeriod({ timestamp: valid_from }, inquiry))
    .sort((a, b) => Number(a.contradicted ?? false) - Number(b.contradicted ?? false));
  return (await withMessages(services, current))
    .filter(({ message }) => !inquiry.byThem || fitsSpeakers(message, inquiry))
    .map(({ link, message }) => ({
      message,
      basis: "graph",
      lacking: lackingIn(rest, wholeText(message)),
      label: DENIAL.test(link.type)
        ? undefined
        : [byId.get(link.from)?.name, link.type.toLowerCase().replaceAll("_", " "), byId.get(link.to)?.name].join(" "),
      focus: link.context,
    }));
}
