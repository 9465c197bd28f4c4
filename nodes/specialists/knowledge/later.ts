import type { ChatServices } from "../../../services/chat/contract.js";
import { isHypothetical } from "../../../services/chat/extract/decisions.js";
import { type Sequel, sequelsOf } from "../../../services/chat/graph/sequels.js";
import { keyOf } from "../../../state/chat.js";
import { DECISION, REPORTED } from "./history.js";
import type { Inquiry } from "./inquiry.js";
import { isAsking, type Support } from "./support.js";
import { PAST } from "./wording.js";

const LATER = "Later message";
const AGAIN = "discussed again later";

interface Known {
  /** All that the caller may read, since a change may be told in another channel than the one asked about. */
  channels: Inquiry["channels"];
  signal?: AbortSignal | undefined;
  /** The keys of the messages that state a decision. */
  decided: Set<string>;
}

const unreplaced = ({ label }: Support) => label === DECISION || label === REPORTED;
const replaced = ({ label = "" }: Support) => /^(?:Contradicted|Superseded)/.test(label);

/** Whether a reader would take it for how things are now. */
function lasts(support: Support, leads: boolean, inquiry: Inquiry): boolean {
  if (unreplaced(support) || support.basis === "graph") return true;
  const { byThem, relations, onDecisions, text, depth } = inquiry;
  const onState = relations.length > 0 || onDecisions || !PAST.test(text);
  return (
    leads &&
    !byThem &&
    depth === "detail" &&
    onState &&
    !isAsking(support.message) &&
    !isHypothetical(support.message.content)
  );
}

function labelOf(support: Support, sequels: Sequel[]): string | undefined {
  const { label } = support;
  if (sequels.some(({ changes }) => changes))
    return unreplaced(support) ? "Possibly changed decision" : "Possibly out of date";
  if (sequels.length === 0) return label;
  return label ? `${label}, ${AGAIN}` : "Discussed again later";
}

async function follow(services: ChatServices, supports: Support[], known: Known) {
  const statements = supports.map(({ message, focus, lasting }) => ({
    message,
    text: focus ?? message.content,
    passing: !lasting,
  }));
  const sequels = await sequelsOf(services, statements, known);
  return new Map(supports.map((support, index) => [support, sequels[index] ?? []]));
}

/**
 * Nothing passes for how things are without the later messages on its subject, and the reader judges. One that is worded
 * as a change goes before it, and the others follow the answer.
 */
export async function withLater(
  services: ChatServices,
  cited: Support[],
  inquiry: Inquiry,
  known: Known & { most: number },
): Promise<Support[]> {
  const found = cited.map((each, place) => ({
    ...each,
    lasting: !replaced(each) && lasts(each, place === 0, inquiry),
  }));
  const given = new Map(found.map((support) => [keyOf(support.message), support]));
  const open = found.filter((support) => !replaced(support));
  const sequels = await follow(services, open, known);
  const quoted = ({ basis, lacking }: Support, list: Sequel[]) =>
    list.flatMap(({ message, changes, weight }): Support[] => {
      const other = given.get(keyOf(message));
      if (!other)
        return [{ message, basis, lacking, label: LATER, follows: true, lasting: true, ...(!changes && { weight }) }];
      return changes && !other.label && !sequels.get(other)?.length ? [{ ...other, label: LATER }] : [];
    });

  const groups = found.map((support) => {
    const own = sequels.get(support) ?? [];
    // A plain statement is not put in doubt by the others that answer with it, which are all quoted.
    const after = support.label ? own : own.filter(({ message, changes }) => changes || !given.has(keyOf(message)));
    const changing = after.filter(({ changes }) => changes);
    const others = after.filter(({ changes }) => !changes);
    const labelled = { ...support, label: labelOf(support, after), doubted: after.length > 0 };
    return {
      first: [...quoted(support, changing).toReversed(), labelled],
      rest: quoted(support, others),
      doubt: replaced(support) || support.replaces ? 3 : changing.length > 0 ? 2 : Math.min(after.length, 1),
    };
  });
  const all = inquiry.whichChanged
    ? groups
        .filter(({ doubt }) => doubt > 0)
        .sort((a, b) => b.doubt - a.doubt)
        .flatMap(({ first, rest, doubt }) => (doubt > 1 ? first : [...first, ...rest]))
    : [...groups.flatMap(({ first }) => first), ...groups.flatMap(({ rest }) => rest)];

  // A later decision may have been undone in its turn.
  const decisions = all.filter(({ message, follows }) => follows && known.decided.has(keyOf(message)));
  for (const [support, after] of await follow(services, decisions, known)) {
    if (after.length > 0) support.label = `${LATER}, ${AGAIN}`;
    all.push(...quoted(support, after));
  }
  const once = new Map<string, Support>();
  for (const support of all) if (!once.has(keyOf(support.message))) once.set(keyOf(support.message), support);
  // What is past the limit goes last, where the caller cuts.
  const spare = [...once.values()]
    .filter(({ weight }) => weight !== undefined && !inquiry.whichChanged)
    .sort((a, b) => (a.weight ?? 0) - (b.weight ?? 0))
    .slice(0, Math.max(0, once.size - known.most));
  return [...[...once.values()].filter((support) => !spare.includes(support)), ...spare];
}
