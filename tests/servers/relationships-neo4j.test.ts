import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { TEAM } from "../../services/relationships/contract.js";
import { relationshipStore } from "../../services/relationships/index.js";
import { NEO4J_WAIT_MS, takeNeo4j } from "../support/neo4j.js";
import { DOWN, person, relationshipsConformance, reports } from "../support/relationships-conformance.js";

let neo4j;
beforeAll(async () => {
  neo4j = await takeNeo4j();
}, NEO4J_WAIT_MS);
afterAll(() => neo4j?.stop());

const storeWith = (settings) => relationshipStore({ ...neo4j.settings, timeoutMs: 60_000, ...settings });

function again(settings) {
  const store = storeWith(settings);
  onTestFinished(() => store.close());
  return store;
}

async function open() {
  await neo4j.clear();
  return { store: again(), again };
}

test("processes that make their first writes together all succeed", async () => {
  for (const part of ["CONSTRAINT assay_key", "CONSTRAINT assay_space", "INDEX assay_group"])
    await neo4j.run(`DROP ${part} IF EXISTS`);
  await Promise.all(
    ["a", "b", "c", "d"].map((id) =>
      again()
        .space("ann")
        .write({ entities: [person(id)] }),
    ),
  );
  expect(await again().space("ann").count("Person")).toBe(4);
});

relationshipsConformance(open);

test("a graph that another program made is the team as it stands, and a write keeps its types", async () => {
  const team = (await open()).store.space(TEAM);
  await neo4j.run(`CREATE (a:Staff:Person {name: 'Zoë Ray', hired: date('2020-02-03'), grade: 7}),
    (b:Person {name: 'Bo'}), (b)-[:REPORTS_TO]->(a), (b)-[:REPORTS_TO]->(a)`);
  const [zoe] = await team.find({ kind: "Person", words: ["zoe"] });
  expect(zoe).toEqual(person(zoe.id, "Zoë Ray", { hired: "2020-02-03", grade: 7 }));
  const [{ entity: bo }, ...others] = (await team.walk(zoe.id, DOWN)).reached;
  expect([bo.name, others, await team.links("REPORTS_TO")]).toEqual(["Bo", [], [reports(bo.id, zoe.id)]]);
  expect(
    await again()
      .space("ann")
      .find({ kind: "Person", ids: [zoe.id] }),
  ).toEqual([]);

  const version = await team.version();
  await neo4j.run("CREATE (:Person {name: 'Cy'})");
  expect(await team.version()).not.toBe(version);

  await team.write({ entities: [{ ...zoe, name: "Zoë Day" }, person("di")], links: [reports("di", bo.id)] });
  expect((await team.walk(zoe.id, DOWN)).reached.map(({ entity }) => entity.name)).toEqual(["Bo", "di"]);
  const stored = await neo4j.run("MATCH (n:Staff) RETURN n.name AS name, n.hired.year AS year");
  expect(stored).toEqual([{ name: "Zoë Day", year: 2020 }]);
});

