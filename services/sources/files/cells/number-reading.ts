import { listOf, wordsOf } from "../../../text/words.js";
import { readUnit } from "../../../units/spellings.js";
import { type DecimalMark, numberShortcut, parseNumber, type SpelledNumber } from "./numbers.js";
import { bare, type Clues, commonest, parsed, type Reading, type Sample, TEXT, total } from "./reading.js";

const NAME_HEADER = /(^| )(id|key|no|nr|num|number|ref|reference|zip|postcode)$/;
/** Under these, 1.10 is not 1.1, nor is 555 123 456 a large number. */
const CODE_HEADER = /(^| )(code|sku|phone|telephone|mobile|fax|version|ip)( number| no)?$/;
const QUANTITY_HEADER = /(^| )(month|day|week|hour|minute|amount|quantity|qty|count|price|total|weight|age)s?$/;
/** Cells that only one decimal mark can read. */
const TELLING = "[.,](\\d\\d?|\\d{4,})(\\D|$)|[.,]\\d{3}[.,]|(^|\\D)0[.,]";

const other = (mark: DecimalMark) => (mark === "." ? "," : ".");
const isAmbiguous = ({ values }: SpelledNumber) => Object.keys(values).length === 2 && values["."] !== values[","];
const isMoney = (unit: string) => (readUnit(unit)?.dimension ?? "money") === "money";
/** Accountants write zero as a currency sign and a dash. */
const parse = (cell: string) =>
  parseNumber(cell) ?? parseNumber(bare(cell).replace(/^(\p{Sc})\s*-$|^-\s*(\p{Sc})$/u, "$1$2 0"));

/** True when the digits name things, so that each must stay as it is written. */
function areCodes(sample: Sample, numbers: SpelledNumber[], header: string): boolean {
  const words = wordsOf(header).join(" ");
  const [isName, isCode] = [NAME_HEADER.test(words), CODE_HEADER.test(words)];
  if (numbers.some(({ digits }) => /^\d{16,}$/.test(digits))) return true;
  if (isCode && numbers.some(({ digits, before }) => before === "+" || !/^\d+(\.0)?$/.test(digits))) return true;
  if ((isName || isCode) && [...sample.keys()].some((cell) => /\d/.test(cell) && (!parse(cell) || parse(cell)?.unit)))
    return true;
  const padded = numbers.filter(({ digits }) => /^0\d+$/.test(digits));
  if (padded.length === 0 || QUANTITY_HEADER.test(words)) return false;
  return isName || isCode || numbers.every(({ digits, unit }) => !unit && /^\d+$/.test(digits));
}

export function numberReading(sample: Sample, { header, stated, known, likely }: Clues): Reading | undefined {
  const cells = parsed(sample, parse);
  const numbers = cells.map(({ value }) => value);
  if (!stated.type && (cells.length === 0 || areCodes(sample, numbers, header))) return undefined;

  const units = commonest(cells, ({ unit }) => unit);
  const [unit] = units;
  if (!stated.type && total(cells, (value) => value.unit && value.unit !== unit) > total(cells) / 50) {
    const note = `${header} mixes ${listOf(units)}, so it is read as text. Give the ${units.every(isMoney) ? "currency" : "unit"} a column of its own.`;
    return cells.length === sample.size ? { ...TEXT, note } : undefined;
  }
  const isPartial = unit && !isMoney(unit) && numbers.some((value) => !value.unit && value.values["."] !== 0);

  const only = (mark: DecimalMark) => total(cells, ({ values }) => values[other(mark)] === undefined);
  const [dots, commas] = [only("."), only(",")];
  const isMixed = dots > 0 && commas > 0;
  const proven = dots + commas === 0 ? undefined : commas > dots ? "," : ".";
  const byCurrency = numbers.some(({ before }) => /[$£]$/.test(before) && !before.includes("R")) ? "." : undefined;
  const settled = stated.decimalMark ?? (isMixed ? undefined : (proven ?? known.decimalMark ?? byCurrency));
  const mark = settled ?? proven ?? likely.decimalMark;
  const open = settled ? undefined : cells.find(({ value }) => isAmbiguous(value));
  const [group = ""] = commonest(cells, ({ digits, values }) =>
    values[mark] === undefined ? undefined : /[^\deE+-]/.exec(digits.replace(mark, ""))?.[0],
  );
  const fits = (value: SpelledNumber) => value.unit === undefined || value.unit === unit;
  return {
    type: "number",
    // A unit on a stray cell is not that of the column.
    unit: total(cells, (value) => value.unit) >= total(cells) / 2 ? unit : undefined,
    conventions: { decimalMark: mark },
    proven: { decimalMark: isMixed ? undefined : proven },
    read(cell) {
      const value = parse(cell);
      return value && fits(value) ? (value.values[mark] ?? value.values[other(mark)])?.toString() : undefined;
    },
    shortcuts: commonest(cells, (value) => (fits(value) ? numberShortcut(value, mark, group) : undefined)),
    telling: open && TELLING,
    doubt:
      open &&
      `The decimal mark in ${header} is ambiguous: "${open.cell.trim()}" is read with a decimal ${mark === "." ? "point" : "comma"}. Set catalogue.decimalMark if that is wrong.`,
    note: isPartial
      ? `Only some cells of ${header} state ${unit}, and all are taken to be in the same unit.`
      : undefined,
  };
}
