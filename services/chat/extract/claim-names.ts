import type { Mention, Message } from "../../../state/chat.js";
import { fold } from "../../text/words.js";
import { technologyOf } from "./claim-technologies.js";

/** Marks a name that may be an ordinary word. The graph takes it only if something else bears it out. */
export const UNSURE = { unsure: "yes" };

const WORD = "\\p{Lu}[\\p{L}\\p{N}]*(?:[-.]\\p{L}+|['’]\\p{Lu}\\p{L}+)*";
export const CAPITALS = `${WORD}(?: (?:(?:van|von|de|der|da|di) ){0,2}${WORD}){0,2}`;
export const HANDLE = "\\p{Ll}+[._]\\p{Ll}+";
export const AT_NAME = `@(?:${CAPITALS}|[\\p{L}\\p{N}_]+(?:[.-][\\p{L}\\p{N}_]+)*)`;
const HEAD =
  "service|api|app|project|platform|pipeline|migration|research|dashboard|system|redesign|rollout|launch|integration|website|backend|frontend|roadmap|rewrite|review|audit";
/** "the billing service": a noun of work makes a name of plain words. */
export const PIECE_OF_WORK = `the (?:(?!(?:of|for|and|to|in|on|with|same|other|whole) )[\\p{L}\\p{N}-]+ ){1,2}(?:${HEAD})`;

const NO_NAMES = new Set(
  `i we you he she it they this that these those there here who what which whoever everyone everybody someone somebody anyone
  nobody none nothing everything something anything all both each most some one no not the a an my our your his her their its
  and but so also now then still yes yeah ok okay well hi hey thanks fyi btw currently today yesterday tomorrow just only
  really actually apparently usually sometimes never always still finally people team channel ive im
  monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays sundays
  january february march july september october november december christmas`.split(/\s+/),
);

export const authorOf = ({ author, author_id }: Message): Mention => ({
  kind: "Person",
  name: author,
  ...(author_id && { member: author_id }),
});

const isName = (name: string) => !NO_NAMES.has(fold(name).split(" ", 1)[0] ?? "");

/** Who is meant by a name, a handle or "I" in a message. */
export function personOf(written: string, message: Message): Mention | undefined {
  if (written === "I") return authorOf(message);
  if (!isName(written) || (!written.startsWith("@") && technologyOf(written))) return undefined;
  const listed = message.mentions?.filter(({ name }) => `${written} `.startsWith(`@${name} `)) ?? [];
  const [longest, next] = listed.toSorted((a, b) => b.name.length - a.name.length);
  if (!longest) return { kind: "Person", name: written };
  return {
    kind: "Person",
    name: longest.name,
    ...(longest.id && next?.name !== longest.name && { member: longest.id }),
  };
}

/** A project or a technology. `opening` says that it starts its sentence, where any word has a capital. */
export function thingOf(written: string, opening = false): Mention | undefined {
  const name = written.replace(/^(?:[Tt]he )?(?:[Pp]roject )?/, "").replace(/ project$/, "");
  if (!name || !isName(name)) return undefined;
  if (!/\bproject\b/i.test(written) && technologyOf(name)) return { kind: "Technology", name };
  const plainWord = name === written && /^\p{Lu}?\p{Ll}+$/u.test(name);
  if (plainWord && !/^\p{Lu}/u.test(name)) return undefined;
  return { kind: "Project", name, ...(plainWord && opening && { properties: UNSURE }) };
}
