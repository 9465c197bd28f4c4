import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { WebClient } from "../../services/http/web.js";
import { searchArxiv } from "../../services/literature/arxiv.js";
import { crossrefRecord, searchCrossref } from "../../services/literature/crossref.js";
import { elsevierArticle, scopusAbstract, searchScopus } from "../../services/literature/elsevier.js";
import { Resilience } from "../../services/resilience.js";
import { startLiteratureServer } from "../support/literature-server.js";

const REPLIES = new URL("../../../shared/reference/replies/", import.meta.url);
const LIMITS = {
  timeoutMs: 30_000,
  maxAttempts: 1,
  backoffMs: 1,
  breakerFailures: 3,
  breakerResetMs: 1,
  cacheSeconds: 0,
};
const ANY = { topic: "anything" };

const gives = (expected) => (result) => expect(result).resolves.toEqual(expected);
const fails = (code, message) => (result) =>
  expect(result).rejects.toMatchObject({ code, message: expect.stringMatching(message) });

/** Every paper must match its record, which is read here without the client. */
const listsEach = (check) => async (result, text) => {
  const papers = await result;
  const items = JSON.parse(text).message.items.filter(
    ({ title, type }) => title?.[0] && !["component", "dataset", "peer-review"].includes(type),
  );
  expect(papers.map(({ doi }) => doi)).toEqual(items.map(({ DOI }) => DOI.toLowerCase()));
  expect(papers.map(({ date }) => date && Number.parseInt(date, 10))).toEqual(
    items.map(({ published, issued }) => (published ?? issued)["date-parts"][0][0] ?? undefined),
  );
  expect(papers.map(({ title, abstract }) => `${title} ${abstract}`).join(" ")).not.toMatch(/<\/?[a-z]|&\w+;/);
  check(papers);
};

const crossref = (access) => searchCrossref(ANY, access);
const scopus = (access) => searchScopus(ANY, access);
const arxiv = (access) => searchArxiv(ANY, access);
const article = (access) => elsevierArticle("10.5555/any", access);

/** For each sample: the call that meets it, and what must come of it. Its status is in its name. */
const SAMPLES = {
  "crossref/search-2-rows.json": [
    crossref,
    listsEach((papers) => expect(papers.map(({ authors }) => authors.length)).toEqual([0, 1])),
  ],
  "crossref/search-jats-abstracts.json": [
    crossref,
    listsEach((papers) => expect(papers.filter(({ abstract }) => abstract)).toHaveLength(15)),
  ],
  "crossref/search-select.json": [
    crossref,
    listsEach((papers) =>
      expect(papers[1]).toMatchObject({ title: "Fire Ecology", authors: ["Parminter"], date: "2012-05-23" }),
    ),
  ],
  "crossref/search-cursor-page1.json": [
    crossref,
    listsEach((papers) => expect(papers.map(({ date }) => date)).toContain(undefined)),
  ],
  "crossref/search-cursor-page2.json": [crossref, listsEach((papers) => expect(papers.length).toBeGreaterThan(10))],
  "crossref/list-empty.json": [crossref, gives([])],
  "crossref/work-with-correction.json": [
    (access) => crossrefRecord("10.1371/journal.pone.0033693", access),
    gives(expect.objectContaining({ date: "2012-03-21", venue: "PLoS ONE", retracted: false })),
  ],
  "crossref/error-400-rows.json": [
    crossref,
    fails("unavailable", /Crossref refused the request \(HTTP 400: Integer specified/),
  ],
  "crossref/error-404-cursor.json": [crossref, fails("unavailable", /HTTP 404: Cursor specified but it is invalid/)],

  "elsevier/scopus-search.json": [
    scopus,
    async (result) => {
      expect(await result).toHaveLength(10);
      expect((await result)[0]).toMatchObject({
        doi: "10.1007/978-981-15-5784-2_9",
        authors: ["Tsuji"],
        date: "2021-01-01",
      });
    },
  ],
  "elsevier/scopus-search-empty.json": [scopus, gives([])],
  "elsevier/scopus-search-empty.xml": [scopus, gives([])],
  "elsevier/error-401-bad-key.xml": [
    scopus,
    fails("bad_key", /Elsevier refused access \(HTTP 401: APIKey \[hidden\] with IP/),
  ],
  "elsevier/error-401-view-not-allowed.json": [scopus, fails("bad_key", /not authorized to access the requested view/)],
  "elsevier/abstract-without-abstract.json": [(access) => scopusAbstract("10.5555/any", access), gives(null)],
  "elsevier/article-not-entitled.json": [article, gives({ abstract: expect.stringMatching(/^Neoteny.*puzzle\.$/) })],
  "elsevier/article-fulltext-excerpt.xml": [
    article,
    gives({
      equations: [
        {
          label: "(1)",
          heading: "Calculation",
          lead: expect.stringMatching(/^The atoms in our model .* as follows:$/),
          formula: "U = ∑_i ∑_(j > i) U_2 (r_ij) + λ ∑_i ∑_(j ≠ i) ∑_(k > j) U_3 (r_ij, r_ik, θ_ijk)",
          definitions: "",
        },
      ],
    }),
  ],

  "arxiv/search-10.xml": [
    arxiv,
    async (result, text) => {
      const ids = [...text.matchAll(/<id>http:\/\/arxiv.org\/abs\/(.+?)</g)].map(([, id]) => id);
      expect(ids).toHaveLength(10);
      expect(await result).toMatchObject(
        ids.map((arxivId) => ({ arxivId, retracted: false, date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/) })),
      );
    },
  ],
  "arxiv/by-id.xml": [
    arxiv,
    gives([
      expect.objectContaining({
        url: expect.stringContaining("arxiv.org/abs/1707.08567v"),
        date: expect.stringMatching(/^2017-07/),
      }),
    ]),
  ],
  "arxiv/old-style-id.xml": [
    arxiv,
    gives([
      expect.objectContaining({
        id: "arXiv:astro-ph/0601001",
        authors: ["Gould", "Dorsher", "Gaudi", "Udalski"],
        date: "2006-01-02",
        abstract: expect.stringContaining("V_max<17.5"),
      }),
    ]),
  ],
  "arxiv/empty.xml": [arxiv, gives([])],
  "arxiv/error-400.xml": [arxiv, fails("unavailable", /arXiv refused the request \(HTTP 400: incorrect id format/)],
};

test("every sample has a case", () => {
  const files = ["arxiv", "crossref", "elsevier"].flatMap((folder) =>
    readdirSync(new URL(folder, REPLIES)).map((name) => `${folder}/${name}`),
  );
  expect(Object.keys(SAMPLES).sort()).toEqual(files.sort());
});

test.each(Object.entries(SAMPLES))("%s", async (file, [call, check]) => {
  const body = readFileSync(new URL(file, REPLIES), "utf8");
  const status = Number(/error-(\d+)/.exec(file)?.[1] ?? 200);
  const server = await startLiteratureServer({ faults: { [file.split("/")[0]]: { status, body } } });
  const settings = { ...LIMITS, ...server.settings, elsevierKey: "BAD_KEY_ERROR" };
  const web = new WebClient(settings, new Resilience(settings), undefined).as({ user: "ada" });
  await check(call({ web, settings }), body);
});
