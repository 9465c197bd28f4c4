import fc from "fast-check";
import { expect, test } from "vitest";
import { routeAt } from "../../../services/http/address.js";
import { searchArxiv } from "../../../services/literature/arxiv.js";
import { searchCrossref } from "../../../services/literature/crossref.js";
import { searchScopus } from "../../../services/literature/elsevier.js";
import { dateOf, doiOf } from "../../../services/literature/paper.js";

const root = "http://127.0.0.1:1";
const settings = { crossrefUrl: root, elsevierUrl: root, arxivUrl: root, elsevierKey: "k" };
const sent = async (search, topic) =>
  (await search({ topic }, { settings, web: { fetch: async ({ url }) => url } })).searchParams;

test("no topic becomes syntax in any service's query", async () => {
  const syntax = fc.constantFrom(...`) ( " AND OR ANDNOT not W/3 au:x & &rows=1 # * ? { } \\ ,type:book`.split(" "));
  const topics = fc.array(fc.oneof(syntax, fc.string({ unit: "grapheme" }))).map((parts) => `moss ${parts.join(" ")}`);
  const word = String.raw`(?!(?:and|or|not|andnot)(?:[ "]|$))[\p{L}\p{M}\p{N}]+`;
  const property = fc.asyncProperty(topics, async (topic) => {
    const [crossref, scopus, arxiv] = await Promise.all(
      [searchCrossref, searchScopus, searchArxiv].map((search) => sent(search, topic)),
    );
    expect([...crossref.keys()]).toEqual(["query", "rows", "sort", "select"]);
    expect(scopus.get("query")).toMatch(new RegExp(`^TITLE-ABS-KEY\\("moss"(?: AND "${word}")*\\)$`, "u"));
    expect(arxiv.get("search_query")).toMatch(new RegExp(`^all:moss(?: AND all:${word})*$`, "u"));
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test.each([
  ["", "/api/query"],
  ["/api/", "/api/query"],
  ["/api/query", "/api/query"],
  ["/mirror", "/mirror/api/query"],
])("a root that ends in %j leads to %s", (path, route) =>
  expect(routeAt(root + path, "/api/query").pathname).toBe(route),
);

test.each([
  [[2024, 3, 5], "2024-03-05"],
  [[2024, 3], "2024-03"],
  [["2024"], "2024"],
  [[2023, 2, 30], "2023-02"],
  [[2024, 21], "2024"],
  [[2024, null], "2024"],
  [[null], undefined],
  [[20240], undefined],
  [[], undefined],
])("the date %j is %s", (parts, date) => expect(dateOf(parts)).toBe(date));

test("a DOI is compared in lower case, and cannot climb out of its route", () => {
  expect(doiOf("https://doi.org/10.5555/AB(1)c")).toBe("10.5555/ab(1)c");
  expect(doiOf("10.5555/../../search")).toBeUndefined();
});
