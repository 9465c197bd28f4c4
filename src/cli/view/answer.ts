import { counted } from "../../../services/text/prose.js";
import type { Answer } from "../../../state/answer.js";
import type { Assumption, Figure } from "../../../state/evidence.js";
import type { Style } from "../../../state/settings.js";
import type { Table } from "../../../state/table.js";
import { tableLines } from "./table.js";
import { type Line, pad, section, spaced, widest, wrapped } from "./text.js";

const ORIGINS = { default: "a default", settings: "a setting", model: "the model's own" };
const MOST_FORMULAS = 6;

interface Options {
  format: Style["format"];
  width?: number;
  /** The answer's result, if there is one, with more rows than the answer itself carries. */
  result?: Table;
}

/** The message, its table, and how it came about. Markdown and JSON are documents, and stand alone. */
export function answerLines(answer: Answer, { format, width, result }: Options): Line[] {
  const { message, data, interpretation, figures } = answer;
  if (format !== "plain") return wrapped(message);
  const unsaid = (text: string) => !message.includes(text.replace(/\.$/, ""));
  const suggestions = (answer.suggestions ?? []).filter(unsaid);
  const assumptions = answer.assumptions.filter((assumption) => !isStated(assumption, answer));
  const queries = distinct(data.map(({ query }) => query));
  const isSql = (query: string) => /^\s*\(*(select|with|from)\s/i.test(query);
  return spaced([
    wrapped(message, width),
    result && result.row_count > 0 && !isOneCell(result) ? tableLines(result, width) : [],
    [
      ...section("Try", suggestions, width),
      ...section("Read as", distinct([interpretation]), width),
      ...section("Note", answer.warnings.filter(unsaid), width),
      ...section("Assumed", assumptions.map(assumed), width),
      ...section("SQL", queries.filter(isSql), width),
      ...section(
        "Formula",
        formulas(queries.filter((query) => !isSql(query) && !interpretation.includes(query))),
        width,
      ),
      ...section("Figures", traces(figures), width),
      ...section(
        "Cited",
        answer.citations.map(({ id, title, url }) => `[${id}] ${title} ${url ?? ""}`),
        width,
      ),
      ...section("Source", distinct([distinct(data.map(({ source }) => source)).join(", ")]), width),
      ...section("Checked", checked(answer), width),
    ],
  ]);
}

const distinct = (texts: (string | undefined)[]): string[] => [...new Set(texts.flatMap((text) => text || []))];

/** A step's first formulas, unless another step has all of them and more. */
function formulas(queries: string[]): string[] {
  const lists = queries.map((query) => query.split("; "));
  const isPart = (list: string[]) =>
    lists.some((other) => other.length > list.length && list.every((formula) => other.includes(formula)));
  return lists
    .filter((list) => !isPart(list))
    .map((list) => {
      const more = list.length - MOST_FORMULAS;
      return [...list.slice(0, MOST_FORMULAS), ...(more > 0 ? [`and ${more} more, which --json shows`] : [])].join(
        "; ",
      );
    });
}

/** The message has said it already. */
const isOneCell = ({ row_count, columns }: Table) => row_count === 1 && columns.length === 1;

const isStated = ({ name }: Assumption, { figures, message }: Answer) =>
  figures.some(({ source }) => source?.kind === "assumption" && source.description.startsWith(name)) ||
  message.includes(name.replaceAll("_", " "));

const assumed = ({ name, value, unit, from }: Assumption) =>
  `${name.replaceAll("_", " ")}: ${value}${unit ? ` ${unit}` : ""} (${ORIGINS[from]})`;

/** A line for each origin, with the figures that came from it. */
function traces(figures: Figure[]): string[] {
  const origins = new Map<string, Set<string>>();
  for (const { text, source } of figures) {
    const origin = source?.description ?? "not traced";
    origins.set(origin, (origins.get(origin) ?? new Set<string>()).add(text));
  }
  const width = widest(figures.map(({ text }) => text));
  return [...origins].map(([origin, texts]) => `${pad([...texts].join("; "), width)}  ${origin}`);
}

function checked({ status, figures, quality, metadata }: Answer): string[] {
  if (status !== "answered" && status !== "partial") return [];
  const { planner, model_calls, tokens } = metadata;
  const facts = [
    `score ${quality.score}/10`,
    figures.length > 0 &&
      `${figures.filter(({ supported }) => supported).length} of ${counted(figures.length, "figure")} traced`,
    planner === "model" ? "planned by a model" : "planned by rules",
    model_calls > 0 && `${counted(model_calls, "model call")} (${counted(tokens.input + tokens.output, "token")})`,
  ];
  return [facts.filter(Boolean).join(" · ")];
}
