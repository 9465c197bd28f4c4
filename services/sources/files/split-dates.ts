import type { ColumnType } from "../../../state/catalogue.js";
import { wordsOf } from "../../text/words.js";

export interface LoadedColumn {
  header: string;
  type: ColumnType;
  unit?: string;
  values?: string[];
  separates?: boolean;
  /** The expression that gives its values. */
  sql: string;
  warnings: string[];
}

const rest = ({ header }: LoadedColumn) =>
  wordsOf(header)
    .filter((word) => !/^(date|time|day|of|datum|uhrzeit|zeit|hour|heure|fecha|hora)$/.test(word))
    .join(" ");

function fromFields(columns: LoadedColumn[]): LoadedColumn[] {
  const [year, month, day, hour, minute] = [
    /^(year|yr)$/i,
    /^(month|mo)$/i,
    /^day(.?of.?month)?$/i,
    /^(hour|hr)$/i,
    /^minute$/i,
  ].map((name) => columns.find(({ header }) => name.test(header)));
  if (year?.type !== "number" || !month || day?.type !== "number") return [];
  const monthSql = month.type === "number" ? `${month.sql}::INT` : `month(try_strptime(${month.sql}[:3], '%b'))`;
  const date = `TRY(make_date(${year.sql}::INT, ${monthSql}, ${day.sql}::INT))`;
  const warnings = [year, month, day].flatMap((column) => column.warnings);
  if (hour?.type !== "number") return [{ header: "date", type: "date", sql: date, warnings }];
  const minutes = minute?.type === "number" ? `coalesce(${minute.sql}, 0)` : "0";
  const sql = `${date} + to_minutes((coalesce(${hour.sql}, 0) * 60 + ${minutes})::BIGINT)`;
  return [{ header: "date", type: "timestamp", sql, warnings }];
}

/** Columns that join a date to its time, or a year to its month and day. The columns that they come from stay. */
export function joinedDates(columns: LoadedColumn[]): LoadedColumn[] {
  const ofType = (wanted: ColumnType) => columns.filter(({ type }) => type === wanted);
  const [dates, times] = [ofType("date"), ofType("time")];
  if (dates.length + ofType("timestamp").length === 0) return fromFields(columns);
  return dates.flatMap((date) => {
    const isOnlyDate = dates.length === 1;
    const time =
      times.find((each) => rest(each) === rest(date)) ??
      times.find((each) => isOnlyDate && /^(|start|local|departure)$/.test(rest(each)));
    if (!time) return [];
    const sql = `${date.sql} + coalesce(${time.sql}, TIME '00:00:00')`;
    return [
      {
        header: `${rest(date)} timestamp`.trim(),
        type: "timestamp",
        sql,
        warnings: [...date.warnings, ...time.warnings],
      },
    ];
  });
}
