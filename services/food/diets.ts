import { fold } from "../text/words.js";
import { FOODS, type Food, wordsFor } from "./ingredients.js";
import { type Diner, saysNone } from "./records.js";

const FLESH: Food[] = ["meat", "fish", "shellfish"];
const VEGAN = "vegan|plant based";
const VEGETARIAN = "vegetarian|veg|veggie";

/** `said` finds the diet in a record or a question, and `served` in the text of a place that caters for it. */
const DIETS: Record<string, { said: string; served: string; avoids: Food[] }> = {
  vegan: { said: VEGAN, served: VEGAN, avoids: [...FLESH, "dairy", "egg", "honey"] },
  vegetarian: { said: `${VEGETARIAN}|eggetarian`, served: `${VEGETARIAN}|${VEGAN}|jain`, avoids: FLESH },
  pescatarian: { said: "pesc[ae]tarian", served: `fish|seafood|${VEGETARIAN}|${VEGAN}`, avoids: ["meat"] },
  jain: { said: "jain", served: "jain", avoids: [...FLESH, "egg", "root"] },
  halal: { said: "halal", served: "halal", avoids: ["pork", "alcohol"] },
  kosher: { said: "kosher", served: "kosher", avoids: ["pork", "shellfish"] },
  "gluten-free": { said: "gluten free|no gluten", served: "gluten free", avoids: ["gluten"] },
  "dairy-free": { said: "(?:dairy|lactose) free|no dairy", served: `dairy free|${VEGAN}`, avoids: ["dairy"] },
};

/** The source of a pattern for any diet's name. */
export const DIET_WORDS = Object.values(DIETS)
  .map(({ said }) => said)
  .join("|");

const UNRESTRICTED =
  /^(omnivore|omnivorous|non ?veg\w*|not veg\w*|any\w*|(eats )?everything|regular|normal|standard|no (\w+ )?(restriction|preference|requirement)s?|meat( eater)?|flexitarian)$/;
const DENIED_BEFORE = /\b(no|not|non|never|nothing|without|few|little|lacks?|t|ex|former(ly)?|unsuitable)\b/;
const DENIED_AFTER = /^ (\w+ ){0,3}(not|no|t|unavailable|struggle|beware|avoid|elsewhere)\b/;

/** Whether some clause has one of the words, and does not deny it as "nothing for vegans" does. */
export function affirms(text: string, words: string): boolean {
  const pattern = new RegExp(`\\b(?:${words})s?\\b`, "g");
  return text
    .split(/[.,;:!?()]|\bbut\b/i)
    .map(fold)
    .some((clause) =>
      [...clause.matchAll(pattern)].some(({ 0: found, index }) => {
        const before = clause.slice(0, index).replace(/\bnon veg\w* (and|or) $/, "");
        const after = clause.slice(index + found.length).replace(/ (and|or|with) .*/, "");
        return !DENIED_BEFORE.test(before) && !DENIED_AFTER.test(after);
      }),
    );
}

export const dietsIn = (text: string): string[] =>
  Object.entries(DIETS).flatMap(([diet, { said }]) => (affirms(text, said) ? diet : []));

export const dietsOf = ({ diet, preference, notes }: Diner): string[] => dietsIn([diet, preference, notes].join("; "));

export const allergiesOf = ({ allergies }: Diner): string | undefined =>
  allergies && !saysNone(allergies) ? allergies : undefined;

export interface Need {
  label: string;
  avoids: string[];
  /** Absent when no text can show that it is met. */
  served?: string;
  /** It is met by any meal that names nothing in `avoids`. */
  onlyAvoids?: boolean;
}

function needOf(label: string): Need {
  const diet = DIETS[label];
  return { label, served: diet?.served, avoids: diet?.avoids.flatMap((food) => FOODS[food]) ?? [] };
}

/** What a person's diet asks of a meal. A diet that is not known here is kept, so that no meal is taken to meet it. */
export function needsOf(diner: Diner): Need[] {
  const items = (text?: string | null) => text?.split(/\s*[,;/]\s*/).filter(Boolean) ?? [];
  const further = (label: string, isDiet: boolean): Need[] => {
    const plain = fold(label);
    if (UNRESTRICTED.test(plain) || /allerg|intoleran/.test(plain)) return [];
    const known = dietsIn(label).length > 0;
    const without =
      /\b(?:no|without|avoids?|(?:not|t) eat) (.+)/.exec(plain)?.[1] ??
      (known ? undefined : /^(.+) free$/.exec(plain)?.[1]);
    if (without) return [{ label, avoids: wordsFor(without), onlyAvoids: true }];
    return isDiet && !known ? [{ label, avoids: [] }] : [];
  };
  return [
    ...dietsOf(diner).map(needOf),
    ...items(diner.diet).flatMap((label) => further(label, true)),
    ...[...items(diner.preference), ...items(diner.notes)].flatMap((label) => further(label, false)),
  ];
}
