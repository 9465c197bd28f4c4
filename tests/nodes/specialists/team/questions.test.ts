import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { literalsOf } from "../../../../nodes/specialists/team/cypher.js";
import { readRequest } from "../../../../nodes/specialists/team/question/read-request.js";
import { findTeam } from "../../../../services/people/find-team.js";
import { createAssay } from "../../../../src/index.js";
import { openAssay, openWithModel, plan, promptOf, resultOf, scratchFile } from "../../../support/assay.js";

const names = (answer) =>
  resultOf(answer)
    ?.rows.map(([name]) => name.split(" ")[0])
    .sort()
    .join(" ");
const [RAJS, SARAHS, ALL] = ["Mike Priya Sarah", "Jun Leila Tomas", "Jun Leila Mike Priya Sarah Tomas"];

function shared(options = {}) {
  const home = mkdtempSync(join(tmpdir(), "assay-team-"));
  const held = {};
  beforeAll(async () => {
    held.assay = await createAssay({ home, offline: true, ...options });
  });
  afterAll(() => held.assay.close().finally(() => rmSync(home, { recursive: true, force: true })));
  return held;
}

describe("on the sample", () => {
  const held = shared();
  const ask = (question, thread) => held.assay.ask(question, { thread });

  it.each([
    ["Who's on Raj's team?", RAJS],
    ["Who sits directly under Raj?", RAJS],
    ["how many people work under raj", ALL],
    ["Give me a headcount for Raj's entire team", ALL],
    ["Who reports to Raj, up to 2 levels?", ALL],
    ["Who reports to Raj, up to twelve levels?", ALL],
    ["Name the people Sarah manages", SARAHS],
    ["Tell me who Priya's manager is", "Raj"],
    ["Leila's boss's boss?", "Raj"],
    ["What's Jun's chain of command?", "Raj Sarah"],
    ["Who else reports to Jun's manager?", "Leila Tomas"],
    ["Who is at the top?", "Raj"],
    ["Does Mike have any direct reports?", ""],
  ])("%s", async (question, expected) => {
    const answer = await ask(question);
    expect(answer).toMatchObject({ status: "answered", quality: { verdict: "pass", retries: 0 } });
    expect(names(answer)).toBe(expected);
    expect(answer.message).toContain("sample");
  });

  it("says that a team is the direct reports, traces its size, and tells of those below", async () => {
    const { message, figures } = await ask("How big is Raj's team?");
    expect(message).toMatch(/3 direct reports.*further down/s);
    expect(figures).toMatchObject([{ text: "3", supported: true, source: { kind: "row_count" } }]);
    expect((await ask("How big is Sarah's team?")).message).not.toContain("further down");
  });

  it.each([
    ["Is Sarah Tomas's manager?", /^Yes, Tomas Berg reports directly/],
    ["Does Tomas report to Raj?", /indirectly/],
    ["Does Raj report to Tomas?", /^No/],
  ])("%s", async (question, expected) => expect((await ask(question)).message).toMatch(expected));

  it("follows up, and asks whom a pronoun means when it could be two", async () => {
    await ask("Who reports to Raj?", "t");
    expect(names(await ask("and the whole team?", "t"))).toBe(ALL);
    expect(names(await ask("and Sarah's?", "t"))).toBe(SARAHS);
    expect(names(await ask("who is her manager?", "t"))).toBe("Raj");
    expect((await ask("who reports to him?", "t")).status).toBe("clarify");
    expect(names(await ask("second", "t"))).toBe(RAJS);
    expect((await ask("what about shipments?", "t")).tools_used).toEqual(["query"]);
  });

  it("offers the nearest name for an unknown one", async () => {
    expect(await ask("Who reports to Sara?", "u")).toMatchObject({ status: "clarify", data: [] });
    expect(names(await ask("yes", "u"))).toBe(SARAHS);
  });
});

