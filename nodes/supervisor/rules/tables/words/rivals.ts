import { fold } from "../../../../../services/text/words.js";
import { isDate } from "../schema.js";
import { hasWord, is, ofKind, type Token } from "../tokens.js";
import { type Edge, Neighbours } from "./edges.js";
import { singular } from "./singular.js";

/** In "break that down" and "group it by month", the word is a verb, whatever the data calls so. */
const isCommand = (noun: Token, rivals: Token[], text: string): boolean =>
  hasWord(rivals, "split") && /^ (that|it|this|those|these|them)( all)? (down|by)\b/i.test(text.slice(noun.end));

/** "Records" are rows, and not the kinds in `record type`. */
const isRowWord = ({ column, plural }: Token<"column">, rivals: Token[], typed: string): boolean =>
  plural === true &&
  hasWord(rivals, "rows") &&
  column.type === "text" &&
  column.label.startsWith(`${singular(typed)} `);

/** Of the code `OAK` and the name "Oak" in one table, the name is meant, unless the word is typed as only the code is. */
function isOtherSpelling(value: Token<"value">, rivals: Token[], typed: string): boolean {
  const { key, labelColumns } = value.table;
  const twins = ofKind([value, ...rivals], "value").filter(({ table, note }) => table === value.table && !note);
  const code = twins.find(({ column }) => key.join() === column.name);
  const name = twins.find(({ column }) => column !== code?.column && labelColumns.join() === column.name);
  if (!code || !name) return false;
  return value.column === (code.values.includes(typed) && !name.values.includes(typed) ? name : code).column;
}

/** "The oldest build year" goes by that year, and not by the table's main date. */
function byNamedYear(edge: Edge, around: Neighbours): Edge {
  const [extreme, date] = edge.tokens;
  if (!is(extreme, "extreme") || !is(date, "column") || !isDate(date.column) || edge.tokens.length > 2) return edge;
  const year = around
    .beside(edge, "after")
    .flatMap(({ from, to, tokens }) => (to - from > 1 ? ofKind(tokens, "column") : []))
    .find(({ column }) => column.calendar === "year");
  return year ? { ...edge, tokens: [extreme, { ...date, table: year.table, column: year.column }] } : edge;
}

/** Settles the words whose meaning in the data must give way to another that they have. */
export function withoutOutranked(edges: Edge[], text: string): Edge[] {
  const around = new Neighbours(edges);
  const isOutranked = (edge: Edge) => {
    const [noun] = edge.tokens;
    if (!is(noun, "table", "column", "value")) return false;
    const [rivals, typed] = [around.rivals(edge), text.slice(noun.start, noun.end)];
    if (isCommand(noun, rivals, text)) return true;
    if (is(noun, "column")) return isRowWord(noun, rivals, fold(typed));
    const named = ofKind(around.elsewhere(edge), "column").map(({ column }) => column);
    return is(noun, "value") && !named.includes(noun.column) && isOtherSpelling(noun, rivals, typed);
  };
  return edges.filter((edge) => !isOutranked(edge)).map((edge) => byNamedYear(edge, around));
}
