import type { ColumnInfo } from "../../../state/catalogue.js";
import { wordsOf } from "../../text/words.js";

interface Quantity {
  /** Tested against a name's words, joined by spaces. */
  pattern: RegExp;
  /** The unit that it has unless its name says otherwise. None where several are common. */
  unit?: string;
  /** By unit, the smallest jump that no sensor's noise or rounding explains. */
  jumps?: Record<string, number>;
}

const QUANTITIES: Quantity[] = [
  { pattern: /\b(dew ?point)\b/, unit: "°C", jumps: { "°C": 4, K: 4, "°F": 7 } },
  { pattern: /\b(temperature|temperatura|temperatur|temp)\b/, unit: "°C", jumps: { "°C": 3, K: 3, "°F": 5.4 } },
  { pattern: /\b(humidity|humedad|hum|rh)\b/, unit: "%", jumps: { "%": 15 } },
  { pattern: /\b(e?co ?2|carbon dioxide)\b/, unit: "ppm", jumps: { ppm: 400 } },
  { pattern: /\b(illuminance|lux)\b/, unit: "lux" },
  { pattern: /\bpm ?(1|2 ?5|10)\b/, unit: "µg/m³" },
  { pattern: /\b(pressure|t?voc|noise|voltage|moisture|ph|irradiance|radon|power|wind)\b/ },
];

/** Other names for a column that is named for nothing but its quantity. */
const NAMES = [
  ["temperature", "temp"],
  ["humidity", "relative humidity", "rh", "hum"],
  ["co2", "carbon dioxide", "co2 level", "co2 concentration"],
];

/** Words that make it another quantity, or give it a unit that the catalogue does not know. */
const OTHERWISE =
  /\b(raw|adc|count|id|status|code|error|colou?r|absolute|abs|specific|ratio|emissions?|diff|difference|delta|change|rate|milli\w*|centi|deci|x\d+|ppb|mv|[fk])\b/;

export function quantityOf(name: string): Quantity | undefined {
  const words = wordsOf(name.normalize("NFKC")).join(" ");
  return OTHERWISE.test(words) ? undefined : QUANTITIES.find(({ pattern }) => pattern.test(words));
}

export const otherNames = (label: string): string[] => NAMES.find((names) => names.includes(label)) ?? [];

export function leastJump({ label, synonyms, unit = "" }: ColumnInfo): number | undefined {
  return [label, ...synonyms].map((name) => quantityOf(name)?.jumps?.[unit]).find(Boolean);
}
