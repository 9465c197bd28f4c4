import { expect, it } from "vitest";
import { fetchSeries } from "../../../services/weather/history.js";
import { findPlace } from "../../../services/weather/places.js";

/** The requests for a place and three periods, which go no further than this list. */
async function requestsWith(settings) {
  const requests = [];
  const fetch = async (request) => {
    requests.push(request);
    const { searchParams } = request.url;
    if (searchParams.has("name")) return [{ name: "Dale", latitude: 1, longitude: 2 }];
    return { step: "hour", times: [Date.parse(searchParams.get("end_date"))], values: [[5]] };
  };
  const context = { web: { fetch }, settings, now: () => new Date("2025-11-03T12:00:00Z") };
  const place = await findPlace("Dale", context);
  const quantities = [{ variable: "temperature", statistic: "mean" }];
  for (const day of ["2020-01-01", "2025-11-01", "2025-11-05"].map(Date.parse))
    await fetchSeries({ place, quantities, step: "hour", timeZone: "UTC", first: day, last: day }, context);
  return requests;
}

const addresses = (requests) => [...new Set(requests.map(({ url }) => url.origin + url.pathname))];

it.each([
  [undefined, ""],
  ["key-1", "customer-"],
])("with the key %s uses the hosts that go with it", async (openMeteoKey, prefix) => {
  const requests = await requestsWith({ openMeteoKey });
  expect(addresses(requests)).toEqual([
    `https://${prefix}geocoding-api.open-meteo.com/v1/search`,
    `https://${prefix}archive-api.open-meteo.com/v1/archive`,
    `https://${prefix}api.open-meteo.com/v1/forecast`,
  ]);
  for (const { url, secrets } of requests)
    expect([url.searchParams.get("apikey") ?? undefined, secrets]).toEqual([openMeteoKey, [openMeteoKey]]);
});

it("takes an address with or without its route", async () => {
  const root = "http://127.0.0.1:1/meteo";
  const settings = { geocodingUrl: `${root}/`, archiveUrl: `${root}/v1`, forecastUrl: `${root}/v1/forecast` };
  expect(addresses(await requestsWith(settings))).toEqual(
    ["search", "archive", "forecast"].map((to) => `${root}/v1/${to}`),
  );
});

it("keeps places and old history for a month, recent days for an hour, and a forecast for a quarter", async () => {
  expect((await requestsWith({})).map(({ cacheSeconds }) => cacheSeconds / 60)).toEqual([43_200, 43_200, 60, 15]);
});
