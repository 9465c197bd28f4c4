import { arxivEquations } from "./arxiv.js";
import { crossrefRecord } from "./crossref.js";
import { elsevierArticle } from "./elsevier.js";
import { type Equation, equationsInProse } from "./equations.js";
import type { Library } from "./library.js";
import { combined } from "./merge.js";
import { byline, type Paper } from "./paper.js";
import { shareOf, stemsOf, topicStems } from "./topic.js";

/** How many papers' texts are asked for, in search of one with an equation. */
const PAPERS_OPENED = 5;
const MOST_EQUATIONS = 4;
/** An equation about these measures how well a model fits, and is not the model. */
const FIT_MEASURE = /\b(?:RMSE|MA[EP]E?|MSE|N?MBE|errors?|accuracy|coefficient of determination)\b/i;

export interface Reading {
  paper: Paper;
  read: "full text" | "arXiv text" | "abstract" | "nothing";
  /** Those that bear most on the topic come first. */
  equations: Equation[];
  /** False when no equation is introduced with a word of the topic, so that the paper's first stands in. */
  onTopic: boolean;
}

function chosen(equations: Equation[], topic: string): Pick<Reading, "equations" | "onTopic"> {
  const wanted = topicStems(topic);
  const scored = equations.map((equation) => {
    const { heading, lead, formula, definitions } = equation;
    const [before = 0, after = 0, above = 0] = [`${lead} ${formula}`, definitions, heading].map((text) =>
      shareOf(wanted, stemsOf(text)),
    );
    return { equation, score: (2 * before + after + above / 2) / (FIT_MEASURE.test(lead) ? 4 : 1) };
  });
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  const bearing = scored.filter(({ score }) => score >= best / 2).sort((a, b) => b.score - a.score);
  return {
    equations: bearing.slice(0, best > 0 ? MOST_EQUATIONS : 1).map(({ equation }) => equation),
    onTopic: best > 0,
  };
}

async function readPaper(listed: Paper, topic: string, library: Library): Promise<Reading> {
  const { doi, arxivId } = listed;
  const loss = `The text of ${byline(listed)} is missing`;
  const article = doi ? await library.attempt("Elsevier", loss, (access) => elsevierArticle(doi, access)) : undefined;
  const paper = { ...listed, abstract: listed.abstract ?? article?.abstract };
  if (article?.equations?.length) return { paper, read: "full text", ...chosen(article.equations, topic) };
  const preprint = arxivId && (await library.attempt("arXiv", loss, (access) => arxivEquations(arxivId, access)));
  if (preprint && preprint.length > 0) return { paper, read: "arXiv text", ...chosen(preprint, topic) };
  if (doi) paper.abstract ??= (await library.abstractOf(doi)) ?? undefined;
  const inAbstract = chosen(equationsInProse(paper.abstract ?? ""), topic);
  const whole = article?.equations ? "full text" : preprint ? "arXiv text" : undefined;
  return { paper, read: whole ?? (paper.abstract ? "abstract" : "nothing"), ...inAbstract, onTopic: true };
}

/** Only Crossref records retractions in full, so it is asked about a paper that it did not list. */
async function confirmed(paper: Paper, library: Library): Promise<Paper> {
  const { doi, sources } = paper;
  if (!doi || sources.includes("Crossref")) return paper;
  const loss = `${byline(paper)} was not checked for a retraction`;
  const record = await library.attempt("Crossref", loss, (access) => crossrefRecord(doi, access));
  // It keeps the date by which it was put in order.
  return record ? { ...combined(record, paper), date: paper.date } : paper;
}

/**
 * Reads the first paper that is not retracted. If it gives no equation, a second reading follows: that of the next paper
 * that does. `retracted` holds those that were passed over on the way.
 */
export async function readFirst(
  papers: Paper[],
  topic: string,
  library: Library,
): Promise<{ readings: Reading[]; retracted: Paper[] }> {
  const readings: Reading[] = [];
  const retracted: Paper[] = [];
  let opened = 0;
  for (const listed of papers) {
    const hasText = (listed.arxivId && library.has("arXiv")) || (listed.doi && library.has("Elsevier"));
    if (readings.length > 0 && !hasText && equationsInProse(listed.abstract ?? "").length === 0) continue;
    if (!listed.retracted && opened++ === PAPERS_OPENED) break;
    const paper = listed.retracted ? listed : await confirmed(listed, library);
    if (paper.retracted) retracted.push(paper);
    if (paper.retracted || paper.retracts) continue;
    const reading = await readPaper(paper, topic, library);
    if (readings.length === 0 || reading.equations.length > 0) readings.push(reading);
    if (reading.equations.length > 0) break;
  }
  return { readings, retracted };
}
