import { expect, it } from "vitest";
import { openAssay, scratchFile } from "../../../support/assay.js";
import { COUNTRIES_KEY, startTravelServer } from "../../../support/travel-server.js";

it("gives facts with no key, and guesses none that it lacks", async () => {
  const assay = await openAssay();
  for (const [question, words, status = "answered"] of [
    ["What's Japan's currency?", "Japanese yen (JPY)"],
    ["and its capital?", "The capital of Japan is Tokyo."],
    ["what about Turkey?", "Ankara"],
    ["Who are Portugal's neighbours?", "land borders with Spain."],
    ["Which countries border Sri Lanka?", "no land borders"],
    ["calling code of the U.S.", "is +1."],
    ["How big is Canada?", "9,984,670 km²"],
    ["facts about India", "world-countries data (ODbL)"],
    ["What is the capital of Congo?", "DR Congo or Republic of the Congo", "clarify"],
    ["DR Congo", "Kinshasa"],
    ["Which countries border Narnia?", 'no country called "Narnia"', "clarify"],
    ["What is the population of France?", "AGENT_REST_COUNTRIES_KEY", "declined"],
    ["capital and population of Peru", "Lima", "partial"],
  ]) {
    const answer = await assay.ask(question, { thread: "t" });
    expect(answer, question).toMatchObject({ status, message: expect.stringContaining(words) });
    expect(answer.figures.filter(({ supported }) => !supported)).toEqual([]);
  }
});

it("leaves what the user's tables hold, and what it only half understands", async () => {
  const assay = await openAssay({
    data: [scratchFile("markets.csv", "country,population,owner_name\nFrance,12,Jordan\nSpain,7,Ann\n")],
  });
  for (const question of [
    "What is the population of France?",
    "population by country",
    "facts about Jordan",
    "What is the area of the capital of Peru?",
    "What was the capital of Brazil in 1900?",
    "Which countries use the currency of Italy?",
  ])
    expect((await assay.ask(question)).tools_used, question).not.toContain("country_facts");
});

async function open() {
  const server = await startTravelServer();
  return { server, assay: await openAssay({ ...server.settings, restCountriesKey: COUNTRIES_KEY }) };
}

it("asks REST Countries once when it has a key", async () => {
  const { server, assay } = await open();
  const answer = await assay.ask("How many people live in Portugal?");
  expect(answer.figures).toMatchObject([{ text: "10,500,000", supported: true, source: { kind: "cell" } }]);
  expect((await assay.ask("facts about Portugal")).message).toMatch(/borders with Spain.*keeps to the right/);
  expect(server.requests).toHaveLength(1);
  expect(JSON.stringify(answer)).not.toContain(COUNTRIES_KEY);
});

it.each([
  [429, "is limiting requests"],
  [403, "AGENT_REST_COUNTRIES_KEY"],
  ["html", "a web page in place of data"],
  [
    { status: 200, body: JSON.stringify({ data: { objects: [{ codes: { alpha_2: "CA" } }] } }) },
    "did not send Portugal",
  ],
])("lets the bundled facts stand in after the fault %j", async (fault, words) => {
  const { server, assay } = await open();
  server.fail(fault);
  const answer = await assay.ask("What is the capital of Portugal?");
  expect(answer).toMatchObject({ status: "partial", citations: [{ id: "world-countries" }] });
  expect(answer.message).toMatch(new RegExp(`is Lisbon.*${words}.*bundled facts stand in`, "s"));
});
