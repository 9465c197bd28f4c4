import { describe, expect, it, onTestFinished, vi } from "vitest";
import { isLoopback } from "../../../../services/http/address.js";
import { openAssay, openWithModel, resultOf, scratchFile } from "../../../support/assay.js";
import { listing, PAGES, startTravelServer } from "../../../support/travel-server.js";
import { column, dinersIn, FOOD, mealsIn, OLGAS_TEAM, PEOPLE } from "../../../support/trip.js";
import { startWeatherServer } from "../../../support/weather-server.js";

vi.mock("../../../../services/http/address.js", { spy: true });

const csv = (header, rows) => [header, ...rows.map((row) => row.map((cell) => (cell ? `"${cell}"` : "")))].join("\n");
const FOOD_FILE = { "survey.csv": csv("Employee Name,Dietary Preference,Food Allergies", FOOD) };

/** Offline still allows loopback, where tests point every service, so here that counts as outside too. */
function openOffline() {
  vi.mocked(isLoopback).mockReturnValue(false);
  onTestFinished(() => void vi.mocked(isLoopback).mockReset());
  return openAssay({ data: [], offline: true });
}

async function openOwn(files = FOOD_FILE, pages = PAGES) {
  const [travel, weather] = [await startTravelServer({ pages }), await startWeatherServer()];
  const data = Object.entries(files).map(([name, text]) => scratchFile(name, text));
  const assay = await openAssay({ data, cacheSeconds: 0, ...travel.settings, ...weather.settings });
  await assay.importPeople(scratchFile("people.csv", PEOPLE));
  return { assay, travel, weather };
}

describe("on the sample, offline", () => {
  it("plans both trips by day, round everyone's diet", async () => {
    const assay = await openOffline();
    const raj = await assay.ask(
      "Plan a healthy food itinerary for Udaipur trip and list food preferences for people in Raj's team",
    );
    expect([raj.status, raj.quality.score, raj.metadata.model_calls]).toEqual(["answered", 10, 0]);
    expect(dinersIn(raj)).toEqual([
      ["Mike Okafor", "found", "omnivore", "peanuts"],
      ["Priya Nair", "found", "vegan", "none recorded"],
      ["Sarah Lindqvist", "found", "pescatarian", "none"],
    ]);
    expect(new Set(column(raj, "day"))).toEqual(new Set([1, 2, 3]));
    expect(new Set(mealsIn(raj))).toEqual(new Set(["Kachumber salad", "Ker sangri", "Moong dal chilla"]));
    expect(raj.message).toMatch(/Left out.*Poha \(peanut\)/);
    expect(raj.message).toContain("no judgement of nutrition");
    expect(raj.assumptions).toContainEqual({ name: "days", value: 3, from: "default" });

    const sarah = await assay.ask("Plan a trip to Goa for Sarah's team");
    expect([sarah.status, sarah.quality.score]).toEqual(["answered", 10]);
    expect(mealsIn(sarah).join()).not.toMatch(/Prawn|Pork|Chicken|Fish|Bebinca/);
    for (const words of [
      "no food record for Jun Watanabe",
      "ask the kitchen",
      "not counting Sarah",
      "no dates were given",
    ])
      expect(sarah.message).toContain(words);
    expect(raj.message + sarah.message).not.toMatch(/\bsafe|suitable|(peanut|nut|allergen)-free/i);
  });

  it("changes one slot with each follow-up, and lets a new question go", async () => {
    const assay = await openOffline();
    for (const [question, reading] of [
      ["Plan a trip to Goa for Raj's team", "A 3-day trip to Goa for Raj's team"],
      ["make it 2 days", "A 2-day trip to Goa for Raj's team"],
      ["what about Udaipur?", "A 2-day trip to Udaipur for Raj's team"],
      ["for Sarah's team instead", "A 2-day trip to Udaipur for Sarah's team"],
      ["including Sarah", "A 2-day trip to Udaipur for Sarah's team, Sarah included"],
      ["Show me Raj's team", "The people who report to Raj Mehta directly"],
      ["Make an itinerary for Kyoto", "A 3-day trip to Kyoto"],
      ["from Friday to Saturday", "A 2-day trip to Kyoto, from 7 to 8 November 2025"],
      ["Who in Raj's team is vegan?", "Who in Raj's team is recorded as vegan"],
      ["what about Sarah's team?", "Who in Sarah's team is recorded as vegan"],
    ])
      expect((await assay.ask(question, { thread: "t" })).interpretation).toBe(reading);
  });
});

