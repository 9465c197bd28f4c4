import type { TableDescription } from "../../../state/source.js";
import { snakeCase, wordsOf } from "../../text/words.js";
import { readUnit } from "../../units/spellings.js";
import { readHeader } from "../catalogue/headers.js";
import { uniqueName } from "../catalogue/names.js";
import { LISTED_VALUES } from "../catalogue/profile.js";
import { natureOf } from "../catalogue/roles.js";
import { otherNames, quantityOf } from "./quantities.js";

export interface Measurement {
  name: string;
  source: string;
  tags: { name: string; values: string[] }[];
  fields: { name: string; type: "number" | "text" | "boolean" }[];
}

type Column = TableDescription["columns"][number];

const TABLE_SYNONYMS = ["reading", "sensor reading", "sensor data", "measurement", "data point"];
/** A field with such a name holds whatever its measurement is named for. */
const UNNAMED = /^(value|val|reading)$/i;
/** A meter's running total, which grows from one reading to the next. */
const RUNNING = /\b(total|meter|counter|uptime)\b/;
const NO_WORDS = new Set<string>();

const byName = (a: { name: string }, b: { name: string }) => (a.name < b.name ? -1 : 1);

/** Columns are `time`, the tags and then the fields, each in order of name, wherever the measurement is stored. */
export function describeMeasurement({ name, source, tags, fields }: Measurement): TableDescription {
  const taken = new Set(["time"]);
  const named = (header: string) => ({ name: uniqueName(snakeCase(header) || "column", taken), header });
  const by = tags.toSorted(byName).map(
    ({ name, values }): Column => ({
      ...named(name),
      type: "text",
      role: "category",
      values: values.length <= LISTED_VALUES ? values.toSorted() : undefined,
    }),
  );
  const readings = fields.toSorted(byName).map(({ name: header, type }): Column => {
    if (type !== "number") return { ...named(header), type, role: type === "text" ? "category" : "flag" };
    return { ...named(header), type, role: "measure", ...measured(UNNAMED.test(header) ? name : header, header) };
  });
  return {
    name: snakeCase(name) || "readings",
    label: "reading",
    synonyms: TABLE_SYNONYMS,
    source,
    columns: [{ name: "time", header: "time", type: "timestamp", role: "time" }, ...by, ...readings],
    // Local times repeat when the clocks go back, so nothing identifies a row.
    key: [],
    labelColumns: [],
    dateColumn: "time",
    series: { time: "time", by: by.map((column) => column.name), sparse: true },
  };
}

/** Readings are levels, which do not add up. Amounts for each interval do: rain, energy used, things counted. */
function measured(subject: string, header: string): Partial<Column> {
  const heading = readHeader(subject, "number", NO_WORDS, NO_WORDS);
  const bare = subject === header ? undefined : readUnit(subject);
  const stated = heading.unit ?? bare?.symbol;
  const label = bare?.dimension === "temperature" ? "temperature" : heading.label;
  const quantity = quantityOf(label);
  const unit = stated ?? quantity?.unit;
  const isAmount = /\b(rain|rainfall|precipitation|consumption|energy|pulses)\b/.test(heading.words.join(" "));
  const adds = isAmount && !RUNNING.test(wordsOf(subject).join(" "));
  return {
    ...(subject !== header && { label }),
    ...(unit && { unit }),
    ...(unit && !stated && { unitAssumed: true }),
    synonyms: otherNames(label),
    additive: adds && natureOf(heading, "number", {}).additive === true,
    counts: false,
  };
}
