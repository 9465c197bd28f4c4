import { expect, test } from "vitest";
import { openAssay, resultOf } from "../../../support/assay.js";
import { ELSEVIER_KEY, PAPERS, startLiteratureServer } from "../../../support/literature-server.js";

const HEAT = "Find papers on occupant heat generation";

async function open({ papers, faults, ...options } = {}) {
  const server = await startLiteratureServer({ papers, faults });
  const assay = await openAssay({ ...server.settings, elsevierKey: ELSEVIER_KEY, maxAttempts: 1, ...options });
  return { ...server, assay, of: (name) => server.requests.filter(({ service }) => service === name) };
}

function column(answer, name) {
  const { columns, rows } = resultOf(answer);
  return rows.map((row) => row[columns.findIndex((each) => each.name === name)]);
}

const paper = (name, title, more) => ({
  in: ["crossref"],
  doi: `10.5555/${name}`,
  title,
  authors: [`Al ${name}`],
  date: "2020-01-01",
  ...more,
});

test("lists each relevant paper once, marks a retraction but not a correction, and thanks arXiv", async () => {
  const { assay } = await open();
  const answer = await assay.ask(HEAT);
  expect(answer).toMatchObject({ status: "answered", quality: { score: 10 } });
  expect(column(answer, "title")).toEqual(
    ["metabolic", "preprint", "survey", "retracted"].map((name) => PAPERS[name].title),
  );
  expect(column(answer, "status")).toEqual(["published", "preprint", "published", "retracted"]);
  expect(answer.message).toContain('Tuesdays", RETRACTED (https://doi.org/10.5555/fiction.retracted)');
  expect(answer.citations.map(({ id }) => id)).toContain("arXiv:2403.99901");
  expect(answer.warnings.join(" ")).toContain("Thank you to arXiv");
});

test("asks the services at the same time, sends only the topic, and asks once for a repeat", async () => {
  const all = [];
  let release = () => {};
  const arrived = new Promise((resolve) => {
    release = resolve;
  });
  const wait = (request) => (all.push(request) === 3 && release()) || arrived;
  const { assay, requests, of } = await open({
    faults: { crossref: wait, elsevier: wait, arxiv: wait },
    contactEmail: "lab@example.org",
  });
  expect((await assay.ask("Could you please find me some papers on moss growth?")).status).toBe("answered");
  expect(of("crossref")[0].query).toMatchObject({ query: "moss growth", mailto: "lab@example.org", sort: "relevance" });
  expect(of("crossref")[0].query.select).toContain("updated-by");
  expect(JSON.stringify([of("crossref"), of("arxiv")])).not.toContain(ELSEVIER_KEY);
  await assay.ask("Search the literature for moss growth");
  expect(requests).toHaveLength(3);
});

test("leaves Elsevier alone without a key", async () => {
  const { assay, of } = await open({ elsevierKey: undefined });
  expect((await assay.ask(HEAT)).status).toBe("answered");
  expect(of("elsevier")).toEqual([]);
});

test("ranks by relevance before recency, and drops weak matches", async () => {
  const papers = [
    paper("weak", "Heat generation in batteries", { date: "2025-06-01" }),
    paper("scattered", "A history of tea", {
      abstract: "Heat spoils the leaf that the last generation of growers sold to each occupant.",
    }),
    paper("inside", "Comfort at work", { date: "2024-01-01", abstract: "We measure occupant heat generation." }),
    paper("alike", "Heat gains from people", { date: "2001-01-01" }),
  ];
  const { assay } = await open({ papers });
  expect(column(await assay.ask(HEAT), "authors")).toEqual(["alike", "inside"]);
  expect(column(await assay.ask("Recent papers on occupant heat generation"), "authors")).toEqual(["inside", "alike"]);
});

test("joins a preprint to its article, keeps namesakes apart, and lets a notice mark its paper", async () => {
  const title = "Moss growth under invented skies";
  const papers = [
    paper("one", title, { date: "2022-02-02", doi: "10.5555/ONE" }),
    {
      in: ["arxiv"],
      arxiv: "2101.99902",
      title: title.toUpperCase(),
      abstract: "This paper has been withdrawn.",
      date: "2021-01-01",
    },
    paper("erratum", "Corrigendum to Moss growth"),
    paper("two", "Moss growth"),
    paper("three", "Moss growth"),
    { in: ["arxiv"], arxiv: "1901.99903", doi: "10.5555/two", title: "Early notes on moss growth", date: "2019-01-01" },
    paper("notice", "Retraction: Moss growth", {
      record: { "update-to": [{ DOI: "10.5555/THREE", type: "retraction" }] },
    }),
  ];
  const answer = await (await open({ papers })).assay.ask("Papers on moss growth");
  expect(column(answer, "doi")).toEqual(["10.5555/one", "10.5555/two", "10.5555/three"]);
  expect(column(answer, "status")).toEqual(["published", "published", "retracted"]);
});

