import { createServer } from "node:http";
import { DateTime } from "luxon";
import { onTestFinished } from "vitest";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

export const town = (name, admin1, country, country_code, timezone, latitude, longitude, population, more = {}) => ({
  ...{ name, admin1, country, country_code, timezone, latitude, longitude, population, feature_code: "PPL" },
  ...more,
});

/** `aliases` and `region_code` are matched, and never sent. */
export const PLACES = [
  town("Lisbon", "Lisbon District", "Portugal", "PT", "Europe/Lisbon", 38.72, -9.13, 517_000, { aliases: ["Lisboa"] }),
  town("Porto", "Porto", "Portugal", "PT", "Europe/Lisbon", 41.15, -8.61, 249_000),
  town("Porto Alegre", "Rio Grande do Sul", "Brazil", "BR", "America/Sao_Paulo", -30.03, -51.23, 1_370_000),
  town("Oslo", "Oslo", "Norway", "NO", "Europe/Oslo", 59.91, 10.75, 580_000),
  town("Paris", "Île-de-France", "France", "FR", "Europe/Paris", 48.85, 2.35, 2_138_000),
  town("Paris", "Texas", "United States", "US", "America/Chicago", 33.66, -95.56, 24_000, { region_code: "TX" }),
  town("Lyon", "Rhône-Alpes", "France", "FR", "Europe/Paris", 45.75, 4.85, 522_000),
  town("Vienna", "Vienna", "Austria", "AT", "Europe/Vienna", 48.21, 16.37, 1_691_000),
  town("Rome", "Lazio", "Italy", "IT", "Europe/Rome", 41.89, 12.51, 2_318_000),
  town("Pune", "Maharashtra", "India", "IN", "Asia/Kolkata", 18.52, 73.86, 3_124_000),
  town("Tokyo", "Tokyo", "Japan", "JP", "Asia/Tokyo", 35.69, 139.69, 8_336_000),
  town("Springfield", "Missouri", "United States", "US", "America/Chicago", 37.22, -93.3, 166_000),
  town("Springfield", "Illinois", "United States", "US", "America/Chicago", 39.8, -89.64, 116_000),
  town("Norway", undefined, "Norway", "NO", "Europe/Oslo", 62, 10, 5_314_000, { feature_code: "PCLI" }),
];

const UNITS = {
  temperature_2m: "°C",
  relative_humidity_2m: "%",
  precipitation: "mm",
  precipitation_probability: "%",
  snowfall: "cm",
  wind_speed_10m: "km/h",
  cloud_cover: "%",
  weather_code: "wmo code",
};
const sum = (values) => values.reduce((total, value) => total + value, 0);
const REDUCE = {
  sum,
  mean: (values) => sum(values) / values.length,
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
};
const plain = (text = "") => text.normalize("NFD").replace(/\p{M}/gu, "").trim().toLowerCase();
const refusal = (status, reason) => ({ status, body: JSON.stringify({ error: true, reason }) });

const FAULTS = {
  429: () => refusal(429, "Minutely API request limit exceeded. Please try again in one minute."),
  quota: () => refusal(429, "Daily API request limit exceeded. Please try again tomorrow."),
  503: () => refusal(503, "The service is overloaded"),
  html: () => ({ status: 200, body: "<!doctype html><title>Sign in</title>" }),
  broken: ({ body }) => ({ status: 200, body: `${body.slice(0, body.length / 2)}Unexpected error while streaming` }),
};

function search(query, places) {
  const [name = "", within] = (query.name ?? "").split(",").map((part) => plain(part));
  const matches = (text) =>
    name.length > 2 ? plain(text).startsWith(name) : name.length === 2 && plain(text) === name;
  const results = places
    .map((place, index) => ({ id: index + 1, ...place }))
    .filter((place) => [place.name, ...(place.aliases ?? [])].some(matches))
    .filter((it) => !within || [it.country, it.country_code, it.admin1, it.region_code].map(plain).includes(within))
    .slice(0, Number(query.count ?? 10))
    .map(({ aliases, region_code, ...sent }) => sent);
  return { status: 200, body: JSON.stringify({ ...(results.length > 0 && { results }), generationtime_ms: 0.2 }) };
}

