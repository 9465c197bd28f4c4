import { type Fact, keyOf, type Message, type MessageRef, type Relationship } from "../../../state/chat.js";
import { grouped } from "../../grouped.js";
import { clipped } from "../../text/clipped.js";
import { escaped } from "../../text/markdown.js";
import { webAddress, withPlainLinks } from "../read/fields.js";
import type { Content } from "./content.js";
import type { Decision } from "./decisions.js";
import type { Later } from "./later.js";
import { addressOf } from "./paths.js";
import type { Subject, Subjects } from "./subjects.js";

const STATEMENT_CHARACTERS = 600;
const CONTRADICTED = "Contradicted later";
const LABELS: Partial<Record<Fact["kind"], string>> = {
  opinion: "Opinion",
  question: "Asked",
  "action item": "Action",
};

/** A message's link comes from the export, so only a web address is followed. */
function targetOf(link: string | undefined): string | undefined {
  return webAddress(link)?.replace(/[()\\`<>[\] ]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Writes the lines of pages. All text from chat is escaped here, and a link is made only to a page that exists. */
export class Statements {
  private readonly pages: Map<string, Subject>;
  private readonly names: Map<string, string>;
  private readonly contradicted: Map<string, Relationship[]>;
  private readonly clock: Intl.DateTimeFormat;

  constructor(
    private readonly content: Content,
    private readonly subjects: Subjects,
    private readonly later: Later,
    timeZone: string,
  ) {
    const { topics, decisions, projects, people } = subjects;
    this.pages = new Map([topics, decisions, projects, people].flat().map((page) => [page.id, page]));
    this.names = new Map(content.graph.entities.map(({ id, name }) => [id, name]));
    const contradicted = content.graph.relationships.filter((tie) => tie.contradicted && tie.context);
    this.contradicted = grouped(contradicted, ({ source }) => keyOf(source));
    this.clock = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
  }

  timeOf(timestamp: string): string {
    return this.clock.format(Date.parse(timestamp));
  }

  /** `from` is the path of the page that it is on. */
  link(id: string, from: string, text = this.pages.get(id)?.title ?? this.names.get(id) ?? ""): string {
    const path = this.pages.get(id)?.path;
    if (!path || path === from) return escaped(text);
    // Some renderers undo the escape of a bracket in a link's text, and would find a second link there.
    return `[${escaped(text.replaceAll("[", "(").replaceAll("]", ")"))}](${addressOf(path, from)})`;
  }

  fact(fact: Fact, from: string): string[] {
    const decision = this.content.decisionOf.get(fact.id);
    const isPast = this.contradicted.get(keyOf(fact.source))?.some(({ context }) => fact.text.includes(context));
    const label = decision ? this.standingOf(decision, from) : isPast ? CONTRADICTED : LABELS[fact.kind];
    const line = this.sourced(`${label ? `**${label}:** ` : ""}${quoted(fact.text)}`, fact.source, from);
    // A decision's own page has what followed it.
    return decision ? line : [...line, ...this.sequels(fact.source, fact.text, from)];
  }

  message(message: Message, from: string): string {
    return this.signed(quoted(message.content), message, from);
  }

  /** How the graph read a message, with the words that it read. */
  tie({ from: one, type, to: other, context, source, contradicted }: Relationship, from: string): string[] {
    const verb = escaped(type.toLowerCase().replaceAll("_", " ").replace("blocked by", "is blocked by"));
    const [subject, object] = [one, other].map((id) => this.link(id, from));
    // A denial is left to its own words, which tell "never" from "no longer".
    const reading = type.startsWith("NOT_") ? `${subject} and ${object}` : `${subject} ${verb} ${object}`;
    const words = context.trim() ? `: “${quoted(context)}”` : ".";
    const sequels = this.sequels(source, context, from);
    const label = contradicted ? `**${CONTRADICTED}:** ` : sequels.length > 0 ? "**Discussed again later:** " : "";
    return [...this.sourced(`${label}${reading}${words}`, source, from), ...sequels];
  }

  private sequels(source: MessageRef, text: string, from: string): string[] {
    return (this.later(source, text) ?? []).flatMap(({ message, replies, prompt }) => [
      `**${prompt ? "Reply" : "Later message"}:** ${this.message(message, from)}`,
      ...replies.map((reply) => `**Reply:** ${this.message(reply, from)}`),
    ]);
  }

  private standingOf({ id, fact, supersededBy, reported }: Decision, from: string): string {
    const link = this.link(id, from, reported ? "Reported decision" : "Decision");
    if (!supersededBy) {
      const sequels = this.later(fact.source, fact.text) ?? [];
      const doubt = sequels.some(({ changes }) => changes) ? ", possibly changed" : ", discussed again later";
      return link + (sequels.length > 0 ? doubt : "");
    }
    const day = this.timeOf(supersededBy.fact.timestamp).slice(0, 10);
    return `${link}, superseded ${this.link(supersededBy.id, from, `on ${day}`)}`;
  }

  /** No line for a statement whose message is gone. */
  private sourced(statement: string, source: MessageRef, from: string): string[] {
    const message = this.subjects.messages.get(keyOf(source));
    return message ? [this.signed(statement, message, from)] : [];
  }

  private signed(statement: string, message: Message, from: string): string {
    const [time, address] = [this.timeOf(message.timestamp), targetOf(message.link)];
    const author = this.link(this.subjects.authorOf(message), from, message.author);
    const place = address ? `[${time}](${address})` : `${time}, message ${escaped(message.message_id)}`;
    return `${statement} — ${author} in #${escaped(message.channel)}, ${place}`;
  }
}

const quoted = (text: string) => escaped(clipped(withPlainLinks(text), STATEMENT_CHARACTERS));
