import type { FoundPeriod } from "../../../../services/time/periods.js";
import type { UnitInfo } from "../../../../services/units/spellings.js";
import type { ColumnInfo, TableInfo } from "../../../../state/catalogue.js";
import type {
  AggregateFunction,
  Comparator,
  Filter,
  Group,
  Literal,
  Measure,
  Operand,
  Query,
  TimePart,
} from "../../../../state/query.js";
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
  /** `amount` marks "most", which can count things; `weak`, "top", which yields to "cheapest"; `judged`, "best". */
  | { kind: "extreme"; direction: Direction; amount?: boolean; weak?: boolean; judged?: boolean }
  /** `grouping` is set for "monthly", which needs no "by". `names` is the date that it is a part of. */
  | { kind: "time"; part: TimePart; grouping?: boolean; plural?: boolean; names?: Place }
  | { kind: "cycle"; part: TimePart; values: string[] }
  | { kind: "number"; value: number; unit?: UnitInfo; ordinal?: boolean }
  | { kind: "unit"; unit: UnitInfo }
  | { kind: "text"; text: string }
  | { kind: "period"; period: FoundPeriod }
  | { kind: "hours"; hours: Hours }
  /** `via` is the key that gives the table a role, as a manager is an employee. `count` is how many of its rows. */
  | ({ kind: "table"; table: TableInfo; plural?: boolean; via?: Place; negated?: boolean; count?: Bound } & Verb)
  | ({ kind: "column"; plural?: boolean; operand?: Operand; via?: Place } & Place & Wording)
  | ({ kind: "value"; values: Literal[]; shy?: boolean; via?: Place } & Place)
  | ({ kind: "filter"; table: TableInfo; filter: Filter } & Condition)
  | ({ kind: "measure"; table: TableInfo; measure: Measure } & Figure)
  | { kind: "unknown" };

interface Verb {
  /** Named by a verb, as "rented" names rentals. */
  verbal?: boolean;
}

interface Wording {
  /** The column inside "heaviest". */
  implied?: boolean;
  /** Named together with its table. */
  owned?: boolean;
  /** Named by a word for a total, such as "revenue". */
  total?: boolean;
  /** Named by a part of its name that is also a table's. */
  namesake?: boolean;
}

interface Condition {
  negated?: boolean;
  /** The column, or part of a date, whose values it picks. Conditions on the same one are alternatives. */
  picks?: Group;
  /** The alternatives that it joins, and the word between them. */
  sides?: Filter[];
  joiner?: Tag;
  /** The first and last period of a range. */
  ends?: Filter[];
  timed?: boolean;
  /** Written elsewhere, so its columns may be named as only its own table knows them. */
  local?: boolean;
  /** It picks out a row by name or key. */
  identifies?: boolean;
  /** A test of a column whose table was not named, which may be meant of its total. */
  loose?: { place: Of<"column">; bound: Bound };
  /** From the question before. */
  inherited?: boolean;
}

interface Figure {
  /** The X of "how many X". */
  counted?: Noun;
  /** Asked for as a percentage. */
  share?: boolean;
  /** The "average" of "average number of orders per day". */
  over?: Query["overGroups"];
  inherited?: boolean;
}

/** What rules make of several words. */
type Phrase =
  | { kind: "bound"; bound: Bound }
  /** A condition on time. Its column is chosen last, unless the question `names` it. */
  | { kind: "when"; time: Of<"period" | "hours" | "cycle">; names?: Place }
  | { kind: "having"; table: TableInfo; measure: Measure; bound: Bound }
  | { kind: "convert"; unit: UnitInfo }
  | { kind: "dated"; date: Place }
  | { kind: "limit"; limit: number }
  /** `asked` marks the X of "which X". */
  | { kind: "group"; by: Noun; asked?: boolean; per?: boolean; inherited?: boolean };

type Of<K extends Meaning["kind"]> = Extract<Meaning & Span, { kind: K }>;
export type Noun = Of<"table" | "column" | "time">;

type AnyToken = (Meaning | Phrase) & Span & { note?: string };
export type Kind = AnyToken["kind"];
export type Token<K extends Kind = Kind> = Extract<AnyToken, { kind: K }>;

export function is<T extends Token, K extends Kind>(
  token: T | undefined,
  ...kinds: K[]
): token is Extract<T, { kind: K }> {
  return kinds.some((kind) => kind === token?.kind);
}

export const tagged = (token: Token | undefined, ...tags: Tag[]): boolean =>
  is(token, "word") && tags.includes(token.tag);

export const hasWord = (tokens: Token[], ...tags: Tag[]): boolean => tokens.some((token) => tagged(token, ...tags));

export const ofKind = <K extends Kind>(tokens: Token[], ...kinds: K[]): Token<K>[] =>
  tokens.filter((token): token is Token<K> => is(token, ...kinds));

export const spanOf = (...spans: Span[]): Span => ({
  start: Math.min(...spans.map(({ start }) => start)),
  end: Math.max(...spans.map(({ end }) => end)),
});

export function tableOf(token: Token | undefined): TableInfo | undefined {
  if (is(token, "group")) return tableOf(token.by);
  if (is(token, "when", "time")) return token.names?.table;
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
