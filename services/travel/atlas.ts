import type { Country as Entry } from "world-countries";
import { load } from "../package.js";
import { fold } from "../text/words.js";
import type { Country } from "./facts.js";

const entries: Entry[] = load("world-countries");
const english = new Intl.DisplayNames("en", { type: "region" });

/** Everyday names that the data lacks, or gives to only one of two countries. */
const OTHER_NAMES = new Map(
  Object.entries({ turkey: ["TR"], britain: ["GB"], america: ["US"], congo: ["CD", "CG"], korea: ["KR", "KP"] }),
);

const keyOf = (name: string) =>
  fold(name.replaceAll(".", "").replaceAll("&", "and")).replace(/^the /, "").replace(/^st /, "saint ");

export const nameOfCode = (code: string): string => entries.find(({ cca3 }) => cca3 === code)?.name.common ?? code;

function countryOf(entry: Entry): Country {
  const { name, cca2, cca3, capital, currencies, languages, region, subregion, borders, area, idd } = entry;
  const some = (values: string[]) => (values.length > 0 ? values : undefined);
  // After +1 and +7, the data's suffixes are area codes.
  const codes = ["+1", "+7"].includes(idd.root) ? [idd.root] : idd.suffixes.map((suffix) => idd.root + suffix);
  // A land border is listed on both sides. Sri Lanka's with India is not.
  const neighbours = entries.filter((other) => borders.includes(other.cca3) && other.borders.includes(cca3));
  const facts = {
    capital: some(capital),
    currency: some(Object.entries(currencies).map(([code, currency]) => `${currency.name} (${code})`)),
    languages: some(Object.values(languages)),
    region: [subregion || region],
    borders: neighbours.map((other) => other.name.common).sort(),
    area: area > 0 ? area : undefined,
    calling_code: some(codes),
  };
  return { name: name.common, code: cca2, facts };
}

/** Every country that goes by this name. A code of two letters counts only in capitals, as "in" and "it" are words. */
export function findCountries(name: string): Country[] {
  const key = keyOf(name);
  if (key.length < 3 && key !== "uk" && !/\p{Lu}\.?\p{Lu}/u.test(name)) return [];
  const tests: ((entry: Entry) => boolean | undefined)[] = [
    ({ cca2 }) => OTHER_NAMES.get(key)?.includes(cca2),
    (entry) => keyOf(entry.name.common) === key,
    (entry) => [entry.name.official, english.of(entry.cca2) ?? "", ...entry.altSpellings].map(keyOf).includes(key),
  ];
  for (const test of tests) {
    const found = entries.filter(test);
    if (found.length > 0) return found.map(countryOf);
  }
  return [];
}
