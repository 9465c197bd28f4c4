import { listOf, wordsOf } from "../../../text/words.js";
import { readUnit } from "../../../units/spellings.js";
import { type DecimalMark, isCode, numberSql, parseNumber, type SpelledNumber } from "./numbers.js";
import { bare, type Clues, commonest, parsed, type Reading, type Sample, total } from "./reading.js";

const CODE_HEADER = /(^| )(id|key|code|no|nr|num|number|ref|reference|sku|zip|postcode|phone|version)$/;
const CALENDAR_HEADER = /(^| )(month|day|week|hour|minute|hr|mm|dd|hh)$/;
const other = (mark: DecimalMark) => (mark === "." ? "," : ".");
const isAmbiguous = ({ values }: SpelledNumber) => Object.keys(values).length === 2 && values["."] !== values[","];

export function numberReading(sample: Sample, { header, stated, known, likely }: Clues): Reading | undefined {
  const cells = parsed(sample, (cell) => parseNumber(cell) ?? parseNumber(bare(cell)));
  const words = wordsOf(header).join(" ");
  const isPadded = CALENDAR_HEADER.test(words) && cells.every(({ value }) => value.digits.length <= 2);
  if (stated.type !== "number") {
    if (cells.length === 0 || (!isPadded && cells.some(({ value }) => isCode(value)))) return undefined;
    const isName = CODE_HEADER.test(words) && !/^(no|nr|num|number) ./.test(words);
    if (isName && (cells.length < sample.size || cells.some(({ value }) => value.unit || value.before === "+")))
      return undefined;
  }

  const only = (mark: DecimalMark) => total(cells, ({ values }) => values[other(mark)] === undefined);
  const [dots, commas] = [only("."), only(",")];
  const proven = dots + commas === 0 ? undefined : commas > dots ? "," : ".";
  const settled = stated.decimalMark ?? (dots > 0 && commas > 0 ? undefined : (proven ?? known.decimalMark));
  const mark = settled ?? proven ?? likely.decimalMark;
  const open = settled ? undefined : cells.find(({ value }) => isAmbiguous(value));

  const units = commonest(cells, ({ unit }) => unit);
  const [unit] = units;
  const isMixed = total(cells, (value) => value.unit && value.unit !== unit) > total(cells) / 50;
  if (isMixed && stated.type !== "number") {
    const isMoney = units.every((symbol) => (readUnit(symbol)?.dimension ?? "money") === "money");
    const note = `${header} mixes ${listOf(units)}, so it is read as text. Give the ${isMoney ? "currency" : "unit"} a column of its own.`;
    return total(cells) > 0 && cells.length === sample.size
      ? { type: "text", read: (cell) => cell, shortcuts: [], note }
      : undefined;
  }
  const [group = ""] = commonest(cells, ({ digits, values }) =>
    values[mark] === undefined ? undefined : /[^\deE+-]/.exec(digits.replace(mark, ""))?.[0],
  );
  const fits = (value: SpelledNumber) => value.unit === undefined || value.unit === unit;
  return {
    type: "number",
    // A unit on a stray cell is not that of the column.
    unit: total(cells, (value) => value.unit) >= total(cells) / 2 ? unit : undefined,
    conventions: { decimalMark: mark },
    proven: { decimalMark: dots > 0 && commas > 0 ? undefined : proven },
    read(cell) {
      const value = parseNumber(bare(cell));
      if (!value || !fits(value)) return undefined;
      return (value.values[mark] ?? (stated.decimalMark ? undefined : value.values[other(mark)]))?.toString();
    },
    shortcuts: commonest(cells, (value) => (fits(value) ? numberSql(value, mark, group) : undefined)),
    doubt:
      open &&
      `The decimal mark in ${header} is ambiguous: "${open.cell.trim()}" is read with a decimal ${mark === "." ? "point" : "comma"}. Set catalogue.decimalMark if that is wrong.`,
  };
}
