import type { FoundPeriod } from "../../../../services/time/periods.js";
import type { UnitInfo } from "../../../../services/units/spellings.js";
import type { ColumnInfo, TableInfo } from "../../../../state/catalogue.js";
import type { AggregateFunction, Comparator, Filter, Literal, Measure, Operand, TimePart } from "../../../../state/query.js";
import type { Hours } from "../../../../state/workflow.js";
import type { Tag } from "./words/english.js";

export interface Span {
  start: number;
  end: number;
}

export interface Place {
  table: TableInfo;
  column: ColumnInfo;
}

export type Direction = "asc" | "desc";

/** A test of a number whose subject is not known yet: "over 5 kg", "between 2 and 4", "above average". */
export interface Bound {
  op: Comparator | "between";
  values: number[];
  unit?: UnitInfo;
  average?: "average" | "overall" | "median";
}

/** What words can mean before any rule has joined them. */
export type Meaning =
  | { kind: "word"; tag: Tag }
  | { kind: "fn"; fn: AggregateFunction; percentile?: number }
  | { kind: "compare"; op: Comparator }
  /** `amount` is set for "most" and "fewest", which can count things. */
  | { kind: "extreme"; direction: Direction; amount?: boolean }
  /** `grouping` is set for "monthly", which needs no "by". */
  | { kind: "time"; part: TimePart; grouping?: boolean; plural?: boolean }
  | { kind: "cycle"; part: TimePart; values: string[] }
  | { kind: "number"; value: number; unit?: UnitInfo; ordinal?: boolean }
  | { kind: "unit"; unit: UnitInfo }
  | { kind: "text"; text: string }
  | { kind: "period"; period: FoundPeriod }
  | { kind: "hours"; hours: Hours }
  /** `via` is the key that gives the table a role, as a manager is an employee. */
  | { kind: "table"; table: TableInfo; plural?: boolean; via?: Place }
  /** `implied` marks the column inside "heaviest"; `owned`, one that was named together with its table. */
  | ({ kind: "column"; plural?: boolean; implied?: boolean; owned?: boolean; operand?: Operand; via?: Place } & Place)
  | ({ kind: "value"; values: Literal[]; joiner?: Tag; shy?: boolean; via?: Place } & Place)
  /** `loose` marks a test of a column whose table was not named, which may be meant of its total. */
  | { kind: "filter"; table: TableInfo; filter: Filter; negated?: boolean; joiner?: Tag; loose?: boolean }
  | { kind: "measure"; table: TableInfo; measure: Measure; implied?: Place }
  | { kind: "unknown" };

/** What rules make of several words. */
type Phrase =
  | { kind: "bound"; bound: Bound }
  /** A condition on time. Its column is chosen last, unless the question `names` it. */
  | { kind: "when"; filter: (place: Place) => Filter; period?: FoundPeriod; names?: Place; negated?: boolean; joiner?: Tag }
  | { kind: "having"; table: TableInfo; measure: Measure; bound: Bound }
  | { kind: "convert"; unit: UnitInfo }
  /** `asked` marks the X of "which X". */
  | { kind: "group"; by: Token<"table" | "column" | "time">; asked?: boolean; per?: boolean };

type AnyToken = (Meaning | Phrase) & Span & { note?: string };
export type Kind = AnyToken["kind"];
export type Token<K extends Kind = Kind> = Extract<AnyToken, { kind: K }>;

export function is<K extends Kind>(token: Token | undefined, ...kinds: K[]): token is Token<K> {
  return kinds.some((kind) => kind === token?.kind);
}

export const tagged = (token: Token | undefined, ...tags: Tag[]): boolean => is(token, "word") && tags.includes(token.tag);

export const ofKind = <K extends Kind>(tokens: Token[], ...kinds: K[]): Token<K>[] =>
  tokens.filter((token): token is Token<K> => is(token, ...kinds));

export const spanOf = (...spans: Span[]): Span => ({
  start: Math.min(...spans.map(({ start }) => start)),
  end: Math.max(...spans.map(({ end }) => end)),
});

export function tableOf(token: Token | undefined): TableInfo | undefined {
  if (is(token, "group")) return tableOf(token.by);
  if (is(token, "when")) return token.names?.table;
  return token && "table" in token ? token.table : undefined;
}

/** Ends one reading of a question. `{}` in the message stands for the words of `span`, as do the `rewordings`. */
export class Unclear extends Error {
  constructor(
    readonly span: Span,
    message = "I could not tell how {} fits into the question.",
    readonly rewordings: string[] = [],
  ) {
    super(message);
  }
}
