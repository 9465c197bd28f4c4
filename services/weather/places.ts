import { IANAZone } from "luxon";
import { z } from "zod";
import { Unsettled } from "../../state/errors.js";
import { fold } from "../text/words.js";
import { askOpenMeteo, type WeatherContext } from "./service.js";

export interface Place {
  /** With its region and country. Asking for it finds the same place again. */
  label: string;
  latitude: number;
  longitude: number;
  timeZone?: string;
}

/** Places change seldom. A misspelling stays one just as long. */
const CACHE_SECONDS = 30 * 86_400;
/** A namesake with at least this share of the largest one's people makes the choice close. */
const CLOSE_SHARE = 0.25;
/** Entries nearer than this, in degrees, have the same weather. */
const SAME_SPOT = 0.2;
const MOST_OPTIONS = 5;
/** No longer than this, a qualifier is a code, which only the service can match. */
const CODE_LENGTH = 3;
const COUNTRY_NAMES: Record<string, string> = { usa: "US", america: "US", uk: "GB", britain: "GB", uae: "AE" };

/** A name keeps only what names are made of, so that it is no markup, link or reference wherever it is shown. */
const asName = (text: string): string =>
  text
    .replace(/[^\p{L}\p{M}\p{N}'’,.-]+/gu, " ")
    .trim()
    .slice(0, 80);

const Name = z.string().transform(asName);
const Entry = z.object({
  name: Name,
  latitude: z.number().min(-90).max(90),
  longitude: z.number().min(-180).max(180),
  timezone: z.string().optional(),
  country: Name.optional(),
  country_code: Name.optional(),
  admin1: Name.optional(),
  admin2: Name.optional(),
  population: z.number().optional(),
  feature_code: z.string().optional(),
});
type Entry = z.infer<typeof Entry>;

/** No match is a reply with only its timing. */
const Reply = z.union([
  z.object({ results: z.array(Entry) }),
  z.object({ results: z.undefined().optional(), generationtime_ms: z.number() }),
  z.strictObject({ results: z.undefined().optional() }),
]);

function search(name: string, context: WeatherContext): Promise<Entry[]> {
  const query = { name, count: "50", language: "en" };
  const read = ({ results = [] }: z.infer<typeof Reply>) => results;
  return askOpenMeteo("search", { query, cacheSeconds: CACHE_SECONDS, schema: Reply, read }, context);
}

const people = ({ population = 0 }: Entry): number => population;
const keyOf = (name: string): string =>
  fold(name)
    .replace(/^st /, "saint ")
    .replace(/ city$/, "");
const inFull = (region: string): string => COUNTRY_NAMES[fold(region).replaceAll(" ", "")] ?? region;

function liesIn({ admin1, admin2, country, country_code }: Entry, region: string): boolean {
  const wanted = fold(region).replace(/^the /, "");
  const isNamed = (text = "") => ` ${fold(text)} `.includes(` ${wanted} `);
  return [admin1, admin2, country, country_code].some(isNamed);
}

/** The entries for "name, region, country". The service itself takes only one qualifier, and only as it spells it. */
async function entriesFor(name: string, regions: string[], context: WeatherContext): Promise<Entry[]> {
  const [first, ...others] = regions;
  if (!first) return search(name, context);
  const within = (entries: Entry[], wanted: string[]) =>
    entries.filter((entry) => wanted.every((region) => liesIn(entry, region)));
  const qualified = await search(`${name}, ${first}`, context);
  const found = within(qualified, first.length > CODE_LENGTH ? regions : others);
  return found.length > 0 ? found : within(await search(name, context), regions);
}

function labelOf(entry: Entry, among: Entry[]): string {
  const hasTwin = among.some((other) => other !== entry && other.name === entry.name && other.admin1 === entry.admin1);
  const parts = [entry.name, hasTwin && entry.admin2, entry.admin1, entry.country ?? entry.country_code];
  return [...new Set(parts.filter(Boolean))].join(", ");
}

function distinct(entries: Entry[]): Entry[] {
  const isNear = (a: Entry, b: Entry) => Math.hypot(a.latitude - b.latitude, a.longitude - b.longitude) < SAME_SPOT;
  return entries
    .toSorted((a, b) => people(b) - people(a))
    .filter((entry, index, all) => !all.slice(0, index).some((larger) => isNear(larger, entry)));
}

/** The place that a name means. Throws a question back when there is none, or when the choice is close. */
export async function findPlace(words: string, context: WeatherContext): Promise<Place> {
  const ask = (message: string, entries: Entry[] = []) => {
    const options = [...new Set(entries.slice(0, MOST_OPTIONS).map((entry) => labelOf(entry, entries)))];
    const list = options.map((option, index) => `\n${index + 1}. ${option}`).join("");
    return new Unsettled(message + list, { words, options, lead: "in" });
  };
  let [name = "", ...regions] = words.split(",").flatMap((part) => part.trim() || []);
  let entries = name ? await entriesFor(name, regions.map(inFull), context) : [];
  // "Portland Oregon" has lost its comma.
  const [, town, region] = (entries.length === 0 && regions.length === 0 && /^(.+) (\S+)$/.exec(name)) || [];
  if (town && region) {
    name = town;
    entries = await entriesFor(town, [inFull(region)], context);
  }

  const shown = `"${asName(words)}"`;
  const named = entries.filter((entry) => keyOf(entry.name) === keyOf(name));
  const isCountry = (entry: Entry) => Boolean(entry.feature_code?.startsWith("PCL"));
  const country = named.find(isCountry);
  const towns = distinct(named.filter((entry) => !isCountry(entry)));
  if (country && !towns.some((town) => town.country_code === country.country_code))
    throw ask(`${shown} is a country, and its weather differs from place to place. Which town do you mean?`);
  const [best] = towns;
  if (!best && entries.length > 0)
    throw ask(`I found no place named exactly ${shown}. Do you mean one of these?`, distinct(entries));
  if (!best) throw ask(`I found no place named ${shown}. Check the spelling, or name a town nearby.`);

  // An entry under another name was found by its name in another language, as Rome is by "Roma".
  const translated = entries.filter(
    (entry) => !keyOf(entry.name).includes(keyOf(name)) && people(entry) > people(best),
  );
  const close = distinct([...towns, ...translated]).filter((entry) => people(entry) >= people(best) * CLOSE_SHARE);
  if (close.length > 1) throw ask(`Several places are named ${shown}. Which do you mean?`, close);
  const { latitude, longitude, timezone } = best;
  const timeZone = timezone && IANAZone.isValidZone(timezone) ? timezone : undefined;
  return { label: labelOf(best, close), latitude, longitude, timeZone };
}
