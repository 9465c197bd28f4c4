import { z } from "zod";
import { DIET_WORDS, dietsIn } from "../../../../services/food/diets.js";
import { Diner } from "../../../../services/food/records.js";
import { findFoodTables } from "../../../../services/food/tables.js";
import { stepList } from "../../../../services/plan-steps.js";
import { name, rowCount } from "../../../../services/text/prose.js";
import { blanked } from "../../../../services/text/spans.js";
import { fold, listOf } from "../../../../services/text/words.js";
import { defineWorkflow, type ReadContext, type SlotReading } from "../../../../state/workflow.js";
import { addFoodSteps, Wanted } from "./food-steps.js";
import { assumedOf, describeTeam, readTeam, Team } from "./read-team.js";
import { dinerLines } from "./render-diners.js";
import { recordsOf } from "./rows.js";
import { CHANGES } from "./wording.js";

const Request = z.object({ team: Team, wanted: Wanted.optional() });
type Request = z.infer<typeof Request>;

const DIET = new RegExp(`\\b(?:${DIET_WORDS})s?\\b`, "g");
const GENERAL =
  /\b(?:food (?:pref|like|dislike|habit|need|re[sq])\w*|(?:meal|eating) (?:pref|habit|re[sq])\w*|diets?|dietary|eats?|dislikes|foods? do(?:es)?)\b/;
const ALLERGY = /\b(?:allerg(?:y|ies|ic)|intoleran(?:t|ces?))\b/;
const PLAIN = new Set(
  `list show give tell get find see know me us i we need want please can could you what whats which who whos how many is are
  there do does has have any anyone anybody someone everyone everybody each all the a an of for in on from among and or s
  people person members their they with about to like likes dislike dislikes food foods meal eating eat eats diet diets
  dietary preference preferences prefs prefer requirements restrictions needs habits follow follows allergy allergies allergic
  intolerant intolerance intolerances known recorded instead now same`.split(/\s+/),
);

/** What is asked of the team, from the words beside its name. Undefined unless each of them is understood. */
function readWanted(words: string): { wanted?: Wanted; said: boolean } | undefined {
  const diets = dietsIn(words.match(DIET)?.join(", ") ?? "");
  const rest = words.replace(DIET, "");
  const unknown = rest
    .split(" ")
    .filter((word) => word && !PLAIN.has(word))
    .join(" ");
  const isAllergen =
    /^\p{L}+( \p{L}+)?$/u.test(unknown) &&
    new RegExp(`(allerg|intoleran)\\w+ to ${unknown}\\b|\\b(an?|has|have|any|with) ${unknown} (allerg|intoleran)`).test(
      rest,
    );
  if (
    unknown &&
    (!isAllergen ||
      /\b(no|not|non|nothing|anything|something|severe|serious|mild|other|more|most|one|two)\b/.test(unknown))
  )
    return undefined;
  const [allergy, general] = [ALLERGY.test(rest), GENERAL.test(rest)];
  // "Vegan and allergic" asks for both at once, which a list of either would pass for.
  if (diets.length + Number(allergy) > 1 && /\band\b/.test(rest)) return undefined;
  if (general && diets.length === 0 && !unknown) return /\bmany\b/.test(rest) ? undefined : { said: true };
  const said = allergy || diets.length > 0;
  return { said, wanted: said ? { diets, allergy, ...(unknown && { allergen: unknown }) } : undefined };
}

async function readRequest(text: string, { previous, data }: ReadContext): Promise<SlotReading<Request>> {
  const last = Request.safeParse(previous).data;
  if (!last && !/allerg|intoleran|food|diet|meal|eat|dislike|veg|pesc|jain|halal|kosher|free|plant/i.test(text))
    return undefined;
  const found = readTeam(text, last?.team);
  const team = found?.value ?? last?.team;
  const asked = team && readWanted(fold((found ? [found, ...(found.also ?? [])] : []).reduce(blanked, text)));
  if (!team || !asked) return undefined;
  const changes = last && CHANGES.test(text);
  if (!(found ? asked.said || changes : asked.said && (changes || /\b(they|their)\b|^who\b/i.test(text))))
    return undefined;
  // A table that says itself who is in which team answers alone.
  const catalogue = await data.catalogue();
  const own = findFoodTables(catalogue).map(({ table }) => table);
  const values = await data.findValues([`${team.person}'s team`]);
  if (values.some(({ table }) => own.includes(table))) return undefined;
  return { value: { team, wanted: asked.said ? asked.wanted : last?.wanted }, start: 0, end: text.length };
}

const describeWanted = ({ diets, allergy, allergen }: Wanted) =>
  listOf(
    [...diets, ...(allergy ? [allergen ? `having an allergy that may take in ${allergen}` : "having an allergy"] : [])],
    "disjunction",
  );

export const preferences = defineWorkflow({
  name: "food_preferences",
  triggers: [],
  slots: { request: { type: "custom", read: readRequest } },
  async steps({ request }, { firstId, data }) {
    if (!request) return undefined;
    const { team, wanted } = request;
    const { steps, add } = stepList(firstId);
    const { members, diners, lack } = addFoodSteps(add, team, await data.catalogue(), wanted);
    const text = `food preferences in ${describeTeam(team)}`;
    const found = diners === undefined ? { text: describeTeam(team), steps: [members] } : { text, steps: [diners] };
    return {
      steps,
      result: diners ?? null,
      parts: [found, ...(lack ? [{ text, steps: [], cause: lack }] : [])],
      assumptions: assumedOf(team),
      interpretation: wanted ? `Who in ${describeTeam(team)} is recorded as ${describeWanted(wanted)}` : `The ${text}`,
    };
  },
  render({ request }, { result, worded, items }) {
    const table = result("diners")?.table;
    if (!request || !table || result("team")?.table?.row_count === 0) return [worded("team")];
    const [first = "", ...lines] = dinerLines(recordsOf(Diner, table), items);
    const team = name(describeTeam(request.team));
    if (!request.wanted) return [[["Food preferences in ", team, ":", first], ...lines]];
    const recorded = [" recorded as ", name(describeWanted(request.wanted))];
    if (table.row_count === 0) return [[["Nobody in ", team, " is", recorded, "."]]];
    const count = [rowCount(table), table.row_count === 1 ? " person is" : " people are"];
    return [[["In ", team, ", ", count, recorded, ":", first], ...lines]];
  },
});
