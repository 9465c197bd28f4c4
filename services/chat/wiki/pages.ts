import { type Fact, keyOf } from "../../../state/chat.js";
import { grouped } from "../../grouped.js";
import { escaped } from "../../text/markdown.js";
import { counted, formatNumber } from "../../text/prose.js";
import { capitalize } from "../../text/words.js";
import type { Content } from "./content.js";
import { type Decision, newestFirst } from "./decisions.js";
import type { Later } from "./later.js";
import { addressOf, FOLDERS, type Folder, listOf, OVERVIEW } from "./paths.js";
import { Statements } from "./statements.js";
import type { Named, Subject, Subjects } from "./subjects.js";
import { keyFacts, worthOf } from "./topics.js";

export interface Page {
  path: string;
  title: string;
  markdown: string;
}

const MOST_LISTED = 12;
const MOST_CHANNELS = 50;
const DISCUSSED = "**This may have changed.** The subject came up again: read the later messages.";
const DATED = "Each line is what was said on its date, and may have changed since.";
const UNKNOWN =
  "This is what was decided then. No later message was found on it, but a change in other words would be missed.";

const list = (lines: string[]) => lines.map((line) => `- ${line}`).join("\n");
const section = (heading: string, lines: string[]) => (lines.length > 0 ? [`## ${heading}`, list(lines)] : []);

