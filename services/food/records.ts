import { z } from "zod";
import type { Cell } from "../../state/table.js";
import { fold } from "../text/words.js";
import { FOODS, searchOf } from "./ingredients.js";
import type { NameMatch } from "./names.js";
import { type FoodTable, Topic, topicOf } from "./tables.js";

export const NONE_RECORDED = "none recorded";

const text = z.string().nullish();

/** One person's preferences, as a row of the `food_preferences` tool. */
export const Diner = z.object({
  name: z.string(),
  record: z.enum(["found", "no record", "ambiguous"]),
  diet: text,
  preference: text,
  allergies: text,
  likes: text,
  dislikes: text,
  notes: text,
  /** How the table spells the name, where that differs. */
  recorded_as: text,
  /** Records that may be this person's or another's. Nothing is taken from them. */
  unused_records: text,
});
export type Diner = z.infer<typeof Diner>;

interface FoodRows {
  layout: FoodTable;
  matches: NameMatch[];
  /** With the cells of `selectionOf(layout)`. */
  rows: Cell[][];
}

const FOOD_WORDS = Object.values(FOODS).flat();
const YES = /^(yes|y|true|1|x)$/;
const TICK = /^[✓✔✅☑☒√]\ufe0f?$/u;
const NO = /^(no|n|false|0)$/;
const NOTHING = /^(none|nil|nothing|nka|no( known)?( food)? allerg(y|ies)|none known)$/;
const UNSTATED = /^(na|n a|unknown|not known|tbc|tbd|)$/;

export const spellingOf = (cells: Cell[]): string => cells.filter(Boolean).join(" ");
export const saysNone = (allergies: string): boolean => allergies === NONE_RECORDED || NOTHING.test(fold(allergies));

function entriesOf({ names, fields, kind }: FoodTable, row: Cell[]): [Topic, string][] {
  const ofRow = kind ? topicOf(String(row.at(-1) ?? "")) : undefined;
  return fields.flatMap((field, index): [Topic, string][] => {
    const topic = field.topic === "notes" ? field.topic : (ofRow ?? field.topic);
    const cell = String(row[names.length + index] ?? "").trim();
    const plain = TICK.test(cell) ? "yes" : fold(cell);
    const general = /^((has|any|food|known) )*allerg\w+$/.test(field.label);
    if (UNSTATED.test(plain)) return [];
    // A "no" under `nut_allergy` says nothing of other allergies.
    if (NO.test(plain) || NOTHING.test(plain)) return topic === "allergies" && general ? [[topic, "none"]] : [];
    const label = field.label.replace(/^(is|has) /, "");
    if (YES.test(plain)) return [[topic, general ? "yes, not named" : label]];
    // With "severe" or "yes, mild" under `nut_allergy`, only the header names the food.
    if (topic === "allergies" && !general && (plain.startsWith("yes ") || searchOf(label)(FOOD_WORDS)))
      return [[topic, `${label} (${cell})`]];
    // People write an allergy wherever the form has room.
    const strayed = topic !== "allergies" && /allerg|intoleran|anaphyla|co?eliac/.test(plain);
    return (strayed ? [topic, "allergies" as const] : [topic]).map((each) => [each, cell]);
  });
}

/** A row for each person, from all of the rows that are certainly theirs. */
export function dinersOf(people: string[], tables: FoodRows[]): Diner[] {
  const found = tables.map(({ layout, matches, rows }) => {
    const bySpelling = new Map<string, [Topic, string][]>();
    for (const row of rows) {
      const spelling = spellingOf(row.slice(0, layout.names.length));
      bySpelling.set(spelling, [...(bySpelling.get(spelling) ?? []), ...entriesOf(layout, row)]);
    }
    return matches.map((match) => ({ ...match, entries: bySpelling.get(match.spelling) ?? [] }));
  });
  const byPerson = new Map<string, (typeof found)[number]>();
  for (const match of found.flat()) if (!byPerson.get(match.person)?.push(match)) byPerson.set(match.person, [match]);
  return people.map((name) => {
    const matches = byPerson.get(name) ?? [];
    const own = matches.filter(({ certain }) => certain);
    const doubtful = matches.filter(({ certain }) => !certain);
    const unused_records = joined(doubtful.map(({ spelling }) => spelling));
    if (own.length === 0) return { name, record: unused_records ? "ambiguous" : "no record", unused_records };
    const entries = own.flatMap((match) => match.entries);
    const on = (wanted: Topic) => entries.flatMap(([topic, value]) => (topic === wanted ? value : []));
    const stated = on("allergies").length > 0 ? "none" : NONE_RECORDED;
    return {
      name,
      record: "found",
      ...Object.fromEntries(Topic.options.map((topic) => [topic, joined(on(topic))])),
      allergies: joined(on("allergies").filter((value) => !saysNone(value))) ?? stated,
      recorded_as: joined(own.flatMap(({ spelling }) => (spelling === name ? [] : spelling))),
      unused_records,
    };
  });
}

const joined = (values: string[]) => [...new Set(values)].join("; ") || undefined;
