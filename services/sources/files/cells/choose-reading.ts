import type { ColumnType } from "../../../../state/catalogue.js";
import { dateReading, timeReading } from "./date-reading.js";
import { numberReading } from "./number-reading.js";
import { bare, type Clues, isGap, type Reading, type Sample, TEXT } from "./reading.js";

function booleanReading(_: Sample, { stated }: Clues): Reading {
  // Yes and no stay words unless the settings say otherwise, so that answers show them as they are written.
  const [yes, no] = stated.type ? [/^(true|t|yes|y|1)$/i, /^(false|f|no|n|0)$/i] : [/^true$/i, /^false$/i];
  return {
    type: "boolean",
    read: (cell) => (yes.test(bare(cell)) ? "true" : no.test(bare(cell)) ? "false" : undefined),
    shortcuts: [{ value: "CASE lower($cell) WHEN 'true' THEN true WHEN 'false' THEN false END" }],
  };
}

const READERS: [ColumnType[], (sample: Sample, clues: Clues) => Reading | undefined][] = [
  [["date", "timestamp"], dateReading],
  [["number"], numberReading],
  [["time"], timeReading],
  [["boolean"], booleanReading],
];

/** Nearly all cells must fit, or most of them when the rest are a few remarks such as `pending`. */
function suits(reading: Reading, sample: Sample): boolean {
  let [fit, unfit] = [0, 0];
  const remarks: string[] = [];
  for (const [cell, weight] of sample) {
    if (reading.read(cell) !== undefined) fit += weight;
    else {
      unfit += weight;
      remarks.push(cell);
    }
  }
  const areFew = remarks.length === 1 || (remarks.length <= 3 && !remarks.some((cell) => /\d/.test(cell)));
  return fit > 0 && (fit >= 9 * unfit || (areFew && fit > unfit));
}

export function chooseReading(cells: Sample, clues: Clues): Reading {
  const sample = new Map([...cells].filter(([cell]) => !isGap(cell)));
  const { type } = clues.stated;
  for (const [types, reader] of READERS) {
    if (type && !types.includes(type)) continue;
    const reading = reader(sample, clues);
    if (reading && (type || suits(reading, sample))) return reading;
  }
  return TEXT;
}
