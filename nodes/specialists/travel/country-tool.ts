import { z } from "zod";
import { listOf } from "../../../services/text/words.js";
import { Fact, type Facts } from "../../../services/travel/facts.js";
import { isOutage } from "../../../services/travel/outage.js";
import { AssayError, Unsettled } from "../../../state/errors.js";
import { defineTool } from "../../../state/specialist.js";
import { COUNTRY_TOPIC, SOURCES } from "./words.js";

const ATLAS = {
  id: "world-countries",
  title: "world-countries, ODbL 1.0",
  url: "https://github.com/mledoze/countries",
};
const SERVICE = { id: "rest-countries", title: SOURCES.restCountries, url: "https://restcountries.com/" };
const ATLAS_CREDIT = "This is from the bundled world-countries data (ODbL), as of February 2025.";
const NOT_BUNDLED: Fact[] = ["population", "time_zones", "driving_side"];

const labels = (facts: Fact[], type?: "disjunction") =>
  listOf(
    facts.map((fact) => fact.replace("_", " ")),
    type,
  );

export const countryFacts = defineTool({
  name: "country_facts",
  description: "Facts about a country of the world, as one row. Leave out `facts` for all that are known.",
  input: z.object({ country: z.string().trim().min(1).max(100), facts: z.array(Fact).optional() }),
  effect: "read",
  callsServices: true,
  untrusted: true,
  analyses: true,
  suits: (topic) => COUNTRY_TOPIC.test(topic),
  async run({ country: words, facts: named = [] }, context) {
    const found = (await import("../../../services/travel/atlas.js")).findCountries(words);
    const [country, rival] = found;
    if (!country || rival) {
      const options = found.map(({ name }) => name);
      const message = country
        ? `Do you mean ${listOf(options, "disjunction")}?`
        : `I know no country called "${words}".`;
      throw new Unsettled(message, { words, options, lead: "of" });
    }
    const { restCountriesKey } = context.settings;
    let live: Facts | undefined;
    let outage: AssayError | undefined;
    try {
      const { askRestCountries } = await import("../../../services/travel/rest-countries.js");
      live = restCountriesKey ? await askRestCountries(country, context) : undefined;
    } catch (error) {
      if (!isOutage(error)) throw error;
      outage = error;
    }

    const facts = live ?? country.facts;
    const asked = named.length > 0 ? [...new Set(named)] : Fact.options;
    const known = asked.filter((fact) => facts[fact] !== undefined);
    const lacking = asked.filter((fact) => !known.includes(fact));
    const needsKey = !restCountriesKey && lacking.some((fact) => NOT_BUNDLED.includes(fact));
    const gap = `${live ? SOURCES.restCountries : "The bundled data"} gives no ${labels(lacking, "disjunction")} for ${country.name}.${needsKey ? " Set AGENT_REST_COUNTRIES_KEY to ask REST Countries." : ""}`;
    if (known.length === 0) throw outage ?? new AssayError("declined", gap);

    const gaps = lacking.length > 0 ? [gap] : [];
    const cells = known.map((fact) => facts[fact]).map((value) => (Array.isArray(value) ? listOf(value) : value));
    const columns = known.map((name) => ({ name, ...(name === "area" && { unit: "km²" }) }));
    return {
      table: { columns: [{ name: "country" }, ...columns], rows: [[country.name, ...cells]] },
      citations: live ? [SERVICE, ATLAS] : [ATLAS],
      warnings: [live ? "This is from REST Countries." : ATLAS_CREDIT, ...(named.length > 0 ? [] : gaps)],
      missing: [
        ...(outage ? [`${outage.message} The bundled facts stand in.`] : []),
        ...(named.length > 0 ? gaps : []),
      ],
      source: live ? SOURCES.restCountries : SOURCES.atlas,
      interpretation: `${named.length > 0 ? `The ${labels(asked)} of` : "Facts about"} the country ${country.name}`,
    };
  },
});
