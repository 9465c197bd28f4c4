import { z } from "zod";
import { allergiesOf, dietsOf } from "../../../../services/food/diets.js";
import { searchOf, wordsFor } from "../../../../services/food/ingredients.js";
import { matchNames, nameWords } from "../../../../services/food/names.js";
import { Diner, dinersOf, NONE_RECORDED, spellingOf } from "../../../../services/food/records.js";
import { FoodTable } from "../../../../services/food/tables.js";
import { openDirectory } from "../../../../services/people/directory.js";
import { PERSON } from "../../../../services/people/person.js";
import type { RelationshipStore } from "../../../../services/relationships/contract.js";
import { listOf } from "../../../../services/text/words.js";
import { defineTool, type Tool } from "../../../../state/specialist.js";
import { Wanted } from "./food-steps.js";
import { tableOf } from "./rows.js";

/** A reference to whole rows gives records, whose cells are in the order of the columns. */
const Cells = z.array(z.record(z.string(), z.unknown()).transform((row) => Object.values(row)));
const Match = z.object({ person: z.string(), spelling: z.string(), certain: z.boolean() });
const ALWAYS_SHOWN = ["name", "record", "diet", "allergies"];
const MOST_LOOKUPS = 50;

const matchNamesTool = (store: RelationshipStore) =>
  defineTool({
    name: "match_names",
    description: "Finds how a table spells each of some people's names.",
    input: z.strictObject({ people: z.array(z.string()), spellings: Cells }),
    effect: "read",
    analyses: true,
    suits: () => false,
    async run({ people, spellings }, { data }) {
      const cells = new Map(spellings.map((row) => [spellingOf(row), row]));
      const candidates = matchNames(people, [...cells.keys()], people);
      const words = [...new Set(candidates.flatMap(({ spelling }) => nameWords(spelling)))];
      const space = (await openDirectory(store, data))?.space;
      // A store finds words as `fold` leaves them, so names in other letters are compared with everyone's.
      const plain = words.length <= MOST_LOOKUPS && !/[^ -~]|'/.test(JSON.stringify(candidates));
      const lookups = plain ? words.filter((word) => word.length > 1).map((word) => [word]) : [undefined];
      const found = await Promise.all(lookups.map((words) => space?.find({ kind: PERSON, words }) ?? []));
      const everyone = [...new Map(found.flat().map(({ id, name }) => [id, name])).values()];
      const rows = matchNames(people, [...cells.keys()], everyone).map((match) => {
        const [first = null, last = null] = (match.certain && cells.get(match.spelling)) || [];
        return { ...match, first: first ?? "", last: last ?? "" };
      });
      const table = tableOf(["person", "spelling", "certain", "first", "last"], rows);
      return { table, interpretation: "The team's names, as the table spells them" };
    },
  });

function isWanted(diner: Diner, { diets, allergy, allergen }: Wanted): boolean {
  const recorded = allergiesOf(diner);
  if (dietsOf(diner).some((diet) => diets.includes(diet))) return true;
  if (!allergy || !recorded || !allergen) return allergy && recorded !== undefined;
  return Boolean(searchOf(recorded)(wordsFor(allergen)) ?? searchOf(allergen)(wordsFor(recorded, { kin: true })));
}

/** Whom the records leave open. A list that is silent on them would pass for complete. */
function gaps(diners: Diner[], wanted?: Wanted): string[] {
  const say = (lead: string, test: (diner: Diner) => unknown) => {
    const names = diners.filter(test).map(({ name }) => name);
    return names.length > 0 ? [`${lead} ${listOf(names)}.`] : [];
  };
  const left = (diner: Diner) => diner.record === "found" && wanted && !isWanted(diner, wanted);
  return [
    ...say("There is no food record for", ({ record }) => record === "no record"),
    ...diners.flatMap(({ name, unused_records: unused }) =>
      unused
        ? `The record under "${unused}" is ambiguous: it may be ${name}'s or another's, so it was not used. Ask ${name}.`
        : [],
    ),
    ...say(`Allergies are "${NONE_RECORDED}", which is not the same as none, for`, (diner) => {
      return (wanted?.allergy ?? true) && diner.allergies === NONE_RECORDED;
    }),
    ...say(
      "Another or an unnamed allergy is recorded for",
      (diner) => wanted?.allergen && left(diner) && allergiesOf(diner),
    ),
    ...say(
      "No diet is recorded for",
      (diner) => wanted?.diets.length && left(diner) && !diner.diet && !diner.preference,
    ),
    ...say("Vegan, and so not listed as vegetarian:", (diner) => {
      return wanted?.diets.includes("vegetarian") && left(diner) && dietsOf(diner).includes("vegan");
    }),
  ];
}

const foodPreferencesTool = defineTool({
  name: "food_preferences",
  description: "Gathers the rows of food tables into one row for each person.",
  input: z.strictObject({
    people: z.array(z.string()),
    tables: z.array(z.strictObject({ layout: FoodTable, matches: z.array(Match), rows: Cells })),
    wanted: Wanted.optional(),
  }),
  effect: "read",
  analyses: true,
  suits: () => false,
  run({ people, tables, wanted }) {
    const diners = dinersOf(people, tables);
    const shown = wanted ? diners.filter((diner) => isWanted(diner, wanted)) : diners;
    const columns = Diner.keyof().options.filter((key) => ALWAYS_SHOWN.includes(key) || shown.some((row) => row[key]));
    const source = tables.map(({ layout }) => layout.table).join(", ");
    return {
      table: tableOf(columns, shown),
      source,
      warnings: gaps(diners, wanted),
      interpretation: "Food preferences",
    };
  },
});

export const foodTools = (store: RelationshipStore): Tool[] => [matchNamesTool(store), foodPreferencesTool];
