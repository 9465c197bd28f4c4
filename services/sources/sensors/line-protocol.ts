export type FieldValue = number | string | boolean;

export interface Point {
  /** The measurement and tags as they are written, which `readSeries` takes apart. */
  series: string;
  fields: [name: string, value: FieldValue][];
  /** As it is written, in a unit that `nanoseconds` works out. */
  time?: string;
}

/** Why a line is no point. `isOpen` when a quoted string may go on in the next line. */
export interface Fault {
  fault: string;
  isOpen?: boolean;
}

const NUMBER = /^[+-]?(\d+[iu]|(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?)$/;
const TRUTH = /^(t|true|f|false)$/i;
/** Comments, blank lines, and the statements that head an export. */
const NO_POINT = /^\s*(#|$|CREATE (DATABASE|RETENTION POLICY) )/;
const LARGEST_TIME = 2n ** 63n - 1n;

export const holdsNoPoint = (line: string): boolean => NO_POINT.test(line);

const shown = (text: string) => JSON.stringify(text.slice(0, 40));
const unescaped = (text: string, escapes = /\\([ ,=])/g) => (text.includes("\\") ? text.replace(escapes, "$1") : text);

/** The place of the first of `stops` that no backslash precedes, or the end. */
function seek(text: string, from: number, stops: string): number {
  let at = from;
  while (at < text.length && (!stops.includes(text.charAt(at)) || text[at - 1] === "\\")) at++;
  return at;
}

function closingQuote(text: string, from: number): number {
  let at = from;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}

function readValue(text: string): FieldValue | undefined {
  if (!NUMBER.test(text)) return TRUTH.test(text) ? /^t/i.test(text) : undefined;
  const value = Number.parseFloat(text);
  return Number.isFinite(value) ? value : undefined;
}

export function readPoint(written: string): Point | Fault {
  const line = written.trim();
  let at = seek(line, 0, " \t");
  const series = line.slice(0, at);
  while (line[at + 1] === " " || line[at + 1] === "\t") at++;
  const fields: Point["fields"] = [];
  do {
    const equals = seek(line, at + 1, "=, ");
    const name = unescaped(line.slice(at + 1, equals));
    if (line[equals] !== "=" || !name) {
      return { fault: `${name ? `has ${shown(name)} where it needs` : "lacks"} a field such as temperature=21.5` };
    }
    if (line[equals + 1] === '"') {
      at = closingQuote(line, equals + 2) + 1;
      if (at > line.length) return { fault: `does not close the quotes of ${shown(name)}`, isOpen: true };
      fields.push([name, unescaped(line.slice(equals + 2, at - 1), /\\(["\\])/g)]);
    } else {
      at = seek(line, equals + 1, ", \t");
      const text = line.slice(equals + 1, at);
      const value = readValue(text);
      if (value === undefined) {
        return { fault: `gives ${shown(name)} the value ${shown(text)}, which is no number, boolean or quoted text` };
      }
      fields.push([name, value]);
    }
  } while (line[at] === ",");
  const time = line.slice(at).trim();
  if (!time) return { series, fields };
  return /^-?\d+$/.test(time) ? { series, fields, time } : { fault: `ends in ${shown(time)}, which is no Unix time` };
}

/** Tags come in order of name, so that one series reads the same however it is written. */
export function readSeries(series: string): { measurement: string; tags: [name: string, value: string][] } | Fault {
  let at = seek(series, 0, ",");
  const measurement = unescaped(series.slice(0, at));
  if (!measurement) return { fault: "lacks a measurement" };
  const tags = new Map<string, string>();
  while (at < series.length) {
    const equals = seek(series, at + 1, "=,");
    const name = unescaped(series.slice(at + 1, equals));
    at = seek(series, equals, ",");
    if (!name || at <= equals + 1) return { fault: `has ${shown(name)} where it needs a tag such as room=hall` };
    if (tags.has(name)) return { fault: `has the tag ${shown(name)} twice` };
    tags.set(name, unescaped(series.slice(equals + 1, at)));
  }
  return { measurement, tags: [...tags].sort(([a], [b]) => (a < b ? -1 : 1)) };
}

/** A file does not state its precision, so the length tells: up to 11 digits are seconds, 14 ms, 17 µs, more ns. */
export function nanoseconds(time: string): string | undefined {
  const digits = time.startsWith("-") ? time.slice(1) : time;
  const zeros = "000".repeat(digits.length <= 11 ? 3 : digits.length <= 14 ? 2 : digits.length <= 17 ? 1 : 0);
  const length = digits.length + zeros.length;
  const fits = length < 19 || (length === 19 && BigInt(digits + zeros) <= LARGEST_TIME);
  return fits ? time + zeros : undefined;
}

/** True when most lines of a file's start are points. One alone may be a title, such as `Sample n=30`. */
export function isLineProtocol(start: string): boolean {
  const lines = start.split(/\r\n?|\n/).filter((line) => !holdsNoPoint(line));
  const points = lines.map(readPoint).filter((point) => "series" in point && "tags" in readSeries(point.series));
  return points.length > lines.length / 2;
}