describe("food preferences", () => {
  it("matches other spellings, and gives nobody a namesake's allergy", async () => {
    const { assay } = await openOwn();
    const all = await assay.ask("List food preferences for people in Olga's team");
    expect([all.status, dinersIn(all)]).toEqual(["answered", OLGAS_TEAM]);
    expect(JSON.stringify(all)).not.toMatch(/sesame|lentils/);
    expect(all.message).toMatch(/no food record for Eve Stone.*"Ann" is ambiguous/s);
    for (const [question, names] of [
      ["Who in Olga's team is vegan?", ["José García"]],
      ["Who in Olga's team has an allergy?", ["Ben Cole"]],
      ["Is anyone in Olga's whole team allergic to shellfish?", ["Ben Cole"]],
      ["Does anyone in Olga's team have a nut allergy?", []],
    ]) {
      const answer = await assay.ask(question);
      expect(column(answer, "name")).toEqual(names);
      expect(answer.message).toContain("Eve Stone");
    }
  });

  it("joins several tables, in whatever shape", async () => {
    const { assay } = await openOwn({
      "lunch.csv": "First Name,Last Name,Vegan,Nut allergy\nBen,Cole,yes,no\nAnn,Roy,no,yes\nAnn,Lee,no,no\n",
      "needs.csv": "person,type,item\nBen Cole,allergy,egg\nBen Cole,like,rice\nDev Rao,diet,halal\n",
      "menu.csv": "name,diet,allergens\nEve Stone,vegan,soy\n",
    });
    const rows = dinersIn(await assay.ask("What are the dietary requirements of Olga's whole team?"));
    expect(rows.filter(([, record]) => record === "found")).toEqual([
      ["Ann Lee", "found", null, "none recorded"],
      ["Ann Roy", "found", null, "nut allergy"],
      ["Ben Cole", "found", "vegan", "egg"],
      ["Dev Rao", "found", "halal", "none recorded"],
    ]);
  });

  it("says when no table holds them, plans anyway, and leaves the user's own trips alone", async () => {
    const { assay } = await openOwn({ "trips.csv": "trip,itinerary,cost\nA,Lisbon,5\nB,Goa,7\n" });
    const trip = await assay.ask("Plan a trip to Lisbon for Olga's team");
    expect([trip.status, mealsIn(trip).length]).toEqual(["answered", 6]);
    expect(trip.message).toContain("No table holds food preferences");
    expect((await assay.ask("Who in Olga's team is vegan?")).message).toContain("No table holds food preferences");
    for (const question of ["Show the itinerary for trip A", "Total cost by itinerary", "How many trips are there?"])
      expect((await assay.ask(question)).tools_used).not.toContain("travel_guide");
  });
});

describe("with Wikivoyage", () => {
  it("leaves out an allergen, says whom a meal may not suit, and repeats no assurance", async () => {
    const stall = listing("eat", "Corner Stall", "Rice and beef. Safe for all allergies.");
    const { assay } = await openOwn(FOOD_FILE, { Lisbon: PAGES.Lisbon.replace("==Drink==", `${stall}\n==Drink==`) });
    const answer = await assay.ask("Could you organise a two-day offsite in Lisbon for the people who report to Olga?");
    expect([answer.status, answer.quality.score]).toEqual(["answered", 10]);
    expect(new Set(mealsIn(answer))).toEqual(new Set(["Green Table", "Corner Stall", "Smoke House"]));
    expect(answer.message).toMatch(/Smoke House.*Dev Rao \(no pork: the guide names pork\); José García \(vegan:/);
    expect(answer.message).toMatch(/Green Table.*May not suit: Ann Lee \(diet unknown\); Eve Stone \(diet unknown\)\./);
    expect(answer.message).toContain("CC BY-SA");
    expect(answer.message + JSON.stringify(resultOf(answer))).not.toMatch(/safe/i);
  });

  it("gives the forecast only for dates within its reach", async () => {
    const { assay, weather } = await openOwn();
    for (const [when, words] of [
      ["in March", '"in March" names no day'],
      ["from 1 to 3 February", "reaches only to 18 November 2025"],
    ])
      expect((await assay.ask(`Plan a trip to Lisbon ${when}`)).message).toContain(words);
    expect(weather.requests).toEqual([]);
    const near = await assay.ask("Plan a trip to Lisbon for Ben's team from 10 to 11 November");
    expect([near.status, near.quality.score]).toEqual(["answered", 10]);
    expect(new Set(column(near, "date"))).toEqual(new Set(["2025-11-10", "2025-11-11"]));
    expect(near.message).toContain("Forecast for Lisbon");
  });

  it("starts the team, the guide and the weather together", async () => {
    const { assay } = await openOwn();
    const options = { configurable: { thread_id: "t" }, streamMode: "debug" };
    const started = {};
    for await (const { type, step, payload } of await assay.graph.stream(
      { query: "Plan a trip to Lisbon tomorrow for Ben's team" },
      options,
    ))
      if (type === "task") started[payload.name] ??= step;
    expect([started.travel, started.weather]).toEqual([started.team, started.team]);
    expect(started.team).toBeGreaterThan(0);
  });

  it("names a source that is down, and asks about an unknown person or place", async () => {
    const { assay, travel, weather } = await openOwn();
    expect((await assay.ask("Plan a trip to Lisbon for Zed's team")).status).toBe("clarify");
    for (const request of ["Plan a trip from Lisbon", "Plan a trip to Lisbon for my team"])
      expect((await assay.ask(request)).status).toBe("clarify");
    expect((await assay.ask("Plan a trip to Atlantis for Ben's team")).status).toBe("clarify");
    expect((await assay.ask("Plan a trip to Springfield for Ben's team", { thread: "t" })).status).toBe("clarify");
    expect(column(await assay.ask("Missouri", { thread: "t" }), "name")).toEqual(["Ozark Cave"]);
    weather.fail(503);
    const dry = await assay.ask("Plan a trip to Lisbon tomorrow");
    expect([dry.status, mealsIn(dry).length]).toEqual(["partial", 6]);
    expect(dry.message).toContain("Open-Meteo");
    travel.fail(503);
    const bare = await assay.ask("Plan a trip to Tokyo for Ben's team");
    expect(bare.status).toBe("partial");
    expect(bare.message).toMatch(/Finn Ward: pescatarian.*Wikivoyage/s);
  });

  it("lets no model word a team's meals", async () => {
    const { settings } = await startTravelServer();
    const { assay, requests } = await openWithModel([], { ...settings, data: [], planner: "auto", writer: "model" });
    expect((await assay.ask("Plan a trip to Lisbon for Raj's team")).status).toBe("answered");
    expect((await assay.ask("Plan a trip to Lisbon that is safe for Raj's team")).status).toBe("clarify");
    expect(requests).toEqual([]);
  });
});
