import { fold, listOf } from "../../../../services/text/words.js";
import type { Waste } from "../../../../services/waste/contract.js";
import type { Query } from "../../../../state/query.js";
import { Kind, NAMES, type WasteRecord } from "../../../../state/waste.js";
import { type Scene, Unsure } from "./request.js";

/** Records of one kind, in the order in which they were named. */
export interface Target {
  kind: Kind;
  records: WasteRecord[];
}

const NAMED_KINDS: Kind[] = ["facilities", "waste_producers"];
const MOST_CHOICES = 5;

const nounsOf = (kind: Kind) => {
  const [whole, { label }] = [kind.replaceAll("_", " "), NAMES[kind]];
  return [whole, whole.replace(/ies$/, "y").replace(/s$/, ""), `${label.replace(/y$/, "ie")}s`, label];
};
const NOUNS = new Map(Kind.options.flatMap((kind) => nounsOf(kind).map((noun) => [noun, kind] as const)));
export const NOUN = [...NOUNS.keys()].sort((a, b) => b.length - a.length).join("|");

const LEADING = new RegExp(
  `^(?:both )?(?:the )?(?:(${NOUN})(?: records?)?(?: with)?(?: (?:ids?|number|no\\.?))?:? )?#?(.+)$`,
  "i",
);
const TRAILING = new RegExp(`^(.+) (${NOUN})$`, "i");
const PRONOUN = new RegExp(
  `^(?:it|its|them|their|both|(?:this|that|these|those)(?: (?:ones?|(${NOUN})))?|the (${NOUN}))$`,
  "i",
);

export const unquoted = (text: string): string => /^["'“](.*)["'”]$/.exec(text)?.[1] ?? text;

function parse(text: string): { kind?: Kind; words: string } {
  const [, noun, rest = ""] = LEADING.exec(text) ?? [];
  const [, words = rest, after] = noun ? [] : (TRAILING.exec(rest) ?? []);
  return { kind: NOUNS.get((noun ?? after ?? "").toLowerCase()), words: unquoted(words) };
}

/** The records that the words name by id, by name or as "it". Undefined if they are no such words. */
export async function findTarget(
  text: string,
  scene: Scene,
  among: Kind[] = Kind.options,
  mustBeName = false,
): Promise<Target | undefined> {
  const pronoun = PRONOUN.exec(text);
  if (pronoun) return recalled(NOUNS.get((pronoun[1] ?? pronoun[2] ?? "").toLowerCase()), scene, among);
  const items = text.split(/,? and |, ?| & /i).map(parse);
  const said = [...new Set(items.flatMap(({ kind }) => kind ?? []))];
  const kinds = said.length > 0 ? among.filter((kind) => said.includes(kind)) : among;
  const waste = kinds.length > 0 && (await scene.open());
  if (!waste) return undefined;
  const ids = items.map(({ words }) => words);
  const areWords = ids.every((id) => !id.includes(" "));
  const found = areWords ? await Promise.all(kinds.map((kind) => byIds(kind, ids, waste))) : [];
  const [whole, ...rivals] = found.filter(({ absent }) => absent.length === 0);
  if (whole && rivals.length === 0 && said.length < 2) return whole;
  if (whole && said.length === 0) {
    const options = [whole, ...rivals].map(({ kind }) => `${NAMES[kind].label} ${text}`);
    throw new Unsure(`Do you mean ${listOf(options, "disjunction")}?`, { words: text, options });
  }
  const named = await byName(parse(text).words, kinds, waste, mustBeName || kinds.length === 1);
  if (named) return named;
  if (!areWords || !ids.every((id) => /\d/.test(id))) return undefined;
  if (said.length === 0 && !(await looksLikeId(ids[0] ?? "", kinds, waste))) return undefined;
  const [unknown] = ids.filter((id) => found.every(({ absent }) => absent.includes(id)));
  if (unknown === undefined) throw new Unsure("Those records are of different kinds. Ask about one kind at a time.");
  const [only, other] = kinds;
  const label = only && !other ? NAMES[only].label : "record";
  throw new Unsure(`There is no ${label} with the id "${unknown}". Which one do you mean?`, { words: unknown });
}

/** Whether the word begins as the stored ids do. "Q1", "CO2" and "2025" are otherwise no misspelt ids. */
async function looksLikeId(word: string, kinds: Kind[], { store }: Waste): Promise<boolean> {
  const prefixOf = (id: string) => /^\D*/.exec(id)?.[0].toLowerCase();
  const firsts = await Promise.all(kinds.map((kind) => store.list(kind, [], 1)));
  return (
    prefixOf(word) !== "" && firsts.some(({ records }) => records.some(({ id }) => prefixOf(id) === prefixOf(word)))
  );
}

async function byIds(kind: Kind, ids: string[], { store }: Waste): Promise<Target & { absent: string[] }> {
  const spellings = (id: string) => [id, id.toUpperCase(), id.toLowerCase()];
  const values = [...new Set(ids.flatMap(spellings))];
  const { records } = await store.list(kind, [{ field: "id", test: "in", values }]);
  const stored = new Map(records.map((record) => [record.id, record]));
  const each = ids.map((id) => spellings(id).flatMap((spelling) => stored.get(spelling) ?? [])[0]);
  return {
    kind,
    records: [...new Set(each.flatMap((record) => record ?? []))],
    absent: ids.filter((_, at) => !each[at]),
  };
}

/** By a whole name, or by some of its words. */
async function byName(words: string, kinds: Kind[], { store }: Waste, byPart: boolean): Promise<Target | undefined> {
  const wanted = fold(words);
  const lists = NAMED_KINDS.filter((kind) => wanted && kinds.includes(kind)).map(async (kind) => {
    const { records } = await store.list(kind, [{ field: "name", test: "contains", text: words }]);
    return records.map((record) => ({ kind, record, name: "name" in record ? record.name : "" }));
  });
  const all = (await Promise.all(lists)).flat();
  const exact = all.filter(({ name }) => fold(name) === wanted);
  // Words such as a city's name are also part of a facility's, so a part counts only where a name is expected.
  const holding = all.filter(({ name }) => byPart && ` ${fold(name)} `.includes(` ${wanted} `));
  const matches = exact.length > 0 ? exact : holding;
  const [first, second] = matches;
  if (!second) return first && { kind: first.kind, records: [first.record] };
  const shown = matches.slice(0, MOST_CHOICES);
  const described = shown.map(({ record, name }) => `${name} (${record.id})`);
  throw new Unsure(`Do you mean ${listOf(described, "disjunction")}?`, {
    words,
    options: shown.map(({ record }) => record.id),
  });
}

/** "It" and "them" are the records that the last question named by id, and nothing wider. */
async function recalled(said: Kind | undefined, scene: Scene, among: Kind[]): Promise<Target | undefined> {
  const { table, filters = [] } = scene.query ?? {};
  const [filter, other] = filters;
  const isId = (column: unknown) => column === "id" || column === `${table}.id`;
  const kind = among.find((kind) => kind === table && (said ?? kind) === kind);
  if (!kind || !filter || other || !("op" in filter) || !isId(filter.column) || !["=", "in"].includes(filter.op))
    return undefined;
  const waste = await scene.open();
  const found = waste && (await byIds(kind, [filter.value].flat().map(String), waste));
  return found?.absent.length === 0 ? found : undefined;
}

export const idsOf = ({ records }: Target): string[] => records.map(({ id }) => id);

export const rowsOf = (target: Target): Query => ({
  table: target.kind,
  filters: [{ column: "id", op: "in", value: idsOf(target) }],
});
