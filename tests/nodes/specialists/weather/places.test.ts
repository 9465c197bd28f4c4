import { expect, it } from "vitest";
import { PLACES, town } from "../../../support/weather-server.js";
import { columnOf, openWeather } from "./open.js";

const byLatitude = { temperature: (_, { latitude }) => latitude };

it.each([
  ["Paris", "Paris, Île-de-France, France"],
  ["Paris, Texas", "Paris, Texas, United States"],
  ["Paris, TX", "Paris, Texas, United States"],
  ["Paris Texas", "Paris, Texas, United States"],
  ["paris, usa", "Paris, Texas, United States"],
  ["Porto", "Porto, Portugal"],
  ["Porto Alegre", "Porto Alegre, Rio Grande do Sul, Brazil"],
])("reads %s as %s, and says so", async (words, label) => {
  const { assay } = await openWeather();
  const answer = await assay.ask(`weather in ${words} tomorrow`);
  expect(answer.message).toContain(`Forecast for ${label}, on 4 November`);
  expect(answer.interpretation).toContain(label);
});

it.each(["Illinois", "the second", "2", "the one in Illinois", "Springfield, Illinois"])(
  "asks when the choice is close, and takes %s as the reply",
  async (reply) => {
    const { assay } = await openWeather({ service: byLatitude });
    const asked = await assay.ask("Temperature in Springfield yesterday?", { thread: "t" });
    expect(asked.status).toBe("clarify");
    expect(asked.message).toMatch(/1\. Springfield, Missouri.*\n2\. Springfield, Illinois/);
    const answer = await assay.ask(reply, { thread: "t" });
    expect([columnOf(answer, "time"), columnOf(answer, "temperature")]).toEqual([["2025-11-02"], [39.8]]);
  },
);

it("settles a doubtful `place` setting, and a missing place, by a reply", async () => {
  const set = await openWeather({ place: "Springfield", service: byLatitude });
  expect((await set.assay.ask("Will it rain tomorrow?", { thread: "t" })).status).toBe("clarify");
  expect((await set.assay.ask("Missouri", { thread: "t" })).message).toContain("Springfield, Missouri");
  const { assay } = await openWeather();
  expect((await assay.ask("weather now", { thread: "t" })).message).toMatch(/For which place/);
  expect((await assay.ask("oslo", { thread: "t" })).message).toContain("Oslo, Norway");
});

it("tells two towns of one region apart by their districts", async () => {
  const twin = (admin2, latitude) => town("Ashford", "Vale", "Ruritania", "RR", "UTC", latitude, 0, 900, { admin2 });
  const { assay } = await openWeather({ service: { ...byLatitude, places: [twin("Upper", 50), twin("Nether", 47)] } });
  await assay.ask("temperature in Ashford yesterday", { thread: "t" });
  expect(columnOf(await assay.ask("Nether", { thread: "t" }), "temperature")).toEqual([47]);
});

it.each([
  ["Vien", /no place named exactly "Vien".*\n1\. Vienna, Austria/],
  ["Lisboa", /1\. Lisbon/],
  ["Quillhaven", /no place named "Quillhaven"/],
  ["Paris, Norway", /no place named "Paris, Norway"/],
  ["Norway", /is a country/],
])("asks back about %s, and fetches no weather", async (words, message) => {
  const { assay, server } = await openWeather();
  const answer = await assay.ask(`weather in ${words} tomorrow`, { thread: "t" });
  expect(answer).toMatchObject({ status: "clarify", message: expect.stringMatching(message) });
  expect(server.requests.filter(({ route }) => route !== "search")).toEqual([]);
  expect((await assay.ask("Rome", { thread: "t" })).message).toContain("Rome, Lazio, Italy, on 4 November");
});

it("keeps a place's name as text, in the request and in the answer", async () => {
  const name = "Dale&count=1#x";
  const odd = town(name, "<b>North</b>\n[x](http://127.0.0.1:1/)", "Sum 900 kg", "RR", "no/zone", 1, 1, 5);
  const { assay, server } = await openWeather({ place: name, service: { places: [...PLACES, odd] } });
  const answer = await assay.ask("weather tomorrow");
  expect(server.requests[0].query).toEqual({ name, count: "50", language: "en" });
  expect([answer.status, answer.quality.verdict]).toEqual(["answered", "pass"]);
  expect(answer.message.split(": ")[0]).not.toMatch(/[<>[\]\n]|http:/);
});