describe("cypher", () => {
  let store;
  const run = (text, options) => store.cypher(text, { signal: new AbortController().signal, maxRows: 10, ...options });
  const ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b";

  beforeAll(async () => {
    await neo4j.clear();
    store = storeWith({});
    const links = [reports("b", "a"), reports("c", "b")];
    await store.space(TEAM).write({ entities: [person("a", "Ann"), person("b", "Bo"), person("c", "Cy")], links });
    await store.space("ann").write({ entities: ["a", "b", "c"].map((id) => person(id, "private")), links });
  });
  afterAll(() => store.close());

  test.each([
    ["MATCH (p:Person) RETURN count(p);", [[3]]],
    ["MATCH ()-[r:REPORTS_TO]->() RETURN count(r)", [[2]]],
    ["MATCH (p)-[:REPORTS_TO]->(m) RETURN p.name, m.name ORDER BY p.name LIMIT 1", [["Bo", "Ann"]]],
    ["MATCH (:Person {name: 'Ann'})<-[:REPORTS_TO*]-(p) RETURN p.name ORDER BY p.name", [["Bo"], ["Cy"]]],
    ["MATCH (p:Person) WHERE NOT EXISTS { (p)-[:REPORTS_TO]->(:Person) } RETURN p", [[{ name: "Ann" }]]],
    ["MATCH (m:Person) OPTIONAL MATCH (p:Person)-[:REPORTS_TO]->(m) WITH m, count(p) AS n RETURN min(n)", [[0]]],
    ["MATCH (m:Person {name: 'Bo'}) RETURN [(p)-[:REPORTS_TO]->(m) | p.name] AS names", [[["Cy"]]]],
    ["MATCH (m:Person) CALL (m) { MATCH (m)<-[:REPORTS_TO]-(p) RETURN count(p) AS n } RETURN sum(n)", [[2]]],
    ["MATCH w = shortestPath((:Person {name: 'Cy'})-[:REPORTS_TO*]-(:Person {name: 'Ann'})) RETURN length(w)", [[2]]],
    ["WITH [1, 2] AS list RETURN list[1..size(list)]", [[[2]]]],
    ["// CREATE\nMATCH (p:Person) WHERE p.name = 'USE a.b() LOAD CSV' RETURN p.use", []],
  ])("runs %s", async (text, rows) => expect((await run(text)).rows).toEqual(rows));

  test("gives plain JSON at any depth, where a nested count is one number", async () => {
    const text = `MATCH way = (:Person {name: 'Bo'})-[:REPORTS_TO]->(:Person) WITH way, count(*) AS n
      RETURN {counts: [{n: n}], map: {low: 1, high: 0}} AS nested, way, [9007199254740993, 4294967296, 0.0 / 0.0] AS big,
        [date.truncate('month', date('2024-02-09')), datetime('2024-01-02T03:04:05Z')] AS times, point({x: 1, y: 2}) AS place`;
    expect(await run(text)).toStrictEqual({
      columns: ["nested", "way", "big", "times", "place"],
      rows: [
        [
          { counts: [{ n: 1 }], map: { low: 1, high: 0 } },
          [{ name: "Bo" }, { type: "REPORTS_TO" }, { name: "Ann" }],
          ["9007199254740993", 4294967296, "NaN"],
          ["2024-02-01", "2024-01-02T03:04:05Z"],
          { srid: 7203, x: 1, y: 2 },
        ],
      ],
      complete: true,
    });
  });

  test.each([
    ["MATCH (p:Person) DETACH DELETE p", /change the database/],
    ["MATCH (p:Person) CALL (p) { SET p.name = 'x' } RETURN 1", /change the database/],
    ["CREATE (:Person)", /Start it with MATCH/],
    ["SHOW TRANSACTIONS", /Start it with MATCH/],
    ["RETURN 1; MATCH (p:Person) DELETE p", /one statement/],
    ["WITH 1 AS x LOAD CSV FROM 'file:///absent.csv' AS row RETURN row", /load files/],
    ["CALL db.labels", /procedures/],
    ["RETURN `apoc` . /* */ version ()", /apoc.version is a procedure or a function/],
    ["RETURN apoc\\u002eversion()", /escape/],
    ["CALL { USE neo4j MATCH (p:Person) RETURN p } RETURN p", /USE/],
    ["MATCH (n) RETURN n", /Label every start node :Person/],
    ["MATCH (n) RETURN count(n)", /Label every/],
    ["MATCH (`n:Person`:AssayEntity) RETURN 1", /Label every/],
    ["MATCH (n:Person|Assay_Person) RETURN n", /Label every/],
    ["MATCH (n:AssayEntity {_assay_key: 'x'}) RETURN n", /Label every/],
    ["MATCH (n) WHERE id(n) = 1 RETURN n", /Label every/],
    ["MATCH ()-[:ASSAY_REPORTS_TO]->(n) RETURN n", /Label every/],
    ["MATCH (p:Person) RETURN p UNION MATCH (p) RETURN p", /Label every/],
    ["RETURN [k IN [1] | COLLECT { MATCH (n) RETURN n.name }] AS x", /subquery/],
    ["RETURN [k IN [1] | [(n)-->(m) | n.name]] AS x", /subquery/],
    ["UNWIND CASE WHEN rand() < 2 THEN COUNT { (n) } END AS x RETURN x", /subquery/],
    ["MATCH (p:Person) WHERE any(k IN [1, 2] WHERE EXISTS { (n {name: k}) }) RETURN p", /subquery/],
    ["MATCH (p:Person) RETURN collect([k IN [1] | COUNT { (n) }]) AS x", /subquery/],
    ["MATCH (p:Person) RETURN p ORDER BY [k IN [1] | COUNT { (n {name: p.name}) }]", /subquery/],
    ["MATCH (p:Person) RETURN DISTINCT [k IN [1] | COUNT { (n) }] AS x", /subquery/],
    [
      "MATCH w = (:Person)-[:REPORTS_TO*]->() WHERE all(p IN nodes(w) WHERE EXISTS { (n {a: p.a}) }) RETURN w",
      /subquery/,
    ],
    [
      "MATCH (a:Person), (b:Person) MATCH w = shortestPath((a)-[*0..]->(b)) WHERE all(p IN nodes(w) WHERE EXISTS { (n {a: p.a}) }) RETURN w",
      /subquery/,
    ],
    ["MATCH (p:Person RETURN p", /Invalid input/],
  ])("refuses %s", async (text, message) => {
    await expect(run(text)).rejects.toMatchObject({ code: "bad_query", message: expect.stringMatching(message) });
  });

  test("uses an index that the user made", async () => {
    await neo4j.run("CREATE INDEX test_names FOR (p:Person) ON (p.name)");
    onTestFinished(() => neo4j.run("DROP INDEX test_names"));
    await neo4j.run("CALL db.awaitIndexes()");
    const text = "MATCH (p:Person {name: $name}) USING INDEX p:Person(name) RETURN p.name LIMIT $most";
    expect((await run(text, { params: { name: "Bo", most: 1 } })).rows).toEqual([["Bo"]]);
  });

  test("stops at the row cap, and says so", async () => {
    expect(await run(`${ENDLESS} RETURN b`, { maxRows: 2 })).toEqual({
      columns: ["b"],
      rows: [[1], [2]],
      complete: false,
    });
    expect((await run("MATCH (p:Person) RETURN p", { maxRows: 3 })).complete).toBe(true);
  });

  test("a query that is out of time, or cancelled, ends on the server too", async () => {
    const text = `${ENDLESS} RETURN sum(a % b)`;
    const running = async () =>
      (await neo4j.run("SHOW TRANSACTIONS WHERE currentQuery STARTS WITH 'UNWIND range'")).length;
    const options = { signal: new AbortController().signal, maxRows: 1 };
    await expect(again({ timeoutMs: 500 }).cypher(text, options)).rejects.toMatchObject({ code: "timeout" });
    await vi.waitUntil(async () => (await running()) === 0, { timeout: 30_000 });
    const stop = new AbortController();
    const cancelled = run(text, { signal: stop.signal }).catch((error) => error);
    await vi.waitUntil(running, { timeout: 30_000 });
    stop.abort();
    expect(await cancelled).toMatchObject({ code: "cancelled" });
    await vi.waitUntil(async () => (await running()) === 0, { timeout: 30_000 });
  });
});