function series(route, query, now, valueAt) {
  const today = Math.floor(now.getTime() / DAY) * DAY;
  const [least, most] = route === "archive" ? [Date.UTC(1940, 0, 1), today] : [today - 93 * DAY, today + 15 * DAY];
  const [first, last] = [Date.parse(query.start_date), Date.parse(query.end_date)];
  if (!(first >= least && last <= most && first <= last)) return refusal(400, "Parameter 'start_date' is out of range");
  // As the service does, it labels the whole range with the offset that is in force now.
  const timezone = query.timezone ?? "GMT";
  const offset = DateTime.fromJSDate(now, { zone: timezone }).offset * 60_000;
  const reply = { latitude: Number(query.latitude), utc_offset_seconds: offset / 1000, timezone };
  for (const [block, step] of Object.entries({ hourly: HOUR, daily: DAY })) {
    if (!query[block]) continue;
    const labels = Array.from({ length: (last + DAY - first) / step }, (_, index) => first + index * step);
    reply[block] = { time: labels.map((label) => new Date(label).toISOString().slice(0, step === DAY ? 10 : 16)) };
    reply[`${block}_units`] = { time: "iso8601" };
    for (const name of query[block].split(",")) {
      const daily = /^(.*)_(sum|mean|min|max)$/.exec(name === "weather_code" ? "weather_code_max" : name) ?? [];
      const [, field, statistic] = step === DAY ? daily : [name, name, "max"];
      if (!UNITS[field] || (route === "archive" && field === "precipitation_probability"))
        return refusal(400, `Cannot initialize variable from invalid String value ${name}`);
      reply[`${block}_units`][name] = UNITS[field];
      reply[block][name] = labels.map((label) => {
        const hours = Array.from({ length: step / HOUR }, (_, hour) => new Date(label - offset + hour * HOUR));
        const values = hours.map((instant) => valueAt(field, instant));
        return values.includes(null) ? null : REDUCE[statistic](values);
      });
    }
  }
  return { status: 200, body: JSON.stringify(reply) };
}

/**
 * Open-Meteo on loopback, closed when the test ends. Spread `settings` into Assay's, and give both the same `now`.
 * `temperature` and each of `values` take `(instant: Date, { route, latitude })`, and may give null.
 * `fail(kind, route?)` takes 429, "quota", 503, "hang", "html", "broken" or "nulls", and `fail()` ends the fault.
 */
export async function startWeatherServer({
  now = () => new Date("2025-11-03T12:00:00Z"),
  temperature = (instant) => instant.getUTCHours(),
  values = {},
  places = PLACES,
} = {}) {
  const usual = { relative_humidity_2m: 60, wind_speed_10m: 12, cloud_cover: 40, weather_code: 2 };
  const requests = [];
  let fault = {};
  const server = createServer((request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    const [route, query] = [url.pathname.replace("/v1/", ""), Object.fromEntries(url.searchParams)];
    requests.push({ route, query, at: performance.now() });
    const kind = (fault.route ?? route) === route ? fault.kind : undefined;
    if (kind === "hang") return;
    const valueAt = (field, instant) => {
      const given = { temperature_2m: temperature, ...values }[field] ?? (() => usual[field] ?? 0);
      return kind === "nulls" ? null : given(instant, { route, latitude: Number(query.latitude) });
    };
    const data = ["archive", "forecast"].includes(route) && series(route, query, now(), valueAt);
    const sound = route === "search" ? search(query, places) : data || refusal(404, "Not Found");
    const { status, body } = FAULTS[kind]?.(sound) ?? sound;
    response.writeHead(status, { "content-type": kind === "html" ? "text/html" : "application/json" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  const fail = (kind = undefined, route = undefined) => {
    fault = { kind, route };
  };
  return { url, settings: { geocodingUrl: url, forecastUrl: url, archiveUrl: url }, requests, fail };
}
