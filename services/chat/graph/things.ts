import type { ChatEntity, Mention } from "../../../state/chat.js";
import { fold } from "../../text/words.js";
import { technologiesIn, technologyOf } from "../extract/claim-technologies.js";

const LONGEST_NAME = 4;

/** The projects and technologies. One name is one thing, whichever of the two a message took it for. */
export function thingsOf() {
  const byKey = new Map<string, ChatEntity>();
  const keys = new Map<string, string>();
  const keyOf = (name: string) => {
    // C, C# and C++ fold alike.
    const key =
      keys.get(name) ?? fold((technologyOf(name)?.name ?? name).replaceAll("#", "sharp").replaceAll("+", "p"));
    keys.set(name, key);
    return key;
  };
  const find = (name: string) => byKey.get(keyOf(name));

  function add({ kind, name }: Pick<Mention, "kind" | "name">): ChatEntity {
    const usual = (kind === "Technology" && technologyOf(name)?.name) || name;
    const entity = find(name) ?? { id: `thing:${keyOf(name)}`, kind, name: usual, aliases: [], properties: {} };
    if (kind === "Technology") entity.kind = kind;
    if (name !== entity.name && !entity.aliases.includes(name)) entity.aliases.push(name);
    byKey.set(keyOf(name), entity);
    return entity;
  }

  /** A name of one word counts only as it is spelled, so that the project Beacon is not every beacon. */
  function named(text: string): ChatEntity[] {
    const found = new Set(technologiesIn(text).map(({ name }) => add({ kind: "Technology", name })));
    const words = fold(text).split(" ");
    for (let start = 0; start < words.length; start++) {
      for (let length = 1; length <= LONGEST_NAME; length++) {
        const entity = byKey.get(words.slice(start, start + length).join(" "));
        if (entity && (entity.name.includes(" ") || text.includes(entity.name))) found.add(entity);
      }
    }
    return [...found];
  }

  return { add, find, named, all: () => byKey.values() };
}
