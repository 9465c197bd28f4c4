import { affirms, allergiesOf, needsOf } from "./diets.js";
import { searchOf, wordsFor } from "./ingredients.js";
import type { Diner } from "./records.js";

const LIGHT = [
  "healthy",
  "wholesome",
  "salad",
  "steamed",
  "organic",
  "millet",
  "wholegrain",
  "sprout",
  "fruit",
  "vegetable",
];
const RICH = ["fried", "sweets", "dessert", "cake", "pastry", "ghee", "cream", "buttery", "cocktail", "beer"];

export interface Verdict {
  /** A word of the text that goes with someone's recorded allergy. */
  allergen?: string;
  /** Who it may not suit, and why. A `clash` is something that the text names, and not something that it leaves unsaid. */
  doubts: { name: string; reason: string; clash: boolean }[];
  /** The text's own word for which it counts as healthy. */
  lightWord?: string;
  /** Healthy food was asked for, and the text speaks of frying, sweets or the like. */
  rich: boolean;
  score: number;
}

/** Gives a judge of a meal by its text alone. It finds reasons against a meal, and never vouches for one. */
export function judgeFor(diners: Diner[], healthy: boolean): (text: string) => Verdict {
  const allergens = [...new Set(diners.flatMap((diner) => wordsFor(allergiesOf(diner) ?? "", { kin: true })))];
  const people = diners.map((diner) => ({
    name: diner.name,
    needs: needsOf(diner),
    likes: wordsFor(diner.likes ?? ""),
    dislikes: wordsFor(diner.dislikes ?? ""),
  }));
  return (text) => {
    const named = searchOf(text.replace(/\b(coconut|soya?|almond|oat|rice|peanut) (?:milk|cream|butter)\b/gi, "$1"));
    const doubts = people.flatMap(({ name, needs, dislikes }) => {
      const unmet = needs.flatMap(({ label, avoids, served, onlyAvoids }) => {
        if (served && affirms(text, served)) return [];
        const word = named(avoids);
        if (word) return { name, reason: `${label}: the guide names ${word}`, clash: true };
        return onlyAvoids ? [] : { name, reason: `${label}, not confirmed`, clash: false };
      });
      const disliked = named(dislikes);
      return disliked ? [...unmet, { name, reason: `a dislike: the guide names ${disliked}`, clash: false }] : unmet;
    });
    const lightWord = healthy ? LIGHT.find((word) => affirms(text, word)) : undefined;
    const rich = healthy && named(RICH) !== undefined;
    const liked = people.filter(({ likes }) => named(likes)).length;
    const against = doubts.reduce((sum, { clash }) => sum + (clash ? 10 : 2), 0);
    const score = liked / Math.max(1, people.length) - against + (lightWord ? 3 : 0) - (rich ? 3 : 0);
    return { allergen: named(allergens), doubts, lightWord, rich, score };
  };
}
