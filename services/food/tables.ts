import { z } from "zod";
import type { Catalogue, ColumnInfo, TableInfo } from "../../state/catalogue.js";
import { fold } from "../text/words.js";

export const Topic = z.enum(["allergies", "dislikes", "likes", "diet", "preference", "notes"]);
export type Topic = z.infer<typeof Topic>;

/** How to read a table of food preferences. A query selects `names`, then `fields`, then `kind`. */
export const FoodTable = z.object({
  table: z.string(),
  /** The whole name, or the first and the last. */
  names: z.array(z.string()).min(1),
  /** `label` is what a yes in the column stands for, as in a column `vegan` or `nut_allergy`. */
  fields: z.array(z.object({ column: z.string(), topic: Topic, label: z.string() })),
  /** A column that says of each row whether it is an allergy, a diet and so on. */
  kind: z.string().optional(),
});
export type FoodTable = z.infer<typeof FoodTable>;

const PERSON = "person|employee|member|team member|staff|colleague|diner|guest|attendee|participant|travell?er|user";
const NAMES = [
  new RegExp(`^(${PERSON}) ?(full )?name$|^(full|your) ?name$`),
  /^name$/,
  new RegExp(`^(${PERSON}|who)$`),
];
const [FIRST, LAST] = [/^(first|given|fore) ?name$/, /^(last|family|sur) ?name$/];

/** The first that fits counts. */
const TOPICS: [Topic, RegExp][] = [
  ["allergies", /allerg|intoleran/],
  ["dislikes", /\b(dislike[sd]?|avoids?|hates?|(not|t) (like|eat))\b/],
  ["likes", /\b(like[sd]?|loves?|favou?rites?)\b/],
  [
    "diet",
    /\b(diets?|dietary|(food|meal) (restrictions?|requirements?)|veg|vegan|vegetarian|halal|kosher|(gluten|dairy) free)\b|^restrictions?$/,
  ],
  ["preference", /\b(pref|prefs|preferences?|preferred|cuisines?)\b|^(food|meal)( choice| type)?$/],
  ["notes", /^(notes?|comments?|remarks?)$/],
];
const ON_FOOD = /\b(foods?|meals?|diets?|dietary|cuisines?|dish(es)?|eat\w*|catering|lunch|dinner)\b/;
const ON_OTHER_THINGS = /\b(severity|level|date|id|count|colou?r|seat|room|language|contact|shift|drug|medic\w+)\b/;
/** These have names, diets and allergens too, and are not colleagues. */
const NOT_PEOPLE = /\b(menu|dish|recipe|product|ingredient|restaurant|animal|pet|species|patient|customer)(e?s)?\b/;
const KIND = /\b(type|kind|category)$/;
const ITEM = /^(item|value|food|food item|detail|details|description)$/;

export const topicOf = (words: string): Topic | undefined =>
  TOPICS.find(([, pattern]) => pattern.test(fold(words)))?.[0];

const isText = ({ type }: ColumnInfo) => type === "text";

function namesIn({ columns }: TableInfo): string[] {
  const named = (pattern: RegExp) => columns.find((column) => isText(column) && pattern.test(fold(column.name)))?.name;
  const [first, last, whole] = [named(FIRST), named(LAST), NAMES.map(named).find(Boolean)];
  const given = first ?? (whole === "name" ? whole : undefined);
  return given && last ? [given, last] : [whole ?? first ?? []].flat();
}

/** A table that holds only a key has its names in the table that the key refers to. */
function linkedNames({ links }: TableInfo, { tables }: Catalogue): string[] {
  const people = tables.filter(({ name, label }) => {
    return new RegExp(`\\b(${PERSON}|people)\\b`).test(fold(label)) && links.some(({ table }) => table === name);
  });
  return people.slice(0, 1).flatMap((table) => namesIn(table).map((column) => `${table.name}.${column}`));
}

function asFoodTable(table: TableInfo, catalogue: Catalogue): FoodTable | undefined {
  const title = fold(table.name);
  if (NOT_PEOPLE.test(title) && !/\bpref/.test(title)) return undefined;
  const kind = table.columns.find(({ name, values = [] }) => KIND.test(fold(name)) && values.some(namesTopic));
  const fields = table.columns.flatMap((column) => {
    const label = fold(column.name);
    const topic = topicOf(label) ?? (kind || topicOf(title) ? itemTopic(label, title) : undefined);
    const readable = isText(column) || column.type === "boolean" || column.role === "flag";
    const fits = topic && readable && column !== kind && !ON_OTHER_THINGS.test(label);
    return fits ? { column: column.name, topic, label } : [];
  });
  const onFood = fields.some(({ topic, label }) => {
    if (topic === "notes") return false;
    const bare = /^(food )?pref(erence)?s?$/.test(title);
    return kind || bare || topic === "diet" || topic === "allergies" || ON_FOOD.test(`${title} ${label}`);
  });
  const paired = ["likes", "dislikes"].every((wanted) => fields.some(({ topic }) => topic === wanted));
  const own = namesIn(table);
  const names = own.length > 0 ? own : linkedNames(table, catalogue);
  return (onFood || paired) && names.length > 0 ? { table: table.name, names, fields, kind: kind?.name } : undefined;
}

const namesTopic = (value: string) => /^(food )?(allerg|intoleran|dislike|like|diet)\w*$/.test(fold(value));
const itemTopic = (label: string, title: string) => (ITEM.test(label) ? (topicOf(title) ?? "preference") : undefined);

/** Every one counts, since diets and allergies are often kept apart. */
export const findFoodTables = (catalogue: Catalogue): FoodTable[] =>
  catalogue.tables.flatMap((table) => asFoodTable(table, catalogue) ?? []);

export const selectionOf = ({ names, fields, kind }: FoodTable): string[] => [
  ...names,
  ...fields.map(({ column }) => column),
  ...(kind ? [kind] : []),
];
