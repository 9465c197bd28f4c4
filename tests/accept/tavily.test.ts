import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { openAssay } from "../support/assay.js";
import { TAVILY_KEY } from "../support/tavily-server.js";

const FOLDER = new URL("../../../shared/reference/replies/tavily/", import.meta.url);

it.each(readdirSync(FOLDER))("cites every page of %s", async (file) => {
  const text = readFileSync(new URL(file, FOLDER), "utf8");
  const recorded = createServer((_, response) => response.end(text));
  await new Promise((resolve) => recorded.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    recorded.closeAllConnections();
    recorded.close();
  });
  const assay = await openAssay({ tavilyUrl: `http://127.0.0.1:${recorded.address().port}`, tavilyKey: TAVILY_KEY });
  const { query, results } = JSON.parse(text);
  const answer = await assay.ask(`Search the web for ${query}`);
  expect(answer).toMatchObject({ status: "answered", tools_used: ["web_search"], quality: { verdict: "pass" } });
  expect(answer.citations.map(({ url }) => url)).toEqual(results.map(({ url }) => url));
  for (const { url } of results.slice(0, 3)) expect(answer.message).toContain(url);
  expect(answer.message).toContain("undated");
  expect(answer.message).not.toMatch(/\*\*|## /);
});
