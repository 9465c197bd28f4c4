import { expect, test } from "vitest";
import { openAssay, openWithModel } from "../support/assay.js";

/** Model-written, by the specialist that must take them. The sample's tables belong to waste and sensors. */
const ON_THE_SAMPLE = {
  waste: [
    "analyze recent shipments",
    "latest inspections",
    "Which facilities are near capacity?",
    "What is the contamination rate by facility?",
    "How many shipments were rejected last month?",
    "Show high-risk contaminants",
  ],
  sensors: [
    "What was the average CO2 yesterday?",
    "Highest temperature by room last week",
    "Show the indoor humidity trend over the past 7 days",
    "Which room had the highest CO2 last week?",
  ],
  weather: [
    "What's the weather in Lisbon?",
    "Will it rain in Oslo tomorrow?",
    "Forecast for Tokyo this weekend",
    "How hot was it in Rome last week?",
    "Latest weather in Vienna",
  ],
  literature: [
    "latest papers on plastic recycling",
    "Find studies about urban heat islands since 2020",
    "Search the literature for indoor air quality",
    "Recent research on team performance",
  ],
  calculator: ["What is 15% of 2,400?", "Convert 3 tonnes to kg", "(12 + 30) / 7", "square root of 144"],
  dice: ["Roll 2d6", "roll three dice", "Throw a d20"],
  team: [
    "Who reports to Raj?",
    "Who is Priya's manager?",
    "List everyone in Sarah's team",
    "Who does Tomas report to?",
    "Show all the people under Raj Mehta",
    "How many direct reports does Sarah have?",
  ],
  travel: [
    "What should I see in Udaipur?",
    "Where can I eat in Goa?",
    "What is the capital of Portugal?",
    "Which currency does Japan use?",
    "Things to do in Goa",
    "Plan a trip to Goa for Sarah's team",
  ],
  research: [
    "latest AI news",
    "What happened in France this week?",
    "Search the web for heat pump subsidies",
    "Any news about plastic recycling?",
    "Today's headlines",
    "What's the latest on the Mars mission?",
    "Travel news from Goa",
  ],
  memories: [
    "What did I ask about Hannover last week?",
    "Remember that 'heavy' means over 8,000 kg",
    "What do you remember about me?",
    "What were my recent questions?",
    "Forget what 'heavy' means",
  ],
};
const ON_OWN_FILES = [
  "Total weight by crop",
  "Which field picked the most pears?",
  "latest harvest",
  "Average weight per field in September",
  "How many rows have apples?",
];
const GENERAL = [
  "What is MCP?",
  "Explain how recycling works",
  "Write a haiku about the weather",
  "Summarize this: The team met in Goa. Nobody had any news.",
  "What is fake news?",
];

/** The rules do not read these. They reach no specialist without a model, and so no wrong one. */
const ASKED_BACK = ["Which field picked the most pears?"];
const expected = (question, specialist) => (ASKED_BACK.includes(question) ? [] : [specialist]);

/** The plan says where each step goes. The run stops there, so no service is waited for and nothing is changed. */
async function routeOf(assay, question) {
  const stop = new AbortController();
  let specialists = [];
  function onProgress({ type, steps }) {
    if (type !== "plan") return;
    specialists = [...new Set(steps.map(({ specialist }) => specialist))];
    stop.abort();
  }
  const { message } = await assay.ask(question, { signal: stop.signal, onProgress }).catch((error) => error);
  return { specialists, said: `${question} -> ${message.slice(0, 100)}` };
}

test("questions on the sample reach their specialist without a model", async () => {
  const assay = await openAssay({ data: [], offline: true });
  for (const [specialist, questions] of Object.entries(ON_THE_SAMPLE)) {
    for (const question of questions) {
      const { specialists, said } = await routeOf(assay, question);
      // A trip also draws on the team and its diets.
      if (question.includes("trip")) expect.soft(specialists, said).toContain(specialist);
      else expect.soft(specialists, said).toEqual(expected(question, specialist));
    }
  }
});

test("questions on a user's file reach db", async () => {
  const assay = await openAssay();
  for (const question of ON_OWN_FILES) {
    const { specialists, said } = await routeOf(assay, question);
    expect.soft(specialists, said).toEqual(expected(question, "db"));
  }
});

test("no rule takes a general question from the model", async () => {
  const replies = GENERAL.flatMap(() => [{ kind: "general" }, "In the model's words.", { score: 8 }]);
  const { assay } = await openWithModel(replies, { data: [], planner: "auto", offline: true });
  for (const question of GENERAL) {
    const { status, metadata } = await assay.ask(question);
    expect.soft({ status, ...metadata }, question).toMatchObject({ status: "answered", planner: "model", steps: [] });
  }
});
