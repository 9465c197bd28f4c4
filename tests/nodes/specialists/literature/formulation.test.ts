import { expect, test } from "vitest";
import { openAssay, openWithModel, plan, promptOf } from "../../../support/assay.js";
import { ELSEVIER_KEY, PAPERS, startLiteratureServer } from "../../../support/literature-server.js";

const { metabolic, preprint, retracted, survey } = PAPERS;
const QUESTION = "What is the latest model of occupant heat generation, and its equations?";
const QUOTE =
  "The heat generation of the occupants is given by: Q_occ = N M A_D (1 − W/M) where N is the number of occupants, M the metabolic rate of 58.2 W/m^2, W the work done and A_D the body area.";

async function ask({ papers, faults, ...options } = {}) {
  const { settings, requests } = await startLiteratureServer({ papers, faults });
  const assay = await openAssay({ ...settings, elsevierKey: ELSEVIER_KEY, maxAttempts: 1, ...options });
  return { ...(await assay.ask(QUESTION)), requests };
}

test("quotes the equation on the topic from the newest paper that is not retracted", async () => {
  const { status, message, citations, figures } = await ask();
  expect(status).toBe("answered");
  expect(message).toContain("by publication date, is Quillfeather and Marrowby (2024)");
  expect(message).toContain(`as equation (2): "${QUOTE}"`);
  expect(message).not.toContain("e = y − x");
  expect(message).toContain("Passed over as retracted: Fibberton (2024).");
  const title = `Quillfeather and Marrowby (2024), ${metabolic.title}`;
  expect(citations).toEqual([{ id: metabolic.doi, title, url: `https://doi.org/${metabolic.doi}`, quote: QUOTE }]);
  expect(figures.find(({ text }) => text === "58.2")).toMatchObject({ supported: true, source: { kind: "passage" } });
});

test("when the newest has only an abstract it says so, and quotes the newest that has an equation", async () => {
  const { status, message, citations } = await ask({ elsevierKey: undefined });
  expect(status).toBe("answered");
  expect(message).toContain(
    "Only the abstract of Quillfeather and Marrowby (2024) could be read, and it holds no equation.",
  );
  expect(message).toContain("The occupant heat generation is Q_{p}=n\\,q_{s} where n is the head count");
  expect(citations.map(({ id }) => id)).toEqual([metabolic.doi, `arXiv:${preprint.arxiv}`]);
});

test.each([
  [
    "a 200 without a body",
    survey,
    /says: "We review 41 .*Only the abstract of Notreal \(2021\) could be read, and it holds no/s,
  ],
  [
    "a text without equations",
    { ...survey, xml: "<ce:para>Words.</ce:para>" },
    /text of Notreal \(2021\) was read, and holds no equation/,
  ],
  ["no text at all", { ...survey, abstract: undefined }, /Neither the text nor the abstract of Notreal/],
  [
    "an equation in the abstract",
    { ...survey, abstract: "Old. We find Q = n q." },
    /Its abstract gives: "We find Q = n q\.".*Only the abstract/s,
  ],
  [
    "an equation on something else",
    { ...survey, xml: "<ce:para>Cost is<ce:formula>c = p n</ce:formula></ce:para>" },
    /c = p n.*so its first is quoted/s,
  ],
  ["a retracted paper alone", retracted, /no usable paper.*Passed over as retracted/s],
])("says what it could read, given %s", async (_, paper, said) => {
  expect(await ask({ papers: [paper] })).toMatchObject({ status: "answered", message: expect.stringMatching(said) });
});

test("a future, absurd or missing date does not make a paper the newest", async () => {
  const dated = (date, at) => ({ ...survey, in: ["crossref"], doi: `10.5555/odd-${at}`, date });
  const { citations } = await ask({ papers: [...["2026-03-01", "2205", "202", undefined].map(dated), metabolic] });
  expect(citations.map(({ id }) => id)).toEqual([metabolic.doi]);
});

test("asks Crossref whether a paper from another service is retracted", async () => {
  const { citations, message } = await ask({ papers: [{ ...retracted, in: ["elsevier"] }, metabolic] });
  expect(citations.map(({ id }) => id)).toEqual([metabolic.doi]);
  expect(message).toContain("Passed over as retracted");
});

test("opens only a few papers", async () => {
  const papers = Array.from({ length: 20 }, (_, at) => ({ ...survey, doi: `10.5555/many-${at}` }));
  const { requests } = await ask({ papers });
  expect(requests.filter(({ path }) => path.includes("/article/"))).toHaveLength(5);
});

test.each([
  [503, "partial", /The text of Quillfeather and Marrowby \(2024\) is missing: Elsevier failed/],
  ["html", "partial", /is missing: Elsevier sent a web page/],
  [403, "answered", /Only the abstract of Quillfeather/],
])("a text that ends in %s leaves the answer %s", async (fault, status, said) => {
  const elsevier = ({ path }) => (path.includes("/article/") ? fault : undefined);
  expect(await ask({ papers: [metabolic], faults: { elsevier } })).toMatchObject({
    status,
    message: expect.stringMatching(said),
  });
});

test("a short answer keeps the whole equation with its source", async () => {
  const { message } = await ask({ maxLength: 100 });
  expect(message).toMatch(/fiction\.metabolic.*Q_occ = N M A_D \(1 − W\/M\)/);
});

test("a model may repeat the passage's figure, and may not invent one", async () => {
  const { settings } = await startLiteratureServer();
  const prose = (rate) => `The model takes a metabolic rate of ${rate} W/m^2 [${metabolic.doi}].`;
  const verdict = { score: 9, faults: [] };
  const replies = [
    plan([["paper_formulation", { topic: "occupant heat generation" }]]),
    prose(70),
    prose(58.2),
    verdict,
  ];
  const { assay, requests } = await openWithModel(replies, { ...settings, elsevierKey: ELSEVIER_KEY });
  const answer = await assay.ask("Which metabolic rate does the newest paper on occupant heat use?");
  expect(promptOf(requests[1])).toContain(QUOTE);
  expect(answer.message).toContain(prose(58.2));
  expect(answer.quality.retries).toBe(1);
});
