import { type AnyNode, type Element, isTag, type ParentNode } from "domhandler";
import { findAll } from "domutils";
import { childrenOf, hasClass, nameOf, oneLine, textIn } from "./markup.js";
import { isAside, runningText } from "./plain-text.js";

/** A displayed equation with the words around it, all as the paper has them. */
export interface Equation {
  /** Its number in the paper, such as "(3)". */
  label: string;
  heading: string;
  /** The sentence that leads up to it. */
  lead: string;
  formula: string;
  /** The "where ..." that follows it. */
  definitions: string;
}

interface Block {
  kind: "heading" | "text" | "formula";
  text: string;
  label?: string;
}

const CONTEXT_CHARACTERS = 1200;
const SENTENCE_END =
  /(?<!\b(?:[Ee]qs?|[Ff]igs?|[Rr]efs?|al|e\.g|i\.e|cf|vs|[Ss]ec))(?<=[^.][^.])[.?!]\s+(?=[\p{Lu}\\])/gu;
const DEFINING = /^[,.;]?\s*(?:where|with|in which|here|wherein)\b/i;
const RELATION = /[=≈≡∝≤≥<>]|\\(?:approx|equiv|propto|sim|simeq|leq?|geq?|coloneqq|triangleq)\b/;
/** A symbol that is set equal to other symbols, and not to a mere value as in "n = 40". */
const IN_PROSE = /[\p{L}\p{N})}\]] ?= ?[-−]?(?:[\d.]+ ?\p{L}{0,3} ?(?:[+×·⋅*]|[-−(] ?\p{L}(?!\p{L}))|[\p{L}(\\∑∫])/u;

function sentencesOf(text: string): string[] {
  const ends = [...text.matchAll(SENTENCE_END)].map(({ 0: end, index }) => index + end.length);
  return [0, ...ends].map((start, at) => text.slice(start, ends[at]).trim()).filter(Boolean);
}

const isLabel = (element: Element) => nameOf(element) === "label" || hasClass(element, /^ltx_(?:tag|eqn_eqno)$/);

function isFormula(element: Element): boolean {
  if (nameOf(element) === "formula") return childrenOf(element, "formula").length === 0;
  return (
    hasClass(element, /^ltx_(?:equation|eqn_row)$/) ||
    (nameOf(element) === "math" && element.attribs.display === "block")
  );
}

function formulaBlock(element: Element): Block {
  if (nameOf(element) === "math") return { kind: "formula", text: runningText(element) };
  const [label] = findAll(isLabel, element.children);
  const parts = (node: AnyNode): string => {
    if (!isTag(node)) return runningText(node);
    if (isLabel(node)) return "";
    return /^(?:tbody|tr|td)$/.test(node.name) ? `${node.children.map(parts).join("")} ` : runningText(node);
  };
  return { kind: "formula", text: element.children.map(parts).join(""), label: textIn(label) };
}

/** Elsevier's XML and arXiv's HTML alike, as headings, runs of text and displayed formulas in reading order. */
function blocksOf(body: ParentNode): Block[] {
  const blocks: Block[] = [];
  let words = "";
  const add = (block?: Block) => {
    for (const next of [{ kind: "text" as const, text: words }, ...(block ? [block] : [])]) {
      const text = oneLine(next.text);
      // A formula that is only a picture still parts the words before it from the next formula.
      if (text || next.kind === "formula") blocks.push({ ...next, text });
    }
    words = "";
  };
  const holders = new Set<AnyNode>();
  const isBlock = (element: Element) => isFormula(element) || /^(?:p|para|h\d|section-title)$/.test(nameOf(element));
  for (const element of findAll(isBlock, body.children)) {
    for (let node: AnyNode | null = element; node && !holders.has(node); node = node.parent) holders.add(node);
  }
  const visit = (node: AnyNode): void => {
    if (isTag(node) && (isAside(node) || isLabel(node))) return;
    if (!isTag(node) || !holders.has(node)) words += runningText(node);
    else if (isFormula(node)) add(formulaBlock(node));
    else if (/^(?:h\d|section-title)$/.test(nameOf(node))) add({ kind: "heading", text: runningText(node) });
    else {
      node.children.forEach(visit);
      // The items of a list of symbols run on from their "where".
      if (/^(?:p|para)$/.test(nameOf(node)) && /[.?!]$/.test(textIn(node).slice(-1))) add();
      else words += " ";
    }
  };
  body.children.forEach(visit);
  add();
  return blocks;
}

/** A line that starts with an operator, or follows one, continues the formula above it. */
function joinLines(blocks: Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    const runsOn =
      /^(?:[=+\-−×·]|\\(?:times|cdot|approx|q?quad)\b)/.test(block.text) ||
      /[=+\-−×·]/.test(last?.text.slice(-1) ?? "");
    if (last?.kind !== "formula" || block.kind !== "formula" || !runsOn) joined.push(block);
    else joined[joined.length - 1] = { ...last, text: `${last.text} ${block.text}`, label: last.label || block.label };
  }
  return joined;
}

function definitionsIn(text = ""): string {
  if (!DEFINING.test(text)) return "";
  const sentences = sentencesOf(text.slice(0, CONTEXT_CHARACTERS).replace(/^[,.;]\s*/, ""));
  const defines = (sentence: string) =>
    /^(?:\S+,? (?:and \S+ )?)(?:is|are|denotes?|represents?) /.test(sentence) &&
    !/^(?:It|This|These|There|They|We) /.test(sentence);
  const end = sentences.findIndex((sentence, at) => at > 0 && !defines(sentence));
  return sentences.slice(0, end < 0 ? undefined : end).join(" ");
}

/** Formulas that stand one under another share the words before and after them, so they are kept together. */
export function displayedEquations(body: ParentNode): Equation[] {
  const blocks = joinLines(blocksOf(body));
  const equations: Equation[] = [];
  let heading = "";
  let run: Block[] = [];
  for (const [at, block] of blocks.entries()) {
    if (block.kind === "heading") heading = block.text;
    if (block.kind !== "formula") continue;
    run.push(block);
    if (blocks[at + 1]?.kind === "formula") continue;
    const [before, after] = [blocks[at - run.length], blocks[at + 1]].map((near) =>
      near?.kind === "text" ? near.text : "",
    );
    const read = run.filter(({ text }) => text);
    const formula = read.map(({ text }) => text).join(" ; ");
    const label = read.flatMap((line) => line.label || []).join(", ");
    const lead = sentencesOf(before?.slice(-CONTEXT_CHARACTERS) ?? "").at(-1) ?? "";
    if (RELATION.test(formula)) equations.push({ label, heading, lead, formula, definitions: definitionsIn(after) });
    run = [];
  }
  return equations;
}

/** In an abstract an equation is part of a sentence, which is quoted whole. */
export function equationsInProse(text: string): Equation[] {
  return sentencesOf(text).flatMap((formula, at, all) =>
    IN_PROSE.test(formula)
      ? [{ label: "", heading: "", lead: "", formula, definitions: definitionsIn(all[at + 1]) }]
      : [],
  );
}
