import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Group } from "../../../../../state/query.js";
import { fieldOf, isDate, placeIn, placesOf } from "../schema.js";
import { is, type Noun, type Token, Unclear } from "../tokens.js";
import type { Draft } from "./draft.js";

interface Grouping {
  groupBy: Group[];
  /** The groups inside which the subject is ranked. */
  within: Group[];
  /** Set when the question asks how many groups there are. */
  counted?: boolean;
}

function timeGroup(noun: Token<"time">): Group {
  const { names, part } = noun;
  const hourly = part === "hour" || part === "hour_of_day";
  const dated = names && isDate(names.column) && !(hourly && names.column.type === "date");
  const other = (names ? placesOf(names.table) : []).find(
    ({ column }) =>
      column.calendar === part.replace(/_of_.*/, "") || (hourly && ["timestamp", "time"].includes(column.type)),
  );
  const place = dated ? names : other;
  if (!place) throw new Unclear(noun, "The data has no dates fine enough for {}.");
  if (place.column.calendar) return { column: fieldOf(place) };
  return { column: fieldOf(place), part: place.column.type === "time" ? "hour_of_day" : part };
}

function groupsOf(noun: Noun): Group[] {
  if (is(noun, "time")) return [timeGroup(noun)];
  if (is(noun, "column")) return [{ column: fieldOf(noun), ...(noun.column.type === "timestamp" && { part: "day" }) }];
  const { table, via } = noun;
  const names = table.key.length > 0 ? table.key : table.labelColumns;
  if (names.length === 0) throw new Unclear(noun, "No column tells one {} from another.");
  return names.flatMap((name) => placeIn(table, name) ?? []).map((place) => ({ column: fieldOf({ ...place, via }) }));
}

/** Whether the subject has a row of the answer for each of its values, or only says whose rows are meant. */
function isGrouped(draft: Draft, subject: Noun, root: TableInfo): boolean {
  const summary = draft.all("measure", "having").length > 0;
  if (is(subject, "time")) return true;
  if (is(subject, "column")) {
    const oneRow = draft.all("filter").some(({ identifies, table }) => identifies && table === root);
    return summary || !(oneRow || draft.all("column").some(({ column }) => column.role !== "category"));
  }
  if (!summary) return false;
  if (draft.ranks || draft.all("having").length > 0) return true;
  const listed = draft.asked || draft.has("their", "with", "and");
  return listed && (subject.table !== root || subject.via !== undefined) && draft.all("group").length === 0;
}

/** "Average weight per parcel" is the plain average, and "going by the parcels" only names the table. */
function splitsNothing({ by, per }: Token<"group">, root: TableInfo, figure: Token<"measure"> | undefined): boolean {
  return is(by, "table") && by.table === root && !by.via && (per ? figure?.measure.fn === "mean" : by.plural === true);
}

/** Takes the groups out of the draft. `sides` are those of a comparison. */
export function readGrouping(draft: Draft, root: TableInfo, sides: Group[]): Grouping {
  const { subject } = draft;
  const [figure, second] = draft.all("measure");
  const summary = draft.all("measure", "having").length > 0;
  const alone = !subject && !second && draft.all("group").length === 0;
  const counted = alone && draft.all("having").length > 0 ? figure?.counted : undefined;
  if (counted) draft.drop(figure);
  const noun = counted ?? (subject && isGrouped(draft, subject, root) ? subject : undefined);
  const showsRows = !noun && !summary;
  if (!noun && subject && (is(subject, "column") || (is(subject, "table") && subject.table !== root)))
    draft.tokens.unshift(subject);

  const splits = draft.take("group").filter((group) => !splitsNothing(group, root, figure));
  const others = splits.flatMap(({ by }) => groupsOf(by));
  if (showsRows && splits[0] && draft.all("extreme").length === 0) throw new Unclear(splits[0]);
  // Columns of the things listed are shown beside them.
  const shown = draft
    .all("column")
    .filter(({ table, column }) => (is(noun, "table") ? table === noun.table && !isDate(column) : noun && !summary));
  draft.drop(...shown);
  const all = showsRows ? [] : [...others, ...[...(noun ? [noun] : []), ...shown].flatMap(groupsOf), ...sides];
  const groupBy = [...new Map(all.map((group) => [JSON.stringify(group), group])).values()];
  if (groupBy.length > 0) draft.takeWords("distinct", "split");
  const ranked = (noun || showsRows) && splits.some(({ asked }) => !asked);
  return { groupBy, within: ranked ? others : [], counted: Boolean(counted) };
}
