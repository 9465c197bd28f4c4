import { z } from "zod";

export const Variable = z.enum([
  "temperature",
  "humidity",
  "precipitation",
  "precipitation_chance",
  "snowfall",
  "wind",
  "cloud",
  "conditions",
]);
export type Variable = z.infer<typeof Variable>;

export const Statistic = z.enum(["mean", "min", "max", "sum"]);
export type Statistic = z.infer<typeof Statistic>;

interface Definition {
  /** As Open-Meteo names its hourly values. */
  field: string;
  label: string;
  unit?: string;
  /** How hours make a day. The first is the column that bears the variable's own name. */
  statistics: [Statistic, ...Statistic[]];
  /** Finds it among the folded words of a user's column. */
  header: RegExp;
  /** The archive lacks it. */
  forecastOnly?: true;
}

/** A `sum` or a chance is of the hour that ends at its time. The others hold at that instant. */
export const VARIABLES: Record<Variable, Definition> = {
  temperature: {
    field: "temperature_2m",
    label: "temperature",
    unit: "°C",
    statistics: ["mean", "min", "max"],
    header: /\b(temp|temperatures?|tavg|tmean|oat)\b|^t (out|ext)\w*|^out\w* t\b/,
  },
  humidity: {
    field: "relative_humidity_2m",
    label: "humidity",
    unit: "%",
    statistics: ["mean"],
    header: /\b(humidity|hum|rh|rhum)\b/,
  },
  precipitation: {
    field: "precipitation",
    label: "precipitation",
    unit: "mm",
    statistics: ["sum"],
    header: /\b(precipitation|precip|prcp|rain|rainfall)\b/,
  },
  precipitation_chance: {
    field: "precipitation_probability",
    label: "chance of precipitation",
    unit: "%",
    statistics: ["max"],
    header: /\b(rain|precip\w*) (chance|probability)\b/,
    forecastOnly: true,
  },
  snowfall: { field: "snowfall", label: "snowfall", unit: "cm", statistics: ["sum"], header: /\bsnow(fall)?\b/ },
  wind: {
    field: "wind_speed_10m",
    label: "wind speed",
    unit: "km/h",
    statistics: ["mean", "max"],
    header: /\b(wind|windspeed|wspd)\b/,
  },
  cloud: { field: "cloud_cover", label: "cloud cover", unit: "%", statistics: ["mean"], header: /\bclouds?\b/ },
  // A higher code is worse weather, so a day is described by its worst hour.
  conditions: { field: "weather_code", label: "conditions", statistics: ["max"], header: /\b(weather|forecast)\b/ },
};

/** One column of a result. */
export interface Quantity {
  variable: Variable;
  statistic: Statistic;
}

/** Each description holds up to its WMO code. */
const CONDITIONS: [number, string][] = [
  [0, "clear"],
  [1, "mainly clear"],
  [2, "partly cloudy"],
  [3, "overcast"],
  [48, "fog"],
  [55, "drizzle"],
  [57, "freezing drizzle"],
  [61, "light rain"],
  [63, "rain"],
  [65, "heavy rain"],
  [67, "freezing rain"],
  [77, "snow"],
  [82, "rain showers"],
  [86, "snow showers"],
  [95, "thunderstorm"],
  [99, "thunderstorm with hail"],
];

export const describeCode = (code: number): string | null => CONDITIONS.find(([last]) => code <= last)?.[1] ?? null;
