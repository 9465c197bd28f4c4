import { afterAll, beforeAll, expect, it } from "vitest";
import { memoryOf } from "../../services/memory/index.js";
import { HEAVY, open, STATED } from "../nodes/specialists/memories/open.js";
import { openAssay, scratchFile } from "../support/assay.js";
import { NEO4J_WAIT_MS, takeNeo4j } from "../support/neo4j.js";
import { runSql, startPostgres } from "../support/postgres.js";
import { startTravelServer } from "../support/travel-server.js";
import { dinersIn, FOOD, mealsIn, OLGAS_TEAM, PEOPLE } from "../support/trip.js";

let [neo4j, postgres] = [];
beforeAll(async () => {
  postgres = await startPostgres();
  neo4j = await takeNeo4j();
}, NEO4J_WAIT_MS);
afterAll(() => Promise.all([neo4j?.stop(), postgres?.stop()]));

it.each(["PostgreSQL", "Neo4j"])(
  "shares a user's memory in %s between two instances, and with no other user",
  async (store) => {
    const settings = { databaseUrl: await postgres.database(), ...(store === "Neo4j" && neo4j.settings) };
    const [first, second] = [await open(settings), await open(settings)];
    const question = "Total weight in Hannover";
    const recall = "What did I ask about Hannover last week?";
    first.clock.now = "2025-10-28T09:30:00Z";
    for (const each of [question, "Total weight in Munich", HEAVY]) await first.ask(each);
    await first.ask("How many loads in Hannover?", { user: "bo" });
    await memoryOf(first.runtime).flush();

    expect(second.runtime.relationships.name).toBe(store);
    const recalled = await second.ask(recall);
    expect([recalled.data[0].rows, recalled.warnings]).toEqual([
      [["2025-10-28T10:30", question, "answered", null, "exact"]],
      [],
    ]);
    const heavy = await second.ask("How many heavy loads?");
    expect([heavy.data[0].rows, heavy.message]).toEqual([[[3]], expect.stringContaining(STATED)]);
    expect((await second.ask("How many heavy loads?", { user: "bo" })).status).toBe("clarify");

    expect((await second.ask("Forget what I asked about Hannover")).message).toContain("I forgot 1 question");
    expect(await first.recalled("What did I ask about weight in October?")).toEqual(["Total weight in Munich"]);
    expect((await second.ask("Yes, forget everything")).message).toBe("I forgot 2 questions and 1 definition.");
    expect((await first.ask("How many heavy loads?")).status).toBe("clarify");
    expect(await second.recalled(recall, { user: "bo" })).toEqual(["How many loads in Hannover?"]);
  },
  60_000,
);

it("plans for a team in Neo4j whose food preferences are in PostgreSQL, and without them when it is down", async () => {
  const url = await postgres.database();
  await runSql(url, "CREATE TABLE food_preferences (name text, diet text, allergies text[])");
  for (const [name, diet, allergy] of [...FOOD, ["Mike", "halal", "lentils"], ["Berg, Tomas", "vegetarian", null]])
    await runSql(url, "INSERT INTO food_preferences VALUES ($1, $2, $3)", [name, diet, allergy && [allergy]]);
  const { settings } = await startTravelServer();
  const assay = await openAssay({ data: [url], cacheSeconds: 0, ...settings, ...neo4j.settings });
  const more = "Raj Mehta,\nSarah Lindqvist,Raj Mehta\nMike Okafor,Raj Mehta\nTomas Berg,Sarah Lindqvist\n";
  await assay.importPeople(scratchFile("people.csv", PEOPLE + more));

  const raj = await assay.ask(
    "Plan a healthy food itinerary for Udaipur trip and list food preferences for people in Raj's team",
  );
  expect([raj.status, mealsIn(raj)]).toEqual(["answered", []]);
  expect(raj.message).toMatch(/no food record for Sarah Lindqvist.*Roof Kitchen \(lentil\)/s);
  expect(raj.data.find(({ tool }) => tool === "team_members").source).toMatch(/neo4j/i);

  const sarah = await assay.ask("Plan a trip to Goa for Sarah's team");
  expect([sarah.status, dinersIn(sarah)]).toEqual([
    "answered",
    [["Tomas Berg", "found", "vegetarian", "none recorded"]],
  ]);
  expect(mealsIn(sarah)).toContain("Ferry Canteen");

  const request = "Put together a 2-day Lisbon itinerary for the team of Olga";
  const olga = await assay.ask(request);
  expect([olga.status, dinersIn(olga)]).toEqual(["answered", OLGAS_TEAM]);
  expect(mealsIn(olga)).not.toContain("Net and Boat");

  await postgres.halt();
  const without = await assay.ask(request);
  expect(without.status).toBe("partial");
  expect(without.message).toMatch(/nobody's diet.*Hill Castle.*PostgreSQL/s);
}, 60_000);
