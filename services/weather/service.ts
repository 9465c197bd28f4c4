import { z } from "zod";
import { LastingOutage } from "../../state/errors.js";
import type { Citation } from "../../state/evidence.js";
import type { Settings } from "../../state/settings.js";
import type { Service, Web } from "../../state/web.js";
import { routeAt } from "../http/address.js";
import { expectOk, jsonOf, parseJson } from "../http/replies.js";

/** What the client needs of a tool's context. */
export interface WeatherContext {
  web: Web;
  settings: Pick<Settings, "geocodingUrl" | "forecastUrl" | "archiveUrl" | "openMeteoKey">;
  now: () => Date;
}

export const WEATHER_CREDIT = {
  id: "open-meteo",
  title: "Weather data by Open-Meteo.com",
  url: "https://open-meteo.com/",
} satisfies Citation;

export const PLACE_CREDIT = {
  id: "geonames",
  title: "Place names by GeoNames",
  url: "https://www.geonames.org/",
} satisfies Citation;

const ROUTES = {
  search: { name: "Open-Meteo's place search", host: "geocoding-api", key: "geocodingUrl", word: "GEOCODING" },
  forecast: { name: "Open-Meteo's forecast", host: "api", key: "forecastUrl", word: "FORECAST" },
  archive: { name: "Open-Meteo's archive", host: "archive-api", key: "archiveUrl", word: "ARCHIVE" },
} as const;
export type Route = keyof typeof ROUTES;

/** The three routes share a limit of 600 requests a minute. */
const SPACING_MS = 100;

const Refusal = z.object({ error: z.literal(true), reason: z.string() });

interface Request<Reply, T> {
  query: Record<string, string>;
  cacheSeconds: number;
  schema: z.ZodType<Reply>;
  read(reply: Reply, service: Service): T;
}

export function askOpenMeteo<Reply, T>(
  route: Route,
  { query, cacheSeconds, schema, read }: Request<Reply, T>,
  { web, settings }: WeatherContext,
): Promise<T> {
  const { name, host, key, word } = ROUTES[route];
  const service = { name, setting: `AGENT_${word}_URL`, spacingMs: SPACING_MS };
  const apikey = settings.openMeteoKey;
  const own = `https://${apikey ? "customer-" : ""}${host}.open-meteo.com`;
  const url = routeAt(settings[key] ?? own, `/v1/${route}`, { ...query, apikey });
  return web.fetch({
    service,
    url,
    secrets: [apikey],
    cacheSeconds,
    read(reply) {
      const reason = reply.status < 300 ? undefined : Refusal.safeParse(parseJson(reply.text)).data?.reason;
      const spent = reply.status === 429 && /hourly|daily|monthly/i.exec(reason ?? "")?.[0].toLowerCase();
      if (spent) throw new LastingOutage(`${name} has reached its ${spent} limit (HTTP 429). Try again later.`);
      expectOk(service, reply, reason);
      return read(jsonOf(service, reply, schema), service);
    },
  });
}
