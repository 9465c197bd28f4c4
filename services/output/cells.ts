import { cellText } from "./series.js";

const CURRENCIES = Intl.supportedValuesOf("currency");
const NARROWEST_BAR = 6;
const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/** One number of decimals for the column, so that the digits line up and no small value shows as zero. */
export function numbers(values: unknown[], unit = ""): string[] {
  const needed = (value: unknown) => {
    if (typeof value !== "number" || Number.isInteger(value)) return 0;
    const size = Math.abs(value);
    const isMoney = CURRENCIES.includes(unit);
    if (size >= 10_000 && !isMoney) return 0;
    const most = size < 1 ? 2 - Math.floor(Math.log10(size)) : 2;
    if (most > 8) return Number.POSITIVE_INFINITY;
    return Math.max(isMoney ? 2 : 0, value.toFixed(most).replace(/^.*\.|0+$/g, "").length);
  };
  const decimals = Math.max(0, ...values.map(needed).filter(Number.isFinite));
  const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return values.map((value) => {
    if (typeof value !== "number") return cellText(value);
    const plain = Number.isFinite(needed(value)) && Math.abs(value) < 1e21;
    return plain ? (value + 0).toLocaleString("en-US", options) : value.toExponential(2);
  });
}

/** Bars start at zero, so there are none for negative values, nor for values that are all alike. */
export function barsOf(values: (number | null)[], room: number): string[] {
  const known = values.filter((value) => value !== null);
  const top = Math.max(...known);
  if (room < NARROWEST_BAR || known.some((value) => value < 0) || new Set(known).size < 2) return [];
  return values.map((value) => {
    const eighths = value ? Math.max(1, Math.round((value / top) * room * 8)) : 0;
    return "█".repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8];
  });
}