test("fetches the abstract of a Scopus paper whose title does not tell", async () => {
  const papers = [paper("quiet", "Green roofs", { in: ["elsevier"], abstract: "On moss growth." })];
  expect(column(await (await open({ papers })).assay.ask("Papers on moss growth"), "title")).toEqual(["Green roofs"]);
});

test("keeps to a period, also one that a follow-up gives", async () => {
  const { assay, of } = await open();
  expect(column(await assay.ask("Top 3 studies of moss growth", { thread: "t" }), "year")).toEqual([2023, 2015]);
  expect(column(await assay.ask("only since 2020", { thread: "t" }), "year")).toEqual([2023]);
  expect(of("crossref")[1].query.filter).toBe("from-pub-date:2020-01-01");
  const [first, second] = of("arxiv");
  expect(second.at - first.at).toBeGreaterThan(2000);
});

test("says plainly that nothing was found", async () => {
  const answer = await (await open()).assay.ask("Find papers on unicorn farming");
  expect(answer).toMatchObject({ status: "answered", citations: [] });
  expect(answer.message).toBe('I found no relevant paper on "unicorn farming" in Crossref, Elsevier and arXiv.');
});

test.each([
  ["crossref", 429, /Papers from Crossref are missing: .*HTTP 429/],
  ["crossref", "html", /Crossref sent a web page/],
  ["elsevier", "html", /Elsevier sent a web page/],
  ["elsevier", "hang", /Elsevier did not answer within/],
  ["arxiv", "html", /arXiv sent a web page/],
  ["arxiv", 503, /arXiv failed \(HTTP 503/],
  [
    "arxiv",
    { body: "<feed><entry><id>http://arxiv.org/abs/2403.1v1</id><title>Occupant heat gen" },
    /arXiv sent a reply that is broken/,
  ],
])("with %s failing by %j the answer is partial, and names it", async (service, fault, warning) => {
  const { assay } = await open({ faults: { [service]: fault }, ...(fault === "hang" && { timeoutMs: 2000 }) });
  const answer = await assay.ask(HEAT);
  expect(answer.status).toBe("partial");
  expect(answer.message).toMatch(warning);
  expect(answer.message).not.toContain("cut the result short");
  expect(column(answer, "doi")).toContain(PAPERS.metabolic.doi);
});

test("a bad key is named and never shown", async () => {
  const answer = await (await open({ elsevierKey: "wrong-key-77" })).assay.ask(HEAT);
  expect(answer.status).toBe("partial");
  expect(answer.message).toMatch(/Elsevier refused access \(HTTP 401: APIKey \[hidden\]/);
  expect(JSON.stringify(answer)).not.toContain("wrong-key-77");
});

test("throttling and an empty page are tried again, and a spent quota is not", async () => {
  const once = (fault) => {
    const left = [fault];
    return () => left.pop();
  };
  const empty = { body: "<feed><opensearch:totalResults>7</opensearch:totalResults></feed>" };
  const passing = await open({ faults: { elsevier: once(429), arxiv: once(empty) }, maxAttempts: 3 });
  const answer = await passing.assay.ask(HEAT);
  expect(answer.status).toBe("answered");
  expect(column(answer, "title")).toContain(PAPERS.preprint.title);
  const spent = await open({ faults: { elsevier: "quota" }, maxAttempts: 3 });
  expect((await spent.assay.ask(HEAT)).message).toContain("quota for this key is spent. Try again on 2026-01-01.");
  expect(spent.of("elsevier")).toHaveLength(1);
});

test("with every service down the step fails, and no paper is named", async () => {
  const answer = await (await open({ faults: { crossref: 500, elsevier: 429, arxiv: "html" } })).assay.ask(HEAT);
  expect(answer).toMatchObject({ status: "failed", citations: [], data: [] });
  expect(answer.message).toMatch(/Crossref failed.*Elsevier is limiting.*arXiv sent a web page/);
});

test("a paper's title stays text in Markdown", async () => {
  const papers = [paper("odd", "Moss growth ![x](http://127.0.0.1:1/x) &lt;img src=x&gt; in 99 pots")];
  const answer = await (await open({ papers, format: "markdown" })).assay.ask("Papers on moss growth");
  expect(answer.quality.score).toBe(10);
  expect(answer.message).toContain("!\\[x\\]");
  expect(answer.message).not.toMatch(/[^\\]<img/);
});
