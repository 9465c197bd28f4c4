import { describe, expect, it } from "vitest";
import { bindQuery } from "../../../../../services/query/bind/query.js";
import { Query } from "../../../../../state/query.js";
import { brief } from "./brief.js";
import { CASES } from "./cases.js";
import { catalogue, read, searched } from "./library.js";

async function queryFor(question: string) {
  const reading = await read(question);
  if (reading.kind !== "query") throw new Error(`No query: ${JSON.stringify(reading)}`);
  return reading;
}

async function doubtAbout(question: string) {
  const reading = await read(question);
  if (reading.kind !== "doubt") throw new Error(`No doubt: ${JSON.stringify(reading)}`);
  return {
    ...reading.doubt,
    familiar: reading.familiar,
    words: question.slice(reading.doubt.span?.start, reading.doubt.span?.end),
  };
}

describe.each(Object.entries(CASES))("%s", (_, cases) => {
  it.each(cases)("%s", async (question, expected) => {
    const { query } = await queryFor(question);
    expect(brief(query)).toBe(expected);
    expect(() => bindQuery(Query.parse(query), catalogue)).not.toThrow();
  });
});

describe("asks back, naming the words", () => {
  it.each([
    ["how many overdue loans", "overdue"],
    ["average shelf mark by desk", "shelf mark"],
    ["total fine at desk Basement", "Basement"],
    ["how many loans will there be", "will"],
    ["how many members are in the US", "US"],
    ["how many books got an A", "A"],
    ["which subject is heaviest", "heaviest"],
    ["average age in kg", "kg"],
    ["total fine in kg", "kg"],
    ["how many books are in pages", "pages"],
    ["how many books were delivered", "delivered"],
    ["which book has the best price", "best"],
    ["members with only Van loans", "only"],
    ["members whose loans are all renewed", "all"],
    ["members with Poetry and Travel books", "Poetry and Travel"],
    ["total fine in March 2029 vs the previous month", "in March 2029 vs the previous month"],
    ["how much does a Poetry book weigh", "book weigh"],
    ["books whose price is not over 9 or under 2", "price is not over 9 or under 2"],
    ["how many books do not have price over 9 and under 20", "not have price over 9 and under 20"],
    ["loans that were not renewed or at Van", "not renewed or at Van"],
    ["members with more than 3 loans at both Front and Annex", "both Front and Annex"],
    ["which desks have total fine over 100 in both 2028 and 2029", "both 2028 and 2029"],
    ["members with more than 3 loans per year", "more than 3 loans per year"],
    ["only those above 5", "those"],
    ["members in Ashby, then their loans", "then"],
    ["how many loans in 2028? What is the total fine in 2029?", "total fine"],
    ["average fine at Front and number of loans that were renewed", "number of loans"],
    ["how many loans on 31 February 2029", "on 31 February 2029"],
  ])("%s", async (question, words) => {
    expect((await doubtAbout(question)).words).toBe(words);
  });

  it("offers each meaning of a value that two columns hold, as a question that works", async () => {
    const { words, choices = [] } = await doubtAbout("how many Lobby loans");
    expect(words).toBe("Lobby");
    const queries = await Promise.all(choices.map(async ({ question }) => brief((await queryFor(question)).query)));
    expect(queries).toEqual(["loans: count() where pickup_point = Lobby", "loans: count() where return_point = Lobby"]);
  });

  it("offers a column's values for one that it lacks", async () => {
    const { choices } = await doubtAbout("how many books have subject Cookery");
    expect(choices?.map(({ label }) => label)).toEqual(["Poetry", "History", "Travel"]);
  });

  it("offers the nearest unlisted value", async () => {
    const { choices } = await doubtAbout("how many loans does Ida Quinn have");
    expect(choices).toEqual([{ label: "Ida Quill", question: "how many loans does Ida Quill have" }]);
  });

  it("tells a question about the data from one about something else", async () => {
    expect((await doubtAbout("why are loans late")).familiar).toBe(true);
    expect((await doubtAbout("what is the capital of Peru")).familiar).toBe(false);
  });

  it("refuses a question past its length at once", async () => {
    expect((await doubtAbout("total fine ".repeat(700))).message).toMatch(/up to 60 words/);
  });
});

describe("states its choices", () => {
  it.each([
    ["how many membres", 'I read "membres" as "members".'],
    ["how many loans in 2029", "Dates go by the start time."],
    ["price by subject", "I took the average price."],
    ["how many members in Marlow", 'I read "Marlow" as the town "Little Marlow".'],
    ["heaviest books", "No number was given, so I show 10."],
  ])("%s", async (question, note) => {
    expect((await queryFor(question)).notes).toContain(note);
  });
});

it.each([
  ["What data do you have?", undefined],
  ["which tables are there", undefined],
  ["describe the loans table", "loans"],
  ["what columns does the book table have?", "books"],
])("reads %s as a request for an overview", async (question, table) => {
  expect(await read(question)).toEqual({ kind: "overview", table });
});

it("searches stored values only for words that nothing else explains", async () => {
  searched.length = 0;
  await queryFor("total fine by desk last month");
  expect(searched).toEqual([]);
});