/** The overview comes first. No page holds the time of writing, so one changes only when what it says does. */
export function pagesOf(content: Content, subjects: Subjects, later: Later, timeZone: string): Page[] {
  const say = new Statements(content, subjects, later, timeZone);
  const folders = FOLDERS.filter((folder) => subjects[folder].length > 0);
  const dayOf = (timestamp: string) => say.timeOf(timestamp).slice(0, 10);
  const daysOf = (first: string, last: string) => [...new Set([first, last].map(dayOf))].join(" to ");
  const told = (facts: Fact[], path: string) => facts.flatMap((fact) => say.fact(fact, path));
  const factsOf = (decisions: Decision[]) => decisions.map(({ fact }) => fact);
  const holders = grouped(
    (["topics", "projects", "people"] as const).flatMap((folder) =>
      subjects[folder].flatMap(({ id, facts }) => facts.map((fact) => ({ folder, id, fact }))),
    ),
    ({ fact }) => fact.id,
  );

  function page({ path, title }: Omit<Subject, "id">, blocks: string[]): Page {
    const ways = [{ to: OVERVIEW, name: "overview" }, ...folders.map((name) => ({ to: listOf(name), name }))];
    const menu = ways.map(({ to, name }) =>
      to === path ? capitalize(name) : `[${capitalize(name)}](${addressOf(to, path)})`,
    );
    const all = [`# ${escaped(title)}`, menu.join(" · "), ...blocks].filter(Boolean);
    return { path, title, markdown: `${all.join("\n\n")}\n` };
  }

  /** The pages that share the most of these facts. */
  function related({ id: own, path }: Subject, facts: Fact[], about: string[] = []): string[] {
    const sharing = facts.flatMap(({ id }) => holders.get(id) ?? []).filter(({ id }) => id !== own);
    const lines = folders.flatMap((wanted) => {
      const shares = grouped(
        sharing.filter(({ folder }) => folder === wanted),
        ({ id }) => id,
      );
      const most = [...shares].sort((a, b) => b[1].length - a[1].length).slice(0, MOST_LISTED);
      return most.length > 0 ? [`${capitalize(wanted)}: ${most.map(([id]) => say.link(id, path)).join(" · ")}`] : [];
    });
    const others = about.filter((id) => !sharing.some((holder) => holder.id === id)).map((id) => say.link(id, path));
    return section("See also", others.length > 0 ? [...lines, `About: ${others.join(" · ")}`] : lines);
  }

  function topicPage(topic: Subjects["topics"][number]): Page {
    const { facts, path } = topic;
    const key = keyFacts(facts).sort(newestFirst).reverse();
    const times = facts.map(({ timestamp }) => timestamp).sort();
    const extent = `${counted(facts.length, "fact")}, ${daysOf(times[0] ?? "", times.at(-1) ?? "")}.`;
    const shown = key.length < facts.length ? ` Shown here: ${key.length}.` : "";
    return page(topic, [extent + shown, DATED, ...section("Key facts", told(key, path)), ...related(topic, facts)]);
  }

  function decisionPage(subject: Subjects["decisions"][number]): Page {
    const { decision, path, about } = subject;
    const { fact, supersededBy, supersedes } = decision;
    const sequels = later(fact.source, fact.text) ?? [];
    const standing = sequels.length > 0 ? DISCUSSED : UNKNOWN;
    return page(subject, [
      supersededBy ? "**Superseded.** A later decision replaced this one." : standing,
      list(told([fact], path)),
      ...section(
        "Later messages",
        sequels.flatMap(({ message, replies }) => [message, ...replies].map((each) => say.message(each, path))),
      ),
      ...section("Superseded by", told(factsOf(supersededBy ? [supersededBy] : []), path)),
      ...section("Supersedes", told(factsOf(supersedes.slice(0, MOST_LISTED)), path)),
      ...related(subject, [fact], about),
    ]);
  }

  function namedPage(subject: Named, heading: string): Page {
    const { path, title, aliases, ties, facts } = subject;
    const decisions = new Set([...subject.decisions, ...facts.flatMap(({ id }) => content.decisionOf.get(id) ?? [])]);
    const decided = factsOf([...decisions]).sort(newestFirst);
    const quoted = new Set(ties.map(({ source, context }) => keyOf(source) + context));
    const others = facts
      .filter(({ id, source, text }) => !content.decisionOf.has(id) && !quoted.has(keyOf(source) + text))
      .sort((a, b) => worthOf(b, content) - worthOf(a, content) || newestFirst(a, b));
    const spellings = aliases.filter((alias) => alias !== title).slice(0, MOST_LISTED);
    return page(subject, [
      spellings.length > 0 ? `Also written as ${spellings.map(escaped).join(", ")}.` : "",
      DATED,
      ...section("Decisions", told(decided.slice(0, MOST_LISTED), path)),
      ...section(
        "Relationships",
        ties.flatMap((tie) => say.tie(tie, path)),
      ),
      ...section(heading, told(keyFacts(others).sort(newestFirst), path)),
      ...related(subject, facts),
    ]);
  }

  function entries(folder: Folder, path: string, most?: number): string[] {
    if (folder === "decisions")
      return told(factsOf(content.decisions.slice(0, most ?? subjects.decisions.length)), path);
    return subjects[folder]
      .slice(0, most)
      .map(({ id, facts }) => say.link(id, path) + (facts.length > 0 ? `: ${counted(facts.length, "fact")}` : ""));
  }

  function listPage(folder: Folder): Page {
    const [path, shown, total] = [listOf(folder), subjects[folder].length, subjects.totals[folder]];
    const which = folder === "decisions" ? "newest" : "most active";
    const cut = shown < total ? `The ${formatNumber(shown)} ${which} of ${formatNumber(total)}.` : "";
    return page({ path, title: capitalize(folder) }, [cut, list(entries(folder, path))]);
  }

  function overview(): Page {
    const { channels, facts, isCut } = content;
    const messages = channels.reduce((sum, channel) => sum + channel.messages, 0);
    const times = channels.flatMap(({ first, last }) => [first, last]).sort();
    const extent = `${counted(messages, "message")} in ${counted(channels.length, "channel")}`;
    const lines = channels
      .slice(0, MOST_CHANNELS)
      .map(
        ({ name, messages, first, last }) =>
          `\\#${escaped(name)}: ${counted(messages, "message")}, ${daysOf(first, last)}`,
      );
    return page({ path: OVERVIEW, title: "Overview" }, [
      `Written from ${extent}, ${daysOf(times[0] ?? "", times.at(-1) ?? "")}. Times are in ${escaped(timeZone)}.`,
      DATED,
      isCut ? `The pages draw on ${counted(facts.length, "recent fact")}. Ask or search for what is older.` : "",
      subjects.topics.length > 0 ? "" : "There are no topics yet: one takes three related facts.",
      ...folders.flatMap((folder) => [
        ...section(capitalize(folder), entries(folder, OVERVIEW, MOST_LISTED)),
        subjects[folder].length > MOST_LISTED ? `[More ${folder}](${listOf(folder)})` : "",
      ]),
      ...section(channels.length > MOST_CHANNELS ? `The ${MOST_CHANNELS} busiest channels` : "Channels", lines),
    ]);
  }

  return [
    overview(),
    ...folders.map(listPage),
    ...subjects.topics.map(topicPage),
    ...subjects.decisions.map(decisionPage),
    ...subjects.projects.map((project) => namedPage(project, "Key facts")),
    ...subjects.people.map((person) => namedPage(person, "Said")),
  ];
}
