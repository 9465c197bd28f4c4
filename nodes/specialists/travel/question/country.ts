import { z } from "zod";
import { fold, tidied } from "../../../../services/text/words.js";
import { Fact } from "../../../../services/travel/facts.js";
import { defineWorkflow, type ReadContext, type SlotReading } from "../../../../state/workflow.js";
import { COUNTRY_TOPIC } from "../words.js";
import { isDataWord, vocabulary } from "./own-data.js";

const Request = z.object({ countries: z.array(z.string()), facts: z.array(Fact) });
type Request = z.infer<typeof Request>;

const LONGEST_REQUEST = 200;
const CUES: Record<Fact, RegExp> = {
  capital: /\bcapitals?(?: city)?\b/,
  currency: /\bcurrenc(?:y|ies)(?: code)?\b|\b(?:what|which) money\b/,
  languages: /\b(?:official )?languages?\b|\bwhat do (?:they|people) speak\b/,
  region: /\b(?:what|which) continent\b/,
  borders:
    /\b(?:(?:how many )?countries (?:that |does |are )?)?(?:shares? (?:a )?)?(?:land )?(?:border(?:s|ing)?|neighbou?r(?:s|ing)?)(?: countries)?\b/,
  area: /\barea\b|\bhow (?:big|large)\b/,
  population: /\bpopulation\b|\bhow many (?:people live|inhabitants)\b/,
  calling_code: /\b(?:international )?(?:calling|diall?ing|dial|phone|telephone) code\b/,
  time_zones: /\btime ?zones?\b/,
  driving_side: /\b(?:what|which) side(?: of the road)?(?: do(?:es)?(?: they| you| people)?)? drive\b|\bdriving side\b/,
};
const ALL_FACTS = /\b(?:(?:country|basic|key|quick) )?facts\b/;
/** What may stand around the cues. */
const FILLER =
  vocabulary(`what whats which who s is are the a of in on for with and about how its their there do does they people
  i you me tell give show list name some please can could know use used uses speak spoken have has now`);
const CUE_WORDS =
  vocabulary(`capital capitals city currency currencies code money official language languages continent many
  countries country that share shares land border borders bordering neighbour neighbours neighbouring neighbor neighbors
  neighboring area big large population live inhabitants international calling dialing dialling dial phone telephone time
  zone zones timezone timezones side road drive driving basic key quick facts`);

/** The words from the first to the last that are not this grammar's, and the others. */
function splitName(line: string): { name: string; rest: string } {
  const words = [...line.matchAll(/[\p{L}\p{M}\p{N}]+/gu)];
  const own = words.filter(([word]) => word === "S" || !(FILLER.has(fold(word)) || CUE_WORDS.has(fold(word))));
  const [first, last] = [own[0], own.at(-1)];
  if (!first || !last) return { name: "", rest: fold(line) };
  const end = last.index + last[0].length + (/^ City\b/.exec(line.slice(last.index + last[0].length))?.[0].length ?? 0);
  return { name: line.slice(first.index, end), rest: fold(`${line.slice(0, first.index)} ${line.slice(end)}`) };
}

/** Undefined unless the cues are all that is asked. "The population of the capital" asks for neither. */
function readFacts(rest: string): { facts: Fact[]; cued: boolean } | undefined {
  const facts = Fact.options.filter((fact) => CUES[fact].test(rest));
  const marked = [...Object.values(CUES), ALL_FACTS].reduce((text, cue) => text.replace(cue, "#"), rest);
  const words = marked.replace(/^((?:what|which) |how many )countries(?= .*#)/, facts.includes("borders") ? "" : "$&");
  const understood = words.split(" ").every((word) => !word || word === "#" || FILLER.has(word));
  const nested = /#(?:(?!\band\b)[^#])*\b(?:of|is|are|in|s|about|use|uses|have|has)\b(?:(?!\band\b)[^#])*#/.test(
    marked,
  );
  const unjoined = facts.length > 1 && !/\band\b/.test(marked);
  return understood && !nested && !unjoined ? { facts, cued: marked.includes("#") } : undefined;
}

/** A table with a column of currencies answers for the countries that it holds, and Jordan may be a colleague. */
async function isAboutData(names: string[], words: string[], { data }: ReadContext): Promise<boolean> {
  const [catalogue, values] = [await data.catalogue(), await data.findValues(names)];
  if (values.some(({ column }) => /name|person|employee|manager/i.test(column) && !/countr/i.test(column))) return true;
  return values.length > 0 && words.some((word) => isDataWord(word, catalogue));
}

async function readRequest(question: string, context: ReadContext): Promise<SlotReading<Request>> {
  const previous = Request.safeParse(context.previous).data;
  if (question.length > LONGEST_REQUEST || !(previous || COUNTRY_TOPIC.test(question))) return undefined;
  const { name, rest } = splitName(tidied(question));
  const read = readFacts(rest);
  const continues = previous && /^(?:and|what about|how about)\b|\b(?:its|their|there|they)\b/.test(rest);
  if (!read || !(read.cued || name) || (!(read.cued && name) && !continues)) return undefined;
  const facts = read.cued ? read.facts : (previous?.facts ?? []);
  const found = (countries: string[]) => ({ value: { countries, facts }, start: 0, end: question.length });
  if (!name) return previous && found(previous.countries);

  const { findCountries } = await import("../../../../services/travel/atlas.js");
  const isCountry = (words: string) => findCountries(words).length > 0;
  const names = isCountry(name) ? [name] : name.split(/,? and |, /);
  const words = [...facts, ...rest.split(" ").filter((word) => CUE_WORDS.has(word) && !word.startsWith("countr"))];
  if (names.every(isCountry)) {
    const spellings = [...names, ...names.flatMap(findCountries).map((country) => country.name)];
    return (await isAboutData(spellings, words, context)) ? undefined : found(names);
  }
  const onlyOfCountries = read.facts.some((fact) => ["capital", "borders"].includes(fact));
  if (!onlyOfCountries || !/^\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*$/u.test(name)) return undefined;
  const catalogue = await context.data.catalogue();
  if (words.some((word) => isDataWord(word, catalogue))) return undefined;
  const start = question.indexOf(name);
  const span = { start, end: start + name.length };
  return { doubt: { message: `I know no country called "${name}". Which country do you mean?`, span }, forModel: true };
}

export const lookUpCountry = defineWorkflow({
  name: "look up a country",
  triggers: [],
  slots: { request: { type: "custom", read: readRequest } },
  steps: ({ request }, { firstId }) =>
    request?.countries.map((country, index) => ({
      id: firstId + index,
      tool: "country_facts",
      params: { country, facts: request.facts },
    })),
});
