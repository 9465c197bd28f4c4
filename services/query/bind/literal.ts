import { DateTime } from "luxon";
import type { ColumnType } from "../../../state/catalogue.js";
import type { Literal, TimePart } from "../../../state/query.js";
import { capitalize } from "../../text/words.js";
import { MONTHS, WEEKDAYS } from "../../time/calendar.js";
import type { Value } from "../bound.js";
import { describeValue } from "../words/values.js";
import { faulty } from "./value.js";

/** Parts whose labels are names. SQL compares and sorts them by their place in the list, from 1. */
export const PART_NAMES: Partial<Record<TimePart, string[]>> = {
  weekday: WEEKDAYS.map(capitalize),
  month_of_year: MONTHS.map(capitalize),
  day_type: ["weekday", "weekend"],
};

/** How the label of a bucket is written, as Luxon reads it. */
export const BUCKET_FORMATS: Partial<Record<TimePart, string>> = {
  quarter: "yyyy-'Q'q",
  month: "yyyy-MM",
  week: "yyyy-MM-dd",
  day: "yyyy-MM-dd",
  hour: "yyyy-MM-dd'T'HH:mm",
};

const TRUTHS = new Map(
  Object.entries({ true: true, yes: true, y: true, 1: true, false: false, no: false, n: false, 0: false }),
);

export const readTime = (text: string): DateTime => DateTime.fromISO(text.replace(" ", "T"), { zone: "utc" });

const isTime = (text: string) =>
  /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/.test(text) && readTime(text).isValid;
const dated = {
  form: "YYYY-MM-DD; for a month or year use a period",
  read: (text: string) => (isTime(text) ? text : undefined),
};

const READERS: Record<ColumnType, { form: string; read(text: string): Literal | undefined }> = {
  text: { form: "text", read: (text) => text },
  number: {
    form: "a number",
    read: (text) => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined),
  },
  boolean: { form: "true or false", read: (text) => TRUTHS.get(text.toLowerCase()) },
  date: dated,
  timestamp: dated,
  time: {
    form: "HH:MM",
    read: (text) => (/^([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?$/.test(text) ? text.replace(/^\d:/, "0$&") : undefined),
  },
};

/** The literal in the type of the value that it is compared with. */
export function readLiteral(literal: Literal, value: Value): Literal {
  const text = String(typeof literal === "boolean" ? spelled(literal, value) : literal);
  const { form, read } = (value.kind === "field" && value.part && partReader(value.part)) || READERS[value.type];
  const result = text.includes("\0") ? undefined : read(text);
  if (result !== undefined) return result;
  throw faulty(`${JSON.stringify(literal)} cannot be compared with the ${describeValue(value)}. Use ${form}.`);
}

/** Yes or no as the column writes it. */
function spelled(truth: boolean, value: Value): Literal {
  if (value.type === "number") return Number(truth);
  const stored = value.kind === "field" ? value.field.column.values : undefined;
  return stored?.find((text) => TRUTHS.get(text.toLowerCase()) === truth) ?? truth;
}

function partReader(part: TimePart): (typeof READERS)["text"] | undefined {
  const [names, format] = [PART_NAMES[part], BUCKET_FORMATS[part]];
  if (names) {
    const named = (text: string) => names.filter((name) => name.toLowerCase().startsWith(text.toLowerCase()));
    const read = (text: string) => (named(text).length === 1 ? named(text)[0] : names[Number(text) - 1]);
    return { form: `a name such as ${names[0]}`, read };
  }
  if (!format) return undefined;
  const read = (text: string) => {
    const time = DateTime.fromFormat(text, format, { zone: "utc" });
    return time.isValid ? time.startOf(part === "week" ? "week" : "hour").toFormat(format) : undefined;
  };
  return { form: `a label such as ${DateTime.utc(2024, 3, 4).toFormat(format)}`, read };
}
