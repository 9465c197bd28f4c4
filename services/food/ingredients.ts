import pluralize from "pluralize";
import { fold } from "../text/words.js";

const list = (words: string) => words.split(/,\s*/);

const PORK = list("pork, bacon, ham, sausage, chorizo, chourico, salami, prosciutto, lard, sorpotel, suckling pig");
const BEEF = list("beef, steak, steakhouse, veal, oxtail");
const SHELLFISH = list(`shellfish, seafood, crustacean, mollusc, prawn, shrimp, crab, lobster, crayfish, clam, mussel,
  oyster, scallop, squid, calamari, octopus, cockle`);
const PEANUT = list("peanut, groundnut, satay, nut");
const TREE_NUT = list(`nut, almond, cashew, walnut, hazelnut, pistachio, pecan, macadamia, chestnut, marzipan, praline,
  pesto, baklava, kaju, badam, korma`);

/** Words by which a text names each kind of food. They find what is named, and can never show that it is absent. */
export const FOODS = {
  pork: PORK,
  beef: BEEF,
  meat: [
    ...PORK,
    ...BEEF,
    ...list("meat, chicken, lamb, mutton, goat, duck, turkey, venison, kebab, burger, maas, non veg, non vegetarian"),
  ],
  fish: list(`fish, seafood, salmon, tuna, cod, bacalhau, sardine, anchovy, mackerel, kingfish, pomfret, herring, trout,
    eel, sushi, sashimi, bonito`),
  shellfish: SHELLFISH,
  dairy:
    list(`dairy, milk, lactose, cheese, butter, buttermilk, cream, creamy, yogurt, yoghurt, curd, ghee, paneer, lassi,
    kulfi, custard, gelato, raita, milkshake, cheesecake`),
  egg: list("egg, omelette, omelet, mayonnaise, meringue, custard, quiche, bebinca"),
  gluten:
    list(`gluten, wheat, barley, rye, bread, pasta, pizza, noodle, ramen, udon, pastry, cake, bakery, sandwich, naan,
    roti, chapati, baati, bati, kachori, samosa, couscous, dumpling, beer`),
  peanut: PEANUT,
  nut: [...TREE_NUT, ...PEANUT],
  soy: list("soy, soya, tofu, miso, edamame, tempeh"),
  sesame: list("sesame, tahini, hummus"),
  honey: ["honey"],
  root: list("onion, garlic, potato"),
  alcohol: list("alcohol, beer, wine, cocktail, feni, sake, pub, brewery"),
};
export type Food = keyof typeof FOODS;

/** Words in a record that stand for whole kinds. */
const KINDS: [RegExp, Food[]][] = [
  [/^(peanut|groundnut)$/, ["peanut"]],
  [/^(nut|treenut)$/, ["nut"]],
  [/^seafood$/, ["fish", "shellfish"]],
  [/^(shellfish|crustacean|mollus[ck])$/, ["shellfish"]],
  [/^(dairy|milk|lactose|casein)$/, ["dairy"]],
  [/^(gluten|wheat|co?eliac)$/, ["gluten"]],
  [/^(soya?|soybean)$/, ["soy"]],
];
const NO_FOOD = new Set(
  `a an and or to of the with in is has no not non any all only also but very severe severely mild mildly serious allergy
  allergic intolerance intolerant anaphylaxis anaphylactic carry epipen tree food product free yes named raw eat t doesn
  don does do avoid without for she he they i am`.split(/\s+/),
);

const singulars = (text: string) => fold(text).replace(/\p{L}{3,}/gu, (word) => pluralize.singular(word));
const isFood = (word: string): word is Food => Object.hasOwn(FOODS, word);

/** The words to look for, given what a record lists. With `kin`, prawns stand for all shellfish, as an allergy may. */
export function wordsFor(record: string, { kin = false } = {}): string[] {
  const words = fold(record)
    .split(" ")
    .filter((word) => !NO_FOOD.has(word))
    .map(singulars);
  return words
    .filter((word) => word.length > 2 && !NO_FOOD.has(word))
    .flatMap((word) => {
      const kinds = KINDS.find(([pattern]) => pattern.test(word))?.[1] ?? (isFood(word) ? [word] : []);
      const related =
        kin && kinds.length === 0 ? [SHELLFISH, TREE_NUT, FOODS.fish].filter((group) => group.includes(word)) : [];
      return [word, ...kinds.flatMap((kind) => FOODS[kind]), ...related.flat()];
    });
}

/** Gives a search of the text: the first of some words that it holds, in the singular or the plural. */
export function searchOf(text: string): (words: string[]) => string | undefined {
  const held = ` ${fold(text)} | ${singulars(text)} `;
  return (words) => words.find((word) => held.includes(` ${word} `));
}
