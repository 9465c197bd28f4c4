import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { connect } from "../../../../services/sources/influx/client.js";
import { Settings } from "../../../../state/settings.js";
import { run } from "../../../src/cli/run.js";
import { openAssay, resultOf, scratchFolder } from "../../../support/assay.js";

const result = (more) => ({ results: [{ statement_id: 0, ...more }] });
const series = (values, more) => result({ series: [{ name: "store", columns: [], values, ...more }] });
const FILE_LIMIT = "Query would scan 500 Parquet files, exceeding the file limit.";

const REPLIES = [
  [/^SHOW FIELD KEYS/, series([["temperature", "float"]])],
  [/^SHOW TAG KEYS/, series([["bay"]])],
  [/^SHOW TAG VALUES/, series([["bay", "North"]])],
  [/^SHOW DATABASES/, series([["_internal"], ["depot"]])],
  [/^SELECT max/, series([[0, 21.5]])],
  [/^/, result()],
];

/** `reply(statement)` may give `[status, body, headers]`, or "hang", in place of the usual reply. */
async function serve(reply = () => undefined) {
  const requests = [];
  const server = createServer(({ url, headers }, response) => {
    const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
    const statement = searchParams.get("q");
    requests.push({
      url,
      pathname,
      statement,
      authorization: headers.authorization,
      ...Object.fromEntries(searchParams),
    });
    const given = reply(statement) ?? [200, REPLIES.find(([pattern]) => pattern.test(statement))[1]];
    if (given === "hang") return;
    const [status, body, sent] = given;
    response.writeHead(status, sent).end(typeof body === "string" ? body : JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, settings: { influxUrl: `http://127.0.0.1:${server.address().port}`, influxDatabase: "depot" } };
}

const clientOf = (settings) => connect(Settings.parse({ timeZone: "UTC", ...settings }));
const QUESTION = "Maximum temperature where bay is North";

describe("a request", () => {
  it.each([
    [{}, undefined],
    [{ influxToken: "sesame==" }, "Token sesame=="],
    [{ influxUsername: "ann", influxPassword: "sésame:1" }, "Basic YW5uOnPDqXNhbWU6MQ=="],
  ])("signs in with %o in a header alone", async (credentials, authorization) => {
    const { requests, settings } = await serve();
    await clientOf({ ...settings, ...credentials })("SHOW TAG KEYS");
    expect(requests).toMatchObject([{ authorization, url: "/query?db=depot&q=SHOW+TAG+KEYS&epoch=ms" }]);
  });

  it.each([
    ["/", "/query"],
    ["/api/v2", "/query"],
    ["/influx/query", "/influx/query"],
  ])("goes from an address that ends in %s to %s", async (end, pathname) => {
    const { requests, settings } = await serve();
    await clientOf({ influxUrl: settings.influxUrl + end, influxDatabase: "depot/weekly" })("SHOW TAG KEYS");
    expect(requests).toMatchObject([{ pathname, db: "depot", rp: "weekly" }]);
  });

  it("is not made while offline, unless to loopback", async () => {
    expect(() => clientOf({ influxUrl: "http://influx.invalid", offline: true })).toThrow("Assay is offline");
    const { settings } = await serve();
    expect((await clientOf({ ...settings, offline: true })("SHOW TAG KEYS")).series).toHaveLength(1);
  });

  it.each([
    [[401, { code: "unauthorized", message: "no token like sesame" }], "bad_key", /\[hidden\].*AGENT_INFLUX_TOKEN/],
    [[403, ""], "bad_key", /HTTP 403/],
    [[200, result({ error: "insufficient permissions" })], "bad_key", /refused access/],
    [[429, ""], "unavailable", /limiting requests/],
    [[502, "<html>Bad gateway</html>"], "unavailable", /failed \(HTTP 502\)/],
    [[302, "", { location: "/elsewhere" }], "unavailable", /HTTP 302.*AGENT_INFLUX_URL/],
    [[200, "<html>Sign in</html>"], "unavailable", /web page in place of data/],
    [[200, '{"results":[{"ser'], "unavailable", /broken/],
    [[200, { results: [] }], "unavailable", /broken/],
    [[200, result({ error: "shard is closed" })], "unavailable", /shard is closed/],
    [[400, { error: "error parsing query" }], "unavailable", /error parsing query/],
    [[500, FILE_LIMIT], "unavailable", /shorter period.*query-file-limit/],
    ["hang", "timeout", /AGENT_TIMEOUT_MS/],
  ])("names the fault in %j", async (reply, code, message) => {
    const { settings, requests } = await serve(() => reply);
    const ask = clientOf({ ...settings, influxToken: "sesame", timeoutMs: reply === "hang" ? 50 : 30_000 });
    await expect(ask("SHOW TAG KEYS")).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect(requests.length).toBeLessThan(2);
  });
});

describe("an answer", () => {
  const failing = (reply, times = Infinity) => {
    let count = 0;
    return serve((statement) => (statement.startsWith("SELECT max") && ++count <= times ? reply : undefined));
  };
  const ask = async ({ settings }, more) => (await openAssay({ ...settings, ...more })).ask(QUESTION);

  it("comes after a passing fault, in a query or in the schema", async () => {
    expect(resultOf(await ask(await failing([503, ""], 2))).rows).toEqual([[21.5]]);
    let count = 0;
    expect(resultOf(await ask(await serve(() => (count++ < 2 ? [429, ""] : undefined)))).rows).toEqual([[21.5]]);
  });

  it.each([
    ["no series", result()],
    ["a null", series([[0, null]])],
  ])("holds no zero for %s", async (_, body) => {
    expect(resultOf(await ask(await failing([200, body]))).rows).toEqual([[null]]);
  });

  it("says that a partial reply is incomplete", async () => {
    const answer = await ask(await failing([200, series([[0, 21.5]], { partial: true })]));
    expect(answer.warnings.join()).toMatch(/cut|incomplete|only/i);
    expect(answer.status).toBe("partial");
  });

  it("comes from a server that will not read all of its history at once", async () => {
    const server = await serve((statement) =>
      /\/\.\*\/ (WHERE|LIMIT|ORDER)/.test(statement) ? [500, FILE_LIMIT] : undefined,
    );
    expect(resultOf(await ask(server)).rows).toEqual([[21.5]]);
  });

  it("names a bad token after one request, and never falls back to the sample", async () => {
    const server = await serve(() => [401, { message: "unauthorized access" }]);
    const answer = await ask(server, { data: [], influxToken: "sesame" });
    expect(answer).toMatchObject({
      status: "failed",
      data: [],
      message: expect.stringContaining("AGENT_INFLUX_TOKEN"),
    });
    expect(JSON.stringify(answer)).not.toContain("sesame");
    expect(server.requests).toHaveLength(1);
  });

  it("does not take an empty database for having no data of one's own", async () => {
    const server = await serve((statement) => (statement === "SHOW FIELD KEYS" ? [200, result()] : undefined));
    expect((await ask(server, { data: [] })).message).toMatch(/no measurements in "depot".*It has "depot"\./);
  });

  it.each([
    ["refuses access", () => [401, ""], {}],
    ["fails", () => [500, ""], {}],
    ["has no database set", undefined, { influxDatabase: undefined }],
    ["cannot be reached", undefined, { influxUrl: "http://127.0.0.1:1" }],
  ])("from files says what was left out when the server %s", async (_, reply, more) => {
    const assay = await openAssay({ ...(await serve(reply)).settings, ...more });
    const answer = await assay.ask("Total weight");
    expect(resultOf(answer).rows).toEqual([[500]]);
    expect(answer.warnings.join()).toContain("InfluxDB was left out");
  });
});

it.each([
  [undefined, 0, /ok +store +3 columns, from InfluxDB \(depot\)/],
  [[401, ""], 1, /FAIL +InfluxDB .*AGENT_INFLUX_TOKEN/],
])("assay doctor reports a server that replies %j", async (reply, code, line) => {
  const { settings } = await serve(() => reply);
  vi.stubEnv("AGENT_INFLUX_URL", settings.influxUrl);
  vi.stubEnv("AGENT_INFLUX_DATABASE", settings.influxDatabase);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await run(["doctor", "--home", scratchFolder()])).toMatchObject({ code, out: expect.stringMatching(line) });
});
