import { quoteText } from "../../../query/quote.js";
import { wordsOf } from "../../../text/words.js";
import { type DateOrder, parseDate, parseTime, type SpelledDate } from "./dates.js";
import { bare, type Clues, commonest, parsed, type Reading, type Sample, total } from "./reading.js";

const ORDERS = ["dmy", "mdy", "ymd"] as const;
const ORDER_NAMES = { dmy: "day first", mdy: "month first", ymd: "year first" };
/** A year of two digits lies at most this far ahead. */
const YEARS_AHEAD = 15;

/** The ISO text of a number that is a date: 20240305, a spreadsheet's day number, or Unix time. */
function fromNumber(cell: string, words: string): string | undefined {
  const [number, iso] = [Number(cell), (ms: number) => new Date(Math.round(ms)).toISOString()];
  if (/^(19|20)\d{6}$/.test(cell)) return cell.replace(/(....)(..)/, "$1-$2-");
  if (/^(19|20)\d{6}T?\d{6}Z?$/.test(cell)) return cell.replace(/(....)(..)(..)T?(..)(..)/, "$1-$2-$3 $4:$5:");
  if (/^1\d{9}(\.\d+|\d{3})?$/.test(cell)) return iso(number > 1e11 ? number : number * 1000);
  if (!/^[2-5]\d{4}(\.\d+)?$/.test(cell) || !/(^| )(date|datetime)$/.test(words)) return undefined;
  return iso(Math.round((number - 25_569) * 86_400) * 1000).slice(0, Number.isInteger(number) ? 10 : 19);
}

const DATE_HEADER =
  /(^| )(date|datetime|timestamp|time|day|datum|dt|ts|epoch|dob|created|updated|modified|at|on)( utc| ms)?$|^date /;

function dateSql(format: string, lastYear: number): string {
  if (format === "%Y-%m-%d")
    return "CASE WHEN strlen($cell) = 10 AND $cell LIKE '____-__-__' THEN TRY_CAST($cell AS DATE) END";
  if (/^%Y-%m-%d[ T]%H:%M:%S$/.test(format)) {
    return "CASE WHEN strlen($cell) = 19 AND $cell LIKE '____-__-_____:__:__' THEN TRY_CAST($cell AS TIMESTAMP) END";
  }
  const read = `try_strptime($cell, ${quoteText(format)})`;
  // strptime takes 24 for a whole year, and has a century of its own for two digits.
  const bounds = format.includes("%y") ? `BETWEEN '1969-01-01' AND '${lastYear}-12-30'` : "> '1000-01-02'";
  const local = /%z$/.test(format)
    ? `${read}::TIMESTAMP`
    : /(Z|UTC|GMT)/.test(format)
      ? `timezone('UTC', ${read})::TIMESTAMP`
      : read;
  return `CASE WHEN ${read} ${bounds} THEN ${local} END`;
}

/** Of orders that read equally many cells, one that always gives the same day of the month is the likelier. */
function likeliest(orders: DateOrder[], dates: SpelledDate[], likely: DateOrder): DateOrder {
  const isMonthly = (order: DateOrder) => dates.length > 2 && dates.every(({ days }) => days[order]?.endsWith("-01"));
  return orders.find(isMonthly) ?? (orders.includes(likely) ? likely : (orders[0] ?? likely));
}

export function dateReading(sample: Sample, { header, stated, known, likely, year }: Clues): Reading | undefined {
  const words = wordsOf(header).join(" ");
  const isDated = stated.type !== undefined || (DATE_HEADER.test(words) && !/ to date$| per day$/.test(words));
  const parse = (cell: string) =>
    parseDate((isDated && fromNumber(bare(cell), stated.type ? "date" : words)) || bare(cell));
  const cells = parsed(sample, parse);
  if (cells.length === 0 && !stated.type) return undefined;
  const dates = cells.map(({ value }) => value);
  const isMonthly = dates.length > 0 && dates.every(({ isMonth }) => isMonth);
  // 2011-12 beside 2012-13 is a season, not a month.
  if (!stated.type && isMonthly && cells.length < sample.size) return undefined;

  const counts = ORDERS.map((order) => total(cells, ({ days }) => days[order]));
  const best = ORDERS.filter((_, index) => counts[index] === Math.max(...counts));
  // A year of two digits comes first only when nothing else reads it, and dots follow the day.
  const isDotted = cells.every(({ cell }) => /^\s*\d\d?\./.test(cell));
  const usual = best.filter((order) => order !== "ymd" && !(isDotted && order === "mdy" && best.includes("dmy")));
  const orders = usual.length > 0 ? usual : best;
  const proven = orders.length === 1 ? orders[0] : undefined;
  const settled = stated.dateOrder ?? proven ?? orders.find((order) => order === known.dateOrder);
  const order = settled ?? likeliest(orders, dates, likely.dateOrder);
  const isMixed = !stated.dateOrder && dates.some(({ days }) => !days[order] && (days.dmy ?? days.mdy));
  const open = cells.find(
    ({ value: { days } }) => (!settled || isMixed) && days.dmy && days.mdy && days.dmy !== days.mdy,
  );

  const lastYear = year + YEARS_AHEAD;
  const written = cells.filter(({ cell }) => parseDate(cell));
  return {
    type: stated.type ?? (dates.some(({ time }) => time) ? "timestamp" : "date"),
    conventions: {
      dateOrder: dates.some(({ days }) => new Set(ORDERS.map((each) => days[each])).size > 1) ? order : undefined,
    },
    proven: { dateOrder: isMixed ? undefined : proven },
    read(cell) {
      const date = parse(cell);
      const day = date?.days[order]?.replace(/^00(\d\d)/, (_, short) =>
        2000 + Number(short) > lastYear ? `19${short}` : `20${short}`,
      );
      return day && `${day} ${date?.time ?? "00:00:00"}${date?.offset ?? ""}`;
    },
    shortcuts: commonest(written, (date) => (date.days[order] ? date.format(order) : undefined)).map((format) =>
      dateSql(format, lastYear),
    ),
    doubt:
      open &&
      `The order of day and month in ${header} is ambiguous: "${open.cell.trim()}" is read ${ORDER_NAMES[order]}. Set catalogue.dateOrder if that is wrong.`,
    note: isMonthly ? `${header} holds months, and each counts as its first day.` : undefined,
  };
}

export function timeReading(sample: Sample): Reading {
  const cells = parsed(sample, parseTime);
  return {
    type: "time",
    read: (cell) => parseTime(bare(cell))?.time,
    shortcuts: commonest(cells, ({ format }) => format).map(
      (format) => `try_strptime($cell, ${quoteText(format)})::TIME`,
    ),
  };
}
