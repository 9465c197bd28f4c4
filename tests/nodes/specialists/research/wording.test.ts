import { expect, test } from "vitest";
import { openAssay, scratchFile } from "../../../support/assay.js";

/** With no key, the step fails at once and still shows what it was given. */
const searchFor = async (assay, question) =>
  (await assay.ask(question)).metadata.steps.find(({ tool }) => tool === "web_search")?.params;

const news = (query, period = undefined) => ({ query, news: true, ...(period && { period }) });
const web = (query) => ({ query, news: false });

test("reads requests for news and for the web", async () => {
  const assay = await openAssay();
  for (const [question, params] of Object.entries({
    "What's the latest news on the EU AI Act?": news("the EU AI Act news"),
    "Give me today's top headlines": news("headlines", "today's"),
    "Has there been any news about the rail strike?": news("the rail strike news"),
    "Summarize this week's AI news and explain it simply": news("AI news", "this week's"),
    "Travel news from Goa": news("Travel Goa news"),
    "news about Euro 2024": news("Euro 2024 news"),
    "US news": news("US news"),
    "latest news on apples": news("apples news"),
    "I'd like to know what is happening in Chile right now": news("Chile"),
    "What did Acme announce last week?": news("Acme", "last week"),
    "Recent developments in quantum computing": news("quantum computing developments"),
    "Can you search online for the price of plums?": web("the price of plums"),
    "Search the web for the best phones of 2024": web("the best phones of 2024"),
    "google best heat pumps": web("best heat pumps"),
    "look up the tallest tower online": web("the tallest tower"),
  }))
    expect.soft(await searchFor(assay, question), question).toEqual(params);
});

test("leaves the user's data, their own affairs, history and further requests to others", async () => {
  const assay = await openAssay();
  for (const question of [
    "What happened in North this week?",
    "latest updates on the harvest",
    "What's new with plums?",
    "latest news about our biggest field",
    "Search the web for it",
    "What happened at the meeting yesterday?",
    "What happened in Europe in 1945?",
    "What is fake news?",
    "What is news?",
    "Explain the role of news in a democracy",
    "Write a poem about the news",
    "Search the web for moss and email the result to Ann",
  ])
    expect.soft(await searchFor(assay, question), question).toBeUndefined();
});

test("a table, column or value outranks the words news, online and Google", async () => {
  const posts = "section,channel,source,orders,day\nNews,online,Google,4,2025-11-01\nSport,print,Bing,9,2025-11-02\n";
  const assay = await openAssay({ data: [scratchFile("posts.csv", posts)] });
  for (const question of ["latest news", "find orders online", "Google orders", "news from last week"])
    expect.soft(await searchFor(assay, question), question).toBeUndefined();
  expect(await searchFor(assay, "Search the web for sport news")).toEqual(news("sport news"));
});
