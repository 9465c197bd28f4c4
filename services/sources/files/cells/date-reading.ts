import { quoteText } from "../../../query/quote.js";
import { wordsOf } from "../../../text/words.js";
import { DATE_ORDERS, type DateOrder, parseDate, parseTime, type SpelledDate } from "./dates.js";
import { bare, type Clues, commonest, parsed, type Reading, type Sample, type Shortcut, total } from "./reading.js";

const ORDER_NAMES = { dmy: "day first", mdy: "month first", ymd: "year first" };
/** A year of two digits lies at most this far ahead. */
const YEARS_AHEAD = 15;

/** Cells with a day above 12 before their year. */
const TELLING = "^\\D*(\\d\\d?[-/.])?(1[3-9]|[23]\\d)[-/.]";
const DAY_HEADER = /(^| )(date|datetime|datum|timestamp)$|^date /;
const MOMENT_HEADER = /(^| )(time|timestamp|day|dt|ts|epoch|dob|created|updated|modified|at|on)( utc| ms)?$/;
/** `Jan-24`, as spreadsheets show a month. Under another header it may be a day. */
const SHORT_MONTH = /^(\p{L}{3})[- ']+([0-4]\d)$/u;
const SPAN_HEADER = /(^| )(avg|average|duration|length|pace|elapsed|ratio|score|per day|to date)($| )/;

/** The ISO text of a number that is a date: 20240305, Unix time or, if `isSerial`, a spreadsheet's day number. */
function fromNumber(cell: string, isSerial: boolean): string | undefined {
  const [number, iso] = [Number(cell), (ms: number) => new Date(Math.round(ms)).toISOString()];
  if (/^(19|20)\d{6}$/.test(cell)) return cell.replace(/(....)(..)/, "$1-$2-");
  if (/^(19|20)\d{6}T?\d{6}Z?$/.test(cell)) return cell.replace(/(....)(..)(..)T?(..)(..)/, "$1-$2-$3 $4:$5:");
  if (/^1\d{9}(\.\d+|\d{3})?$/.test(cell)) return iso(number > 1e11 ? number : number * 1000);
  if (!isSerial || !/^[1-5]\d{4}([.,]\d+)?$/.test(cell)) return undefined;
  const days = Number(cell.replace(",", ".")) - 25_569;
  return iso(Math.round(days * 86_400) * 1000).slice(0, Number.isInteger(days) ? 10 : 19);
}

/** DuckDB's casts are quicker than strptime, but take any start of a cell for the whole. */
const QUICK: [RegExp, Shortcut][] = [
  [
    /^%Y-%m-%d$/,
    {
      value: "TRY_CAST($cell AS DATE)",
      check: "strlen($cell) = 10 AND $value > '1000-01-01' AND NOT contains($cell, ' ')",
    },
  ],
  [/^%Y-%m-%d[ T]%H:%M:%S$/, { value: "TRY_CAST($cell AS TIMESTAMP)", check: "$cell LIKE '____-__-_____:__:__'" }],
];

const UNIX: [RegExp, Shortcut][] = [
  [/^1\d{9}$/, { value: "to_timestamp(CASE WHEN regexp_full_match($cell, '1\\d{9}') THEN $cell::BIGINT END)" }],
  [
    /^1\d{12}$/,
    { value: "make_timestamptz(CASE WHEN regexp_full_match($cell, '1\\d{12}') THEN $cell::BIGINT * 1000 END)" },
  ],
];

function dateShortcut(format: string, lastYear: number): Shortcut {
  const read = `try_strptime($cell, ${quoteText(format)})`;
  const value = /Z|UTC|GMT/.test(format) ? `make_timestamptz(epoch_us(${read}))` : read;
  // strptime takes 24 for a whole year, and has a century of its own for two digits.
  const check = `$value BETWEEN ${format.includes("%y") ? `'1969-01-02' AND '${lastYear}-12-30'` : "'1000-01-02' AND '2999-12-30'"}`;
  return QUICK.find(([pattern]) => pattern.test(format))?.[1] ?? { value, check };
}

/** Of orders that read equally many cells, one that always gives the same day of the month is the likelier. */
function likeliest(orders: DateOrder[], dates: SpelledDate[], likely: DateOrder): DateOrder {
  const isMonthly = (order: DateOrder) => dates.length > 2 && dates.every(({ days }) => days[order]?.endsWith("-01"));
  return orders.find(isMonthly) ?? (orders.includes(likely) ? likely : (orders[0] ?? likely));
}

export function dateReading(sample: Sample, { header, stated, known, likely, year }: Clues): Reading | undefined {
  const words = wordsOf(header).join(" ");
  const isDay = stated.type !== undefined || (DAY_HEADER.test(words) && !SPAN_HEADER.test(words));
  const isDated = isDay || (MOMENT_HEADER.test(words) && !SPAN_HEADER.test(words));
  // Under a header such as `time`, only day numbers of this century with long fractions are told from durations.
  const isSerial =
    isDay ||
    (isDated &&
      [...sample.keys()].every((cell) => /^(3[6-9]|4\d)\d{3}([.,]\d+)?$/.test(cell)) &&
      [...sample.keys()].some((cell) => /[.,]\d{5}/.test(cell)));
  const isMonthHeader = /(^| )(month|period)$/.test(words);
  const parse = (cell: string) =>
    parseDate(
      (isDated && fromNumber(bare(cell), isSerial)) ||
        (isMonthHeader ? bare(cell).replace(SHORT_MONTH, "$1 20$2") : bare(cell)),
    );
  const cells = parsed(sample, parse);
  if (cells.length === 0 && !stated.type) return undefined;
  const dates = cells.map(({ value }) => value);
  const isMonthly = dates.length > 0 && dates.every(({ isMonth }) => isMonth);
  // 2011-12 beside 2012-13 is a season, not a month.
  if (!stated.type && isMonthly && cells.length < sample.size) return undefined;

  const counts = DATE_ORDERS.map((order) => total(cells, ({ days }) => days[order]));
  const best = DATE_ORDERS.filter((_, index) => counts[index] === Math.max(...counts));
  // A year of two digits may come first only if that gives fewer years, and dots follow the day.
  const years = (order: DateOrder) => new Set(dates.map(({ days }) => days[order]?.slice(0, 4))).size;
  const isDotted = cells.every(({ cell }) => /^\s*\d\d?\./.test(cell)) && best.includes("dmy");
  const usual = best.filter((order) => (isDotted ? order === "dmy" : order !== "ymd" || years("ymd") < years("dmy")));
  const orders = usual.length > 0 ? usual : best;
  const proven = orders.length === 1 ? orders[0] : undefined;
  const settled = stated.dateOrder ?? proven ?? orders.find((order) => order === known.dateOrder);
  const order = settled ?? likeliest(orders, dates, likely.dateOrder);
  const isMixed = !stated.dateOrder && dates.some(({ days }) => !days[order] && (days.dmy ?? days.mdy));
  const rivals = isMixed ? (["dmy", "mdy"] as const) : settled ? [] : orders;
  const open = cells.find(({ value: { days } }) => new Set(rivals.flatMap((rival) => days[rival] ?? [])).size > 1);

  const lastYear = year + YEARS_AHEAD;
  const spelled = cells.map(({ cell, weight, value }) => {
    const format = value.days[order] && !fromNumber(bare(cell), isSerial) ? value.format(order) : undefined;
    return {
      weight,
      value: format ? dateShortcut(format, lastYear) : UNIX.find(([pattern]) => pattern.test(cell))?.[1],
    };
  });
  return {
    type: stated.type ?? (dates.some(({ time }) => time) ? "timestamp" : "date"),
    conventions: {
      dateOrder: dates.some(({ days }) => new Set(DATE_ORDERS.map((each) => days[each])).size > 1) ? order : undefined,
    },
    proven: { dateOrder: isMixed ? undefined : proven },
    read(cell) {
      const date = parse(cell);
      const day = date?.days[order]?.replace(/^00(\d\d)/, (_, short) =>
        2000 + Number(short) > lastYear ? `19${short}` : `20${short}`,
      );
      return day && `${day} ${date?.time ?? "00:00:00"}${date?.offset ?? ""}`;
    },
    shortcuts: commonest(spelled, (shortcut) => shortcut),
    telling: !settled && dates.some(({ days }) => !days.ymd || days.ymd !== days.dmy) ? TELLING : undefined,
    doubt:
      open &&
      `The order of day and month in ${header} is ambiguous: "${open.cell.trim()}" is read ${ORDER_NAMES[order]}. Set catalogue.dateOrder if that is wrong.`,
    note: isMonthly ? `${header} holds months, and each counts as its first day.` : undefined,
  };
}

export function timeReading(sample: Sample, { header, stated }: Clues): Reading | undefined {
  if (!stated.type && SPAN_HEADER.test(wordsOf(header).join(" "))) return undefined;
  const isDotted = stated.type !== undefined || /time|zeit|ora/i.test(header);
  const formats = commonest(parsed(sample, parseTime), ({ format }) => format);
  return {
    type: "time",
    read: (cell) => parseTime(isDotted ? bare(cell).replace(/^(\d\d)\.(\d\d)\.(?=\d\d$)/, "$1:$2:") : bare(cell))?.time,
    shortcuts: formats.map((format) => ({ value: `try_strptime($cell, ${quoteText(format)})` })),
  };
}