const PEOPLE = `id,name,department,manager
1,Ann Okoro,Board,
2,Sam Lee,Sales,1
3,Sam Lee,Finance,1
4,Zoë O'Neil,Sales,2
5,Sam Park,Finance,3
6,Cy One,Ops,7
7,Di Two,Ops,6
30,Ed Three,Ops,6
`;

describe("on imported people", () => {
  it("asks about shared names, survives a cycle, and drops the sample", async () => {
    const assay = await openAssay({ data: [] });
    const ask = (question) => assay.ask(question, { thread: "t" });
    expect(names(await ask("Who reports to Raj?"))).toBe(RAJS);
    await assay.importPeople(scratchFile("people.csv", PEOPLE));
    expect((await ask("Who reports to Raj?")).status).toBe("clarify");
    expect((await ask("How many shipments are there?")).status).toBe("clarify");

    expect((await ask("Who reports to Sam Lee?")).message).toContain("Sam Lee (Finance)");
    expect(names(await ask("the one in Sales"))).toBe("Zoë");
    expect((await ask("and Sam's?")).status).toBe("clarify");
    expect((await ask("Park")).message).toBe("Nobody reports to Sam Park.");
    expect(names(await ask("Who is Zoe O'Neil's manager's manager?"))).toBe("Ann");

    for (const [question, expected] of [
      ["Everyone under Cy", "Di Ed"],
      ["Who is above Ed?", "Cy Di"],
    ]) {
      const answer = await ask(question);
      expect([names(answer), answer.warnings.join()]).toEqual([expected, expect.stringContaining("cycle")]);
    }
    expect(resultOf(await ask("How many people by department?")).rows).toContainEqual(["Ops", 3]);
  });

  it("leaves questions on other tables to them", async () => {
    const visits = scratchFile("visits.csv", "room,people,sales\nLab,4,10\nLab,6,20\nHall,9,5\n");
    const assay = await openAssay({ data: [visits] });
    await assay.importPeople(scratchFile("people.csv", PEOPLE));
    expect(resultOf(await assay.ask("How many people were in the Lab?")).rows[0]).toContain(10);
    expect(resultOf(await assay.ask("Total sales by room")).rows).toContainEqual(["Lab", 30]);
    expect((await assay.ask("people over 30")).tools_used).not.toContain("team_manager");
  });
});

