import type { ChatEntity, Member, Mention } from "../../../state/chat.js";
import { fold } from "../../text/words.js";

export interface Roster {
  members: Member[];
  /** Everyone who wrote in the channels being read. */
  authors: string[];
  /** Only some channels are being read, so a member whom they do not show by name must not be given away. */
  limited: boolean;
}

interface Known {
  entity: ChatEntity;
  shown: boolean;
}

const entityOf = (id: string, name: string, aliases: string[] = [], member?: string): ChatEntity => ({
  id: `person:${id}`,
  kind: "Person",
  name,
  aliases,
  properties: member ? { member } : {},
});

/** For Alice Chen: alice, alicechen, achen and "alice c". */
function shortFormsOf(key: string): string[] {
  const [first = "", ...rest] = key.split(" ");
  const last = rest.at(-1);
  return last
    ? [first, key.replaceAll(" ", ""), first.charAt(0) + last, `${first} ${last.charAt(0)}`, `${first} ${last}`]
    : [];
}

const bare = (name: string) => name.replace(/^@/, "");
const keyOf = (name: string) => fold(name) || name;
/** Of the spellings of one name, the one with capitals and spaces comes first. */
const polish = (name: string) => Number(/^\p{Lu}/u.test(name)) + Number(name.includes(" "));

/** Tells who a mention means. A short form that fits two people is given to neither, and becomes an entity of its own. */
export function peopleOf(mentions: Mention[], { members, authors, limited }: Roster) {
  const byId = new Map<string, Known>();
  const [byName, byHandle, byShortForm] = [
    new Map<string, Known[]>(),
    new Map<string, Known[]>(),
    new Map<string, Known[]>(),
  ];
  const file = (index: Map<string, Known[]>, keys: string[], known: Known) => {
    for (const key of new Set(keys)) {
      const filed = index.get(key);
      if (filed) filed.push(known);
      else index.set(key, [known]);
    }
  };
  const add = (entity: ChatEntity, shown: boolean): Known => {
    const known = { entity, shown };
    const key = keyOf(entity.name);
    file(byName, [key], known);
    file(byHandle, entity.aliases.map(keyOf), known);
    file(byShortForm, [...shortFormsOf(key), ...entity.aliases.map(keyOf)], known);
    return known;
  };
  const fitting = (name: string): Known[] => {
    const key = keyOf(name);
    // "@alice" is a handle, which one person holds. "Alice" is a first name, which many may.
    const handle = /^\p{Lu}/u.test(name) ? undefined : (byHandle.get(key) ?? byName.get(key));
    if (handle) return handle;
    const named = byName.get(key) ?? [];
    return named.length > 0 && key.includes(" ") ? named : [...new Set([...named, ...(byShortForm.get(key) ?? [])])];
  };

  for (const { id, name, aliases } of members)
    byId.set(id, add(entityOf(`id:${id}`, name, [...aliases], id), !limited));
  const names = new Set(authors);
  for (const { member, name, properties } of mentions) {
    if (member) {
      const known = byId.get(member) ?? add(entityOf(`id:${member}`, name, [], member), true);
      known.shown = true;
      byId.set(member, known);
    } else if (!properties?.unsure) names.add(name);
  }
  // The fullest names come first, so that a short one finds them whichever was met first.
  const words = (name: string) =>
    keyOf(name)
      .split(" ")
      .filter((word) => word.length > 1).length;
  const ranked = [...names].map((name) => ({
    name,
    rank: words(name) * 1000 + keyOf(name).length * 3 + polish(bare(name)),
  }));
  for (const { name } of ranked.sort((a, b) => b.rank - a.rank || (a.name < b.name ? -1 : 1))) {
    if (fitting(name).length === 0) add(entityOf(keyOf(name), bare(name)), true);
    const [only, other] = byName.get(keyOf(name)) ?? [];
    if (only && !other) only.shown = true;
  }

  const unplaced = new Map<string, ChatEntity>();
  const found = new Map<string, ChatEntity | undefined>();
  function spelled({ member, name }: Mention): ChatEntity | undefined {
    const fits = member ? [byId.get(member)] : fitting(name);
    const [first, second] = fits;
    if (!first) return undefined;
    let { entity } = first;
    if (second || !first.shown) {
      entity = unplaced.get(keyOf(name)) ?? entityOf(`unplaced:${keyOf(name)}`, bare(name));
      if (fits.filter((known) => known?.shown).length > 1) entity.properties.ambiguous = "yes";
      unplaced.set(keyOf(name), entity);
    }
    if (bare(name) !== entity.name && !entity.aliases.includes(bare(name))) entity.aliases.push(bare(name));
    return entity;
  }
  return (mention: Mention): ChatEntity | undefined => {
    const key = `${mention.member ?? ""}\n${mention.name}`;
    if (!found.has(key)) found.set(key, spelled(mention));
    return found.get(key);
  };
}
