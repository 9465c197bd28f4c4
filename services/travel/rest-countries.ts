import { z } from "zod";
import { AssayError, LastingOutage } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import type { Web, WebReply } from "../../state/web.js";
import { routeAt } from "../http/address.js";
import { expectOk, jsonOf, parseJson } from "../http/replies.js";
import { nameOfCode } from "./atlas.js";
import type { Country, Facts } from "./facts.js";

const SERVICE = { name: "REST Countries", setting: "AGENT_REST_COUNTRIES_URL" };
/** The free plan has 500 requests a month. */
const WEEK_SECONDS = 7 * 86_400;

const Named = z.object({ name: z.string() });
const Listed = z.object({
  codes: z.object({ alpha_2: z.string() }),
  capitals: z.array(Named).nullish(),
  currencies: z.array(Named.extend({ code: z.string() })).nullish(),
  languages: z.array(Named).nullish(),
  borders: z.array(z.string()).nullish(),
  area: z.object({ kilometers: z.number().nullish() }).nullish(),
  population: z.number().nullish(),
  calling_codes: z.array(z.string()).nullish(),
  timezones: z.array(z.string()).nullish(),
  cars: z.object({ driving_side: z.string().nullish() }).nullish(),
});
const Reply = z.object({ data: z.object({ objects: z.array(Listed) }) });
const Refusal = z.object({ errors: z.array(z.object({ message: z.string() })).min(1) });

function read(reply: WebReply, { name, code }: Country): z.infer<typeof Listed> {
  const reason = Refusal.safeParse(parseJson(reply.text)).data?.errors[0]?.message;
  if (/deprecated/i.test(reason ?? ""))
    throw new LastingOutage(`${SERVICE.name} has closed that version of its API. Check ${SERVICE.setting}.`);
  if (reply.status === 401 || reply.status === 403) {
    const advice = "Check AGENT_REST_COUNTRIES_KEY and its monthly quota.";
    throw new AssayError("bad_key", `${SERVICE.name} refused access (HTTP ${reply.status}). ${advice}`);
  }
  expectOk(SERVICE, reply);
  const found = jsonOf(SERVICE, reply, Reply).data.objects.find(({ codes }) => codes.alpha_2 === code);
  if (found) return found;
  throw new LastingOutage(`${SERVICE.name} did not send ${name}, as happens with its demo key.`);
}

/** Only the country's code is sent. */
export async function askRestCountries(
  country: Country,
  { web, settings }: { web: Web; settings: Pick<Settings, "restCountriesUrl" | "restCountriesKey"> },
): Promise<Facts> {
  const listed = await web.fetch({
    service: SERVICE,
    url: routeAt(settings.restCountriesUrl, `/countries/v5/codes.alpha_2/${country.code}`),
    headers: { authorization: `Bearer ${settings.restCountriesKey}` },
    secrets: [settings.restCountriesKey],
    cacheSeconds: WEEK_SECONDS,
    read: (reply) => read(reply, country),
  });
  const some = (values?: string[] | null) => (values?.length ? values : undefined);
  return {
    capital: some(listed.capitals?.map(({ name }) => name)),
    currency: some(listed.currencies?.map(({ name, code }) => `${name} (${code})`)),
    languages: some(listed.languages?.map(({ name }) => name)),
    region: country.facts.region,
    borders: listed.borders?.map(nameOfCode),
    area: listed.area?.kilometers ?? undefined,
    population: listed.population ?? undefined,
    calling_code: some(listed.calling_codes?.map((code) => code.replace(/^\+?/, "+"))),
    time_zones: some(listed.timezones),
    driving_side: listed.cars?.driving_side ? [listed.cars.driving_side] : undefined,
  };
}
