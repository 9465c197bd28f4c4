import { clipped } from "../../../services/text/clipped.js";
import { cell, formatLabel, name } from "../../../services/text/prose.js";
import type { Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";
import type { Table } from "../../../state/table.js";
import { Asked, describeAsked } from "./scope.js";

type Wording = (table: Table, params: StepResult["params"], items: number) => Prose[];

const LONGEST_QUESTION = 140;

/** A definition's numbers are the user's own, and are traced as such. */
const defined = (text: unknown, { id }: Table): Prose => ({
  text: String(text),
  source: { kind: "note", description: "from your definition", table: id },
});

function quoted(text: unknown): Prose {
  return name(`"${clipped(String(text).replace(/\s+/g, " "), LONGEST_QUESTION)}"`);
}

const scopeIn = (params: StepResult["params"]) => name(describeAsked(Asked.loose().parse(params)));

const recalled: Wording = ({ rows }, params, items) => {
  if (rows.length === 0) return [["I remember no question that you asked", scopeIn(params), "."]];
  const lines = rows.slice(0, items).map(([when, question, outcome, reading, match]): Prose => {
    const asRead = reading ? [", read as ", quoted(reading)] : [];
    const remarks = [match === "near" && "a near match", outcome !== "answered" && outcome].filter(Boolean).join(", ");
    return ["On ", name(formatLabel(when)), " you asked ", quoted(question), asRead, remarks && ` (${remarks})`, "."];
  });
  const isNear = rows.every((row) => row.at(-1) === "near");
  return [
    ...(isNear ? [["I remember no question in just those words", scopeIn(params), ", but some come near."]] : []),
    ...lines,
    ...(rows.length > items ? ["The table has the others."] : []),
    "I keep no figures from old answers: ask a question again, and I will work it out afresh.",
  ];
};

const listed: Wording = (table, { phrase }, items) => {
  if (table.rows.length === 0)
    return [["You have given me no definition", phrase ? [" of ", quoted(phrase)] : "s", "."]];
  return [
    ...table.rows.slice(0, items).map(([phrase, means]) => [quoted(phrase), " means ", defined(means, table), "."]),
    ...(table.rows.length > items ? ["The table has your other definitions."] : []),
  ];
};

const kept: Wording = (table) => {
  const [phrase, means, replaces] = table.rows[0] ?? [];
  return [
    ["I will remember that ", quoted(phrase), " means ", defined(means, table), "."],
    ...(replaces && replaces !== means ? [["Until now it meant ", defined(replaces, table), "."]] : []),
  ];
};

const forgotten: Wording = (table, params) => {
  const [questions, definitions] = table.rows[0] ?? [];
  const counted = (index: number, noun: string) => [
    cell(table, 0, index),
    ` ${noun}${table.rows[0]?.[index] === 1 ? "" : "s"}`,
  ];
  if (params.what === "term") {
    const term = quoted(params.term);
    return [
      definitions
        ? ["I forgot what ", term, " means."]
        : ["You have no definition of ", term, ", so I forgot nothing."],
    ];
  }
  if (params.what === "definitions") return [["I forgot ", counted(1, "definition"), "."]];
  if (params.what === "everything")
    return [["I forgot ", counted(0, "question"), " and ", counted(1, "definition"), "."]];
  const asked = [" that you asked", scopeIn(params)];
  return [questions ? ["I forgot ", counted(0, "question"), asked, "."] : ["I remember no question", asked, "."]];
};

const WORDINGS: Record<string, Wording> = {
  recall_questions: recalled,
  list_memory: listed,
  remember_term: kept,
  forget: forgotten,
};

export const render = ({ tool, table, params }: StepResult, { items }: RenderContext): Prose[] | undefined =>
  table && WORDINGS[tool]?.(table, params, items);
