import { byline } from "../../../services/literature/paper.js";
import { textRows } from "../../../services/text/cells.js";
import { clipped } from "../../../services/text/clipped.js";
import { name, rowCount } from "../../../services/text/prose.js";
import type { Passage, Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";
import type { Table } from "../../../state/table.js";

type Row = Record<string, string | undefined>;

const TITLE_CHARACTERS = 200;
/** For the words around an equation, or an abstract, times the `items` that the answer has room for. */
const CHARACTERS_PER_ITEM = 60;
const LEAST_CHARACTERS = 140;

function reference({ authors, published, title = "", url, status }: Row): Prose {
  const who = byline({ authors: authors?.split("; ") ?? [], date: published });
  const mark = status === "retracted" ? ", RETRACTED" : status === "preprint" ? ", a preprint" : "";
  return name(`${who}, "${clipped(title, TITLE_CHARACTERS)}"${mark} (${url})`);
}

const quoted = (text: string, { id }: Row): Prose => [
  '"',
  { text, source: { kind: "passage", description: `quoted from ${id}` } },
  '"',
];

/** The words around an equation may be cut. The equation never is. */
function equation(row: Row, room: number): Prose {
  const { lead = "", formula = "", definitions = "" } = row;
  const start = lead.length > room ? `…${lead.slice(lead.indexOf(" ", lead.length - room))}` : lead;
  return quoted([start, formula, clipped(definitions, room)].filter(Boolean).join(" "), row);
}

function quotation(row: Row, passages: Passage[], room: number): Prose {
  const { read, formula, equation: label, id } = row;
  const place =
    read === "abstract" || !(label || row.lead)
      ? "Its abstract"
      : read === "arXiv text"
        ? "Its text on arXiv"
        : "Its text";
  if (formula) return [" ", place, label ? [" gives, as equation ", name(label)] : " gives", ": ", equation(row, room)];
  const abstract = passages.find((passage) => passage.id === id)?.text;
  return abstract
    ? [" No equation of it could be read. Its abstract says: ", quoted(clipped(abstract, room), row)]
    : " No equation of it could be read.";
}

function formulation(rows: Row[], { params, passages }: StepResult, items: number): Prose[] {
  const [first] = rows;
  if (!first) return [];
  const room = Math.max(LEAST_CHARACTERS, items * CHARACTERS_PER_ITEM);
  const other = rows.find(({ id }) => id !== first.id);
  const [judged, next] =
    params.pick === "best"
      ? ["most relevant paper found", "most relevant"]
      : ["newest relevant paper found, by publication date,", "newest"];
  const opening = [`The ${judged} is `, reference(first), "."];
  // One piece, so that a shortened answer keeps the quotation with its source.
  const core = other
    ? [
        opening,
        ` No equation of it could be read. The ${next} with a readable one is `,
        reference(other),
        ".",
        quotation(other, passages, room),
      ]
    : [opening, quotation(first, passages, room)];
  const further = rows.filter(({ id }) => id === (other ?? first).id).slice(1, items > 3 ? 3 : 1);
  return [
    core,
    ...further.map((row) => [
      "It also gives",
      row.equation ? [" ", name(row.equation)] : "",
      ": ",
      equation(row, room),
    ]),
  ];
}

function listing(rows: Row[], table: Table, { params }: StepResult, items: number): Prose[] {
  const order = params.order === "newest" ? "newest first, by publication date" : "the most relevant first";
  const shown = rows.slice(0, items > 3 ? undefined : items > 1 ? 6 : 3);
  const [first = "", ...rest] = shown.map((row) => ["\n- ", reference(row)]);
  const count = rows.length === 1 ? ["Here is ", rowCount(table), " paper"] : ["Here are ", rowCount(table), " papers"];
  const head = [
    count,
    " on ",
    name(`"${params.topic}"`),
    " from ",
    name(table.source ?? ""),
    rows.length > 1 ? `, ${order}` : "",
  ];
  return [[head, shown.length < rows.length ? ". The list begins:" : ":", first], ...rest];
}

export function render(result: StepResult, { items }: RenderContext): Prose[] | undefined {
  const { tool, params, table } = result;
  if (!table) return undefined;
  const rows = textRows(table);
  if (rows.length > 0)
    return tool === "find_papers" ? listing(rows, table, result, items) : formulation(rows, result, items);
  const period = params.from || params.to ? " for that period" : "";
  const upshot = tool === "find_papers" ? "." : ", so there is no formulation to quote.";
  return [
    [
      `I found no ${tool === "find_papers" ? "relevant" : "usable"} paper on `,
      name(`"${params.topic}"`),
      " in ",
      name(table.source ?? ""),
      period,
      upshot,
    ],
  ];
}
