import { describe, expect, it } from "vitest";
import { dietsIn } from "../../../services/food/diets.js";
import { judgeFor } from "../../../services/food/meals.js";
import { matchNames } from "../../../services/food/names.js";
import { dinersOf } from "../../../services/food/records.js";

describe("matching a table's names to a person", () => {
  const match = (person, spellings, others = []) =>
    matchNames([person], spellings, [person, ...others]).map(({ spelling, certain }) => [spelling, certain]);

  it.each([
    ["José García", "JOSE GARCIA"],
    ["José García", "García, José"],
    ["José García", "Jose"],
    ["José García", "J. García"],
    ["José García", "Dr. José M. García"],
    ["Søren O'Neill", "soren oneill"],
    ["Li Wei", "Wei Li"],
    ["Ann", "Ann Lee"],
  ])("takes %s to be %s", (person, spelling) => expect(match(person, [spelling])).toEqual([[spelling, true]]));

  it.each([
    ["Ann Lee", "Ann", ["Ann Roy"]],
    ["Ann Lee", "Ann Lee", ["Ann Lee"]],
    ["Ann Lee", "A. Lee", ["Adam Lee"]],
    ["Ann Lee", "Lee", []],
    ["Ann Lee", "Mary Ann Lee", []],
    ["Li Wei", "Wei Li", ["Wei Li"]],
  ])("leaves open whether %s is %s, beside %j", (person, spelling, others) =>
    expect(match(person, [spelling], others)).toEqual([[spelling, false]]),
  );

  it("doubts a first name that someone else in the table has", () => {
    expect(match("Ann Lee", ["Ann", "Ann Roy"])).toEqual([["Ann", false]]);
    expect(match("Ann", ["Ann Lee", "Ann Roy"]).map(([, certain]) => certain)).toEqual([false, false]);
  });

  it("finds nothing in another's name", () => expect(match("Ann Lee", ["Anna Lee", "Ann Roy", "A."])).toEqual([]));
});

describe("judging a meal by its text", () => {
  const judge = (facts, text) => judgeFor([{ name: "Ann", record: "found", ...facts }], false)(text);

  it.each([
    ["Peanuts (severe)", "Chicken satay", "satay"],
    ["tree nuts", "Curry with cashews", "cashew"],
    ["prawns", "Crab xec xec", "crab"],
    ["lactose intolerant", "Paneer tikka", "paneer"],
    ["allergic to strawberries", "Strawberry tarts", "strawberry"],
    ["nuts", "Coconut water and doughnuts", undefined],
    ["none recorded", "Recorded music, none too loud", undefined],
  ])("for the allergy %s, finds in %j: %s", (allergies, text, word) =>
    expect(judge({ allergies }, text).allergen).toBe(word),
  );

  it.each([
    ["vegan", "Steaks, with vegan options.", []],
    ["vegan", "Steaks, and nothing for vegans.", ["vegan: the guide names steak"]],
    ["vegan", "Vegan dishes are not available.", ["vegan, not confirmed"]],
    ["vegan", "Pure vegetarian, rich in ghee.", ["vegan: the guide names ghee"]],
    ["vegetarian", "Non-vegetarian grills.", ["vegetarian: the guide names non vegetarian"]],
    ["vegetarian", "Veg and non-veg thalis.", []],
    ["non-vegetarian", "Mutton.", []],
    ["no beef", "Steaks.", ["no beef: the guide names steak"]],
    ["keto", "Salads.", ["keto, not confirmed"]],
  ])("for the diet %s, doubts %j for %j", (diet, text, reasons) =>
    expect(judge({ diet }, text).doubts.map(({ reason }) => reason)).toEqual(reasons),
  );

  it("reads no diet into its denial", () => {
    expect(["Non-Veg", "not vegan", "Vegetarian, no eggs"].map(dietsIn)).toEqual([[], [], ["vegetarian"]]);
  });
});

it.each([
  ["nut allergy", "✓", "nut allergy", "cashew"],
  ["nut allergy", "✔️", "nut allergy", "cashew"],
  ["nut allergy", "severe", "nut allergy (severe)", "cashew"],
  ["celery allergy", "Yes, mild", "celery allergy (Yes, mild)", "celery"],
  ["other allergies", "Celery", "Celery", "celery"],
  ["nut allergy", "no", "none recorded", undefined],
])("under %j, %j is recorded as %j", (label, cell, allergies, allergen) => {
  const layout = { table: "lunch", names: ["name"], fields: [{ column: "c", topic: "allergies", label }] };
  const matches = [{ person: "Ann", spelling: "Ann", certain: true }];
  const diners = dinersOf(["Ann"], [{ layout, matches, rows: [["Ann", cell]] }]);
  expect(diners).toMatchObject([{ allergies }]);
  expect(judgeFor(diners, false)("Cashew and celery salad").allergen).toBe(allergen);
});
