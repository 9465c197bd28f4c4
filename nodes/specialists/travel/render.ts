import { textRows } from "../../../services/text/cells.js";
import { clipped } from "../../../services/text/clipped.js";
import { cell, fragmentsOf, name } from "../../../services/text/prose.js";
import { capitalize, fold } from "../../../services/text/words.js";
import { Section } from "../../../services/travel/guide.js";
import type { Prose } from "../../../state/evidence.js";
import type { RenderContext, StepResult } from "../../../state/specialist.js";
import type { Table } from "../../../state/table.js";
import { SOURCES } from "./words.js";

type Row = Record<string, string | undefined>;

/** Of a quotation, for an answer of one section and for one of several. */
const CHARACTERS = { alone: 170, among: 100 };

const quoted = (text: string, { page }: Row): Prose => ({
  text,
  source: { kind: "passage", description: `quoted from the guide to ${page}` },
});

function item(row: Row, room: number): Prose {
  const { kind, description = "", hours, price } = row;
  if (kind === "text") return ['\n- "', quoted(clipped(description, 2 * room), row), '"'];
  const details = [hours, price].filter(Boolean).join("; ");
  const words = [description && `: ${clipped(description, room)}`, details && ` (${details})`].join("");
  return ["\n- ", name(row.name ?? ""), quoted(words, row)];
}

/** Takes the pages in turn, so that the first district does not fill the list. */
function spread(rows: Row[]): Row[] {
  const turn = (row: Row) => rows.filter(({ page, kind }) => page === row.page && kind === row.kind).indexOf(row);
  return rows
    .map((row) => ({ row, turn: turn(row) }))
    .toSorted((a, b) => a.turn - b.turn)
    .map(({ row }) => row);
}

function guide(table: Table, { params }: StepResult, items: number): Prose[] {
  const rows = textRows(table);
  const asked = Section.array().min(1).catch(Section.options).parse(params.sections);
  const place = name(
    rows.find(({ page = "" }) => fold(page) === fold(String(params.place)))?.page ?? String(params.place),
  );
  const from = table.source === SOURCES.sample ? SOURCES.sample : "Wikivoyage (CC BY-SA)";
  const [most, room] = asked.length > 2 ? [Math.min(items, 3), CHARACTERS.among] : [items, CHARACTERS.alone];
  return [...new Set(asked)].map((section, index): Prose => {
    const all = spread(rows.filter((row) => row.section === section));
    const start = index > 0 ? "\n" : "";
    if (all.length === 0) return [start, `I found nothing to ${section} listed for `, place, ` in ${from}.`];
    const shown = all.slice(0, asked.length === 1 && items > 3 ? 10 : most);
    const head = index > 0 ? `To ${section}` : [`To ${section} in `, place, `, from ${from}`];
    return [
      start,
      head,
      shown.length < all.length ? " (the table has more):" : ":",
      shown.map((row) => item(row, room)),
    ];
  });
}

const SENTENCES: Record<string, (country: Prose, value: Prose, several: boolean) => Prose> = {
  capital: (country, value, several) => [
    several ? "The capitals of " : "The capital of ",
    country,
    several ? " are " : " is ",
    value,
  ],
  currency: (country, value) => [country, " uses the ", value],
  languages: (country, value) => ["Official or recognised languages of ", country, ": ", value],
  region: (country, value) => [country, " is in the region ", value],
  borders: (country, value) => [country, " has land borders with ", value],
  area: (country, value) => [country, " has an area of ", value],
  population: (country, value) => [country, " has a population of ", value],
  calling_code: (country, value) => ["The calling code of ", country, " is ", value],
  time_zones: (country, value) => ["Time zones of ", country, ": ", value],
  driving_side: (country, value) => ["Traffic in ", country, " keeps to the ", value],
};

const WITH_ARTICLE = /^(?:United|Netherlands|Philippines|Bahamas|Maldives|.*(?:Republic|Islands))/;

/** "the United States uses" opens a sentence. */
const opening = (prose: Prose): Prose =>
  fragmentsOf(prose).map((piece, at) => (at === 0 && typeof piece !== "string" ? name(capitalize(piece.text)) : piece));

function country(table: Table): Prose[] {
  const [label, ...values] = table.rows[0] ?? [];
  const subject = name(String(label).replace(WITH_ARTICLE, "the $&"));
  return values.map((value, index) => {
    if (value === "") return opening([subject, " has no land borders."]);
    const shown = typeof value === "number" ? cell(table, 0, index + 1) : name(String(value));
    const sentence = SENTENCES[table.columns[index + 1]?.name ?? ""];
    return [
      opening(sentence?.(subject, shown, / and /.test(String(value))) ?? ""),
      String(value).endsWith(".") ? "" : ".",
    ];
  });
}

export function render(result: StepResult, { items }: RenderContext): Prose[] | undefined {
  if (result.table && result.tool === "travel_guide") return guide(result.table, result, items);
  return result.table && result.tool === "country_facts" ? country(result.table) : undefined;
}
