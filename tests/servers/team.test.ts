import { afterAll, beforeAll, expect, it } from "vitest";
import { openWithModel, plan, promptOf, resultOf } from "../support/assay.js";
import { NEO4J_WAIT_MS, takeNeo4j } from "../support/neo4j.js";

let neo4j: Awaited<ReturnType<typeof takeNeo4j>>;
beforeAll(async () => {
  neo4j = await takeNeo4j();
}, NEO4J_WAIT_MS);
afterAll(() => neo4j.stop());

it("imports people into Neo4j, walks them by rules, and runs a model's Cypher as the model's", async () => {
  const query = `MATCH (p:Person)-[:REPORTS_TO]->(m:Person) WHERE p.department = 'Sales'
    RETURN m.name AS manager, count(p) * 70 AS cost ORDER BY manager`;
  const options = { ...neo4j.settings, planner: "auto", writer: "template" };
  const { assay, requests } = await openWithModel([plan([["cypher", { query }]])], options);
  expect(await assay.importPeople("examples/people.csv")).toMatchObject({ created: 5 });
  expect(await assay.importPeople("examples/people.csv")).toMatchObject({ unchanged: 5 });
  expect(resultOf(await assay.ask("Everyone under Ada"))).toMatchObject({ row_count: 4, source: "Neo4j" });
  expect((await assay.ask("Who is Eva's manager?")).message).toContain("Cleo Marsh");

  const answer = await assay.ask("What would lunch set each manager back for their salespeople?");
  expect(promptOf(requests[0])).toContain("[:REPORTS_TO]");
  expect(resultOf(answer)).toMatchObject({
    query,
    rows: [
      ["Ada Novak", 70],
      ["Ben Osei", 70],
    ],
  });
  expect(answer.assumptions).toMatchObject([{ value: 70, from: "model" }]);
  expect(answer.message).toContain("A model wrote the Cypher");
});
