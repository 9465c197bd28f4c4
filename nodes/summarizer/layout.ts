import { cell, columnLabel, fragmentsOf, name, textOf } from "../../services/text/prose.js";
import type { Prose } from "../../state/evidence.js";
import type { Style } from "../../state/settings.js";
import type { Table } from "../../state/table.js";

const TABLE_ROWS = 10;
/** Beyond so many characters, each note has a line of its own. */
const NOTES_IN_A_PARAGRAPH = 500;

/** Whole sentences. Each of `bodies` words one result. */
export interface Content {
  bodies: Prose[][];
  notes: Prose[];
  /** How many of the notes, from the first, say what is missing or assumed. They are never dropped. */
  essential: number;
  insights: Prose[];
  table?: Table;
}

export const lengthOf = (content: Content, style: Style): number => textOf(layOut(content, style)).length;

export function layOut({ bodies, notes, insights, table }: Content, { format }: Style): Prose {
  const paragraphs = [...bodies.slice(0, -1), [...(bodies.at(-1) ?? []), ...insights]].map(paragraph);
  const caveats = textOf(notes).length > NOTES_IN_A_PARAGRAPH ? joined(notes, "\n") : paragraph(notes);
  if (format !== "markdown") return joined([...paragraphs, caveats], "\n\n");
  const bullets = notes.map((sentence) => ["- ", marked(sentence, false)]);
  const grid = table && table.row_count > 1 ? markdownTable(table) : "";
  return joined([...paragraphs.map((text) => marked(text, true)), grid, joined(bullets, "\n")], "\n\n");
}

/**
 * Drops whole sentences, the least important first, until the text fits, so that no figure loses its meaning. The
 * first sentence about each result always stays.
 */
export function shortened(content: Content, style: Style): Content {
  const cuts: ((fitted: Content) => Content | false)[] = [
    (fitted) => fitted.table !== undefined && { ...fitted, table: undefined },
    (fitted) => fitted.insights.length > 0 && { ...fitted, insights: fitted.insights.slice(0, -1) },
    (fitted) => {
      const last = fitted.bodies.findLastIndex((body) => body.length > 1);
      return (
        last >= 0 && { ...fitted, bodies: fitted.bodies.map((body, at) => (at === last ? body.slice(0, -1) : body)) }
      );
    },
    (fitted) => fitted.notes.length > fitted.essential && { ...fitted, notes: fitted.notes.slice(0, -1) },
  ];
  let fitted = content;
  for (const cut of cuts) {
    for (let next = cut(fitted); next && lengthOf(fitted, style) > style.maxLength; next = cut(fitted)) fitted = next;
  }
  return fitted;
}

/** A model's sentences bring their own spacing. */
function paragraph(sentences: Prose[]): Prose {
  return sentences.map((sentence, index) => {
    const spaced = index === 0 || /\s$/.test(textOf(sentences[index - 1] ?? "")) || textOf(sentence).startsWith("\n");
    return [
      spaced ? "" : " ",
      index === sentences.length - 1 && typeof sentence === "string" ? sentence.trimEnd() : sentence,
    ];
  });
}

function joined(blocks: Prose[], separator: string): Prose {
  return blocks.filter((block) => textOf(block)).map((block, index) => [index === 0 ? "" : separator, block]);
}

/** Text from the data stays text, and figures stand out. */
function marked(prose: Prose, bold: boolean): Prose {
  return fragmentsOf(prose).map((piece): Prose => {
    if (typeof piece === "string") return piece.replace(/<(?=[a-z/!])|!(?=\[)/gi, "\\$&");
    if (piece.source?.value !== undefined) return bold ? ["**", piece, "**"] : piece;
    return { ...piece, text: piece.text.replace(/[\\`*_[\]<>|~#]/g, "\\$&") };
  });
}

function markdownTable(table: Table): Prose {
  const line = (cells: Prose[]) => [cells.map((content) => ["| ", marked(content, false), " "]), "|"];
  const header = line(table.columns.map((column) => name(columnLabel(column))));
  const rows = table.rows
    .slice(0, TABLE_ROWS)
    .map((cells, row) => line(cells.map((_, index) => cell(table, row, index))));
  const more = table.row_count > TABLE_ROWS ? [line(table.columns.map(() => "…"))] : [];
  return joined([header, line(table.columns.map(() => "---")), ...rows, ...more], "\n");
}