describe("faults", () => {
  const faultWith = (settings) =>
    again(settings)
      .space(TEAM)
      .count("Person")
      .catch((error) => error);

  async function standIn(onConnection) {
    const server = createServer(onConnection).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    return `127.0.0.1:${server.address().port}`;
  }

  test("a wrong password or database names the setting, and no secret", async () => {
    const { code, message } = await faultWith({ neo4jPassword: "hunter2" });
    expect([code, message]).toEqual(["bad_setting", expect.stringContaining("AGENT_NEO4J_PASSWORD")]);
    expect(message).not.toContain("hunter2");
    expect((await faultWith({ neo4jDatabase: "absent" })).message).toContain("AGENT_NEO4J_DATABASE");
  });

  test.each(["bolt", "neo4j"])("a %s server that hangs up is unavailable, after one attempt", async (scheme) => {
    let attempts = 0;
    const host = await standIn((socket) => {
      attempts++;
      socket.destroy();
    });
    const { code, message } = await faultWith({ neo4jUrl: `${scheme}://ann:hunter2@${host}` });
    expect([code, attempts]).toEqual(["unavailable", 1]);
    expect(message).toContain(`Neo4j at ${host} cannot be reached`);
  });

  test("a server that says nothing times out", async () => {
    const host = await standIn((socket) => socket.resume());
    expect(await faultWith({ neo4jUrl: `bolt://${host}`, timeoutMs: 200 })).toMatchObject({ code: "timeout" });
  });
});