describe("with the user's data and no people", () => {
  it("says how to import, and never uses the sample", async () => {
    const answer = await (await openAssay()).ask("Who reports to Raj?");
    expect(answer).toMatchObject({ status: "clarify", message: expect.stringContaining("assay import") });
  });

  it("passes the question to a table that has managers", async () => {
    const data = [scratchFile("employees.csv", "name,id,manager_id\nAnn,1,\nBob,2,1\nCat,3,1\nDan,4,2\n")];
    const answer = await (await openAssay({ data })).ask("Who reports to Ann?");
    expect([answer.tools_used, names(answer)]).toEqual([["query"], "Bob Cat"]);
  });

  const over = (csv, file = "org.csv") => openAssay({ data: [scratchFile(file, csv)] });

  it("reads reporting lines from a table of names and managers", async () => {
    const assay = await over("name,manager\nBob,Ann\nCat,Ann\nDan,Bob\nEve,Bob\nFay,Dan\nGus,Hal\nHal,Gus\n");
    for (const [question, expected] of [
      ["Who is Bob's manager?", "Ann"],
      ["Who reports to Ann?", "Bob Cat"],
      ["Everyone under Bob", "Dan Eve Fay"],
      ["Who is above Fay?", "Ann Bob Dan"],
      ["Who is at the top?", "Ann"],
    ])
      expect([question, names(await assay.ask(question))]).toEqual([question, expected]);
    expect((await assay.ask("Everyone under Gus")).message).toContain("cycle");
  });

  it("settles a shared first name by a title, a department or the whole name", async () => {
    const rows = "Max Roth,Ann Lee,Foreman,Depot\nMax Vogel,Max Roth,Driver,Fleet\nAnn Lee,,Chief,Office\n";
    const assay = await over(`name,manager,title,department\n${rows}`);
    for (const [thread, manager] of Object.entries({
      "the driver": "Max",
      "the one in Depot": "Ann",
      "Max Roth": "Ann",
    })) {
      expect((await assay.ask("Who is Max's boss?", { thread })).status).toBe("clarify");
      expect(names(await assay.ask(thread, { thread }))).toBe(manager);
    }
  });

  it("leaves a list of shops and their managers to the table rules", async () => {
    const answer = await (await over("name,manager\nDocks,Ann\nMill,Bob\n", "shops.csv")).ask("Manager of Mill");
    expect([answer.tools_used, resultOf(answer).rows]).toEqual([["query"], [["Mill", "Bob"]]]);
  });

  it("tells someone's mentor from those whose mentor they are", async () => {
    const assay = await over("name,mentor,age\nBob,Ann,40\nCat,Ann,30\nDan,Bob,20\nEve,Bob,25\n", "pupils.csv");
    const cells = async (question) => resultOf(await assay.ask(question)).rows.flat();
    for (const question of ["Who is Bob's mentor?", "What is Bob's mentor?", "Who is the mentor of Bob?"])
      expect(await cells(question), question).toContain("Ann");
    expect(await cells("What is Bob's age?")).toEqual(["Bob", 40]);
    expect(names(await assay.ask("Whose mentor is Bob?"))).toBe("Dan Eve");
    expect((await assay.ask("Who is Ann's mentor?")).message).toContain("only as someone's mentor");
  });
});

it("shows a model the tools only for a question on people, and no Cypher without Neo4j", async () => {
  const replies = [plan([["team_members", { person: "Sarah", depth: 1 }]]), plan([["overview"]])];
  const { assay, requests } = await openWithModel(replies, { data: [], writer: "template" });
  expect(names(await assay.ask("Sarah's team, who's that?"))).toBe(SARAHS);
  await assay.ask("What is there?");
  expect(requests.map(promptOf).map((prompt) => [/team_members/.test(prompt), /cypher/.test(prompt)])).toEqual([
    [true, false],
    [false, false],
  ]);
});

it.each([
  "Who reports to Raj and earns more than 50k?",
  "Who does not report to Raj?",
  "Who reported to Raj last year?",
  "Who reports to Raj indirectly?",
  "Who is two levels below Raj?",
  "Average salary in Raj's team",
  "employees under 30",
])("does not take %s", (question) => expect(readRequest(question)).toBeUndefined());

it.each([
  ["Plan a trip to Goa for Sarah's team", "Sarah", "Sarah's team", false],
  ["food for people in raj mehta’s whole team", "raj mehta", "people in raj mehta’s whole team", true],
  ["take the team of Raj to Goa", "Raj", "the team of Raj", false],
  [
    "for people who report to Sam Lee (Sales) next week",
    "Sam Lee (Sales)",
    "people who report to Sam Lee (Sales)",
    false,
  ],
  ["a weekend for everyone under Raj starting soon", "Raj", "everyone under Raj", true],
])("finds the team in %s", (text, value, phrase, whole) => {
  const found = findTeam(text);
  expect([found.value, text.slice(found.start, found.end), found.whole]).toEqual([value, phrase, whole]);
});

it("reads Boss as a last name where no possessive comes before it", () => {
  expect(readRequest("Who reports to Hugo Boss?")).toMatchObject({ who: { name: "Hugo Boss", up: 0 } });
});

it("finds the numbers that a Cypher query takes as given", () => {
  const query = "MATCH (p1:Person)-[:REPORTS_TO*1..3]->(m) RETURN count(p1) * 1.5 AS n, 'up 40%' AS s LIMIT 5 // 9";
  expect(literalsOf(query)).toEqual([1.5, 40]);
});
