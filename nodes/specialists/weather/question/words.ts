import { fold } from "../../../../services/text/words.js";
import type { Statistic, Variable } from "../../../../services/weather/variables.js";
import type { WeatherInput } from "../input.js";

export interface Meaning {
  /** Says that the question is about the weather, and not about a room. */
  topic?: "weather" | "forecast" | "outdoor";
  variable?: Variable;
  statistic?: Statistic;
  every?: WeatherInput["every"];
  days?: WeatherInput["days"];
  fahrenheit?: boolean;
  tense?: "past" | "future";
  /** Makes sense only with two places. */
  compares?: boolean;
  /** The question builds on the last one. */
  carriesOn?: boolean;
}

const ROWS: [string, Meaning][] = [
  ["weather", { topic: "weather" }],
  ["forecast forecasts forecasted outlook", { topic: "forecast", tense: "future" }],
  ["outdoor outdoors outside", { topic: "outdoor" }],
  ["temperature temperatures temp temps cold warm hot chilly", { variable: "temperature" }],
  ["hottest warmest highs", { variable: "temperature", statistic: "max" }],
  ["warmer hotter colder cooler", { variable: "temperature", statistic: "mean", compares: true }],
  ["wetter rainier drier", { variable: "precipitation", statistic: "sum", compares: true }],
  ["windier", { variable: "wind", statistic: "mean", compares: true }],
  ["compare comparison", { compares: true }],
  ["rainchance", { variable: "precipitation_chance" }],
  ["coldest coolest lows frost", { variable: "temperature", statistic: "min" }],
  ["humidity humid", { variable: "humidity" }],
  ["rain rains raining rainy rainfall precipitation umbrella", { variable: "precipitation" }],
  ["rained", { variable: "precipitation", tense: "past" }],
  ["snow snows snowing snowy snowfall", { variable: "snowfall" }],
  ["snowed", { variable: "snowfall", tense: "past" }],
  ["wind winds windy windspeed", { variable: "wind" }],
  ["cloud clouds cloudy cloudiness sunny overcast", { variable: "cloud" }],
  ["average mean avg", { statistic: "mean" }],
  ["highest maximum max peak high strongest", { statistic: "max" }],
  ["lowest minimum min low", { statistic: "min" }],
  ["total much", { statistic: "sum" }],
  ["hourly", { every: "hour" }],
  ["daily", { every: "day" }],
  ["monthly", { every: "month" }],
  ["weekdays workdays", { days: "weekdays" }],
  ["weekends", { days: "weekends" }],
  ["fahrenheit °f", { fahrenheit: true }],
  ["celsius centigrade °c", { fahrenheit: false }],
  ["was were did been fell historical history recorded observed", { tense: "past" }],
  ["will ll going gonna expected expect predicted", { tense: "future" }],
  ["about instead same", { carriesOn: true }],
  [
    `a an the of for to in on at near around over during and is are be it s what whats how like there any please thanks
    can could would should you i me we us need tell give show get find check know want do does has have look looking
    hi hello hey ok okay degrees speed speeds relative air cover conditions report fall reach reached amount`,
    {},
  ],
];

const MEANINGS = new Map(
  ROWS.flatMap(([words, meaning]) => words.split(/\s+/).map((word) => [word, meaning] as const)),
);

export interface Word {
  text: string;
  key: string;
  start: number;
  end: number;
  /** Absent for a word that is not the weather's. */
  meaning?: Meaning;
}

/** Phrases that mean what one word does. They keep their length, so that positions hold. */
const PHRASES: [RegExp, string][] = [
  [/\b(?:(?:by|per|each|every) (?:the )?hour|hour by hour)\b/gi, "hourly"],
  [/\b(?:(?:by|per|each|every) day|day by day)\b/gi, "daily"],
  [/\b(?:(?:by|per|each|every) month|month by month)\b/gi, "monthly"],
  [/(?<=\b(?:hott|warm|cold|cool)est )day\b/gi, ""],
  [
    /\b(?:(?:chances?|probability|likelihood|odds|risk) (?:of|(?:that )?it will) (?:rain|precipitation|showers)|(?:rain|precipitation) (?:chances?|probability)|likely (?:is it )?to rain)\b/gi,
    "rainchance",
  ],
  [/\bfreeze\b(?<=\bit (?:going to )?freeze)/gi, "frost"],
  [/^when will\b(?= it\b)/gi, "forecast"],
  [/\bnext\b(?<=\bit (?:rain |snow )?next)/gi, ""],
  [/\bdegrees f\b/gi, "°f"],
  [/\bdegrees c\b/gi, "°c"],
];

export function wordsIn(question: string): Word[] {
  const text = PHRASES.reduce(
    (rest, [pattern, word]) => rest.replace(pattern, (phrase) => word.padEnd(phrase.length)),
    question,
  );
  return [...text.matchAll(/°?[\p{L}\p{M}\p{N}]+|[^\s\p{L}\p{N},.?!:'’"“”-]/gu)].map(({ 0: word, index }) => {
    const key = word.startsWith("°") ? word.toLowerCase() : fold(word);
    return { text: word, key, start: index, end: index + word.length, meaning: MEANINGS.get(key) };
  });
}

/** Every value that the words give to one part of a meaning. */
export const valuesOf = <Key extends keyof Meaning>(words: Word[], key: Key): NonNullable<Meaning[Key]>[] => [
  ...new Set(
    words.flatMap(({ meaning }) => (meaning?.[key] === undefined || meaning[key] === null ? [] : [meaning[key]])),
  ),
];
