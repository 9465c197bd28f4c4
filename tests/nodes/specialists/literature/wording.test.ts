import { expect, test } from "vitest";
import { openAssay, scratchFile } from "../../../support/assay.js";

/** The services are dead addresses here, so only the plan is of interest. */
async function planned(question, options) {
  const answer = await (await openAssay({ maxAttempts: 1, ...options })).ask(question);
  return answer.metadata.steps.map(({ tool, params }) => ({ tool, ...params }));
}

const papers = (topic, more) => ({ tool: "find_papers", topic, order: "relevance", ...more });
const formulation = (topic, pick = "newest") => ({ tool: "paper_formulation", topic, pick });

test.each([
  ["find papers on soil erosion", papers("soil erosion")],
  ["Recent papers about soil erosion since 2020.", papers("soil erosion", { order: "newest", from: "2020-01-01" })],
  ["Search the literature for recent studies of soil erosion", papers("soil erosion", { order: "newest" })],
  ["Do a literature review on wind and rain", papers("wind and rain")],
  ["top 3 studies of soil erosion", papers("soil erosion", { limit: 3 })],
  ["Show me the five newest articles on bees, please", papers("bees", { limit: 5, order: "newest" })],
  ["Are there any papers from 2019 to 2021 on bees?", papers("bees", { from: "2019-01-01", to: "2021-12-31" })],
  ["papers on bees published in 2022", papers("bees", { from: "2022-01-01", to: "2022-12-31" })],
  ["papers on bees published before 2010", papers("bees", { to: "2009-12-31" })],
  ["Find research on the drought of 2018", papers("the drought of 2018")],
  ["What does the literature say about bees?", papers("bees")],
  ['What papers have been published on "apples"?', papers("apples")],
  ["Search arXiv for papers on bees", papers("bees")],
  ["Find 2 papers on bees and list their DOIs", papers("bees", { limit: 2 })],
  ["Who has published on bees?", papers("bees")],
  ["I need 2 references about bees", papers("bees", { limit: 2 })],
  ["Find soil erosion papers", papers("soil erosion")],
  ["Search for scientific models of soil erosion", papers("soil erosion")],
  ["What is the latest model of soil erosion, and its equations?", formulation("soil erosion")],
  [
    "Search for scientific models of soil erosion. Extract the most recent model's formulation.",
    formulation("soil erosion"),
  ],
  ["Find the newest paper on bees and quote its equations", formulation("bees")],
  ["Give me the equations of the latest soil erosion model", formulation("soil erosion")],
  ["Find the best scientific model for soil erosion", formulation("soil erosion", "best")],
])("%s", async (question, step) => expect(await planned(question)).toEqual([step]));

test.each(["papers by Ada Quillfeather", "most cited papers on bees", "Look up DOI 10.5555/fiction.moss"])(
  "says that it cannot search so: %s",
  async (question) =>
    expect((await (await openAssay()).ask(question)).message).toContain("not by author, DOI or citations"),
);

test("a second request is no part of the topic", async () => {
  const steps = await planned("Find papers on bees, then what is the total weight?");
  expect(steps).toMatchObject([papers("bees"), { tool: "query" }]);
});

test.each([
  "Find papers on my harvest data",
  "Find papers on bees and compare them with the North field",
  "What is the latest model of Zephyr?",
  "What is the formula for kinetic energy?",
  "top 3 articles of 2024",
  "How many papers",
  "Find papers",
])("%s goes to no service", async (question) => expect(await planned(question)).toEqual([]));

test("the user's own table of articles outranks, unless the literature is named", async () => {
  const data = [scratchFile("articles.csv", "title,author,views\nTides,Okoro,5\nDunes,Okoro,9\nFog,Lindt,2\n")];
  expect(await planned("List the articles of Okoro", { data })).toMatchObject([{ tool: "query" }]);
  expect(await planned("Find scientific articles on tides", { data })).toEqual([papers("tides")]);
});

test("a column that counts papers outranks, and one that weighs paper does not", async () => {
  const counts = [scratchFile("faculties.csv", "faculty,papers\nLaw,5\nMusic,9\n")];
  expect(await planned("Show me total papers for Law", { data: counts })).toMatchObject([{ tool: "query" }]);
  expect(await planned("Give me total papers", { data: counts })).toMatchObject([{ tool: "query" }]);
  const weights = [scratchFile("bins.csv", "street,paper_kg\nElm,5\nOak,9\n")];
  expect(await planned("Find papers on recycling", { data: weights })).toEqual([papers("recycling")]);
});
