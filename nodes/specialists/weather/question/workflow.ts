import { z } from "zod";
import { firstFew, listOf } from "../../../../services/text/words.js";
import { dateOf, floorTo, timeOf, wallClock, wallOf } from "../../../../services/weather/clock.js";
import { lastDay } from "../../../../services/weather/history.js";
import { isSamePlace } from "../../../../services/weather/own-series.js";
import { DAY, HOUR } from "../../../../services/weather/series-reply.js";
import { VARIABLES, type Variable } from "../../../../services/weather/variables.js";
import { defineWorkflow, type ReadContext, type SlotDoubt, type SlotReading } from "../../../../state/workflow.js";
import { WeatherInput } from "../input.js";
import { isOwnName, rivalRooms, tablesWith } from "./own-data.js";
import { readWhen } from "./when.js";
import { readPair, readWhere } from "./where.js";
import { valuesOf, type Word, wordsIn } from "./words.js";

const WEATHER: Variable[] = ["conditions", "temperature", "precipitation", "wind"];
const FORECAST_DAYS = 7;
const MOST_ROOMS = 4;

/** The tool's input, and a second place to ask the same of. */
type Request = WeatherInput & { beside?: string };
const Beside = z.looseObject({ beside: z.string().optional() });

function roomOrTown(question: string, place: string, rooms: string[]): SlotDoubt {
  const start = question.indexOf(place);
  const span = { start, end: start + place.length };
  const reworded = (words: string) => question.slice(0, start) + words + question.slice(span.end);
  const choices = [
    ...rooms.slice(0, MOST_ROOMS).map((room) => ({ label: room, question: reworded(room) })),
    { label: "the town", question: reworded(`${place} outdoors`) },
  ];
  const some = listOf(firstFew(rooms, MOST_ROOMS, "more"));
  const message = `The data has no "${place}". It has ${some}. For the weather there, say "the town".`;
  return { doubt: { message, span, choices }, forModel: true };
}

/** The period of a question that names none: the week for a forecast, today for the weather, and otherwise now. */
function unnamedPeriod(words: Word[], hasHours: boolean, now: number) {
  const today = dateOf(now);
  const has = (part: "variable" | "every" | "statistic") => valuesOf(words, part).length > 0;
  const tenses = valuesOf(words, "tense");
  const compares = valuesOf(words, "compares").length > 0;
  if (tenses.includes("past") || (has("statistic") && !compares && tenses.length === 0)) return undefined;
  if (valuesOf(words, "topic").includes("forecast") && !hasHours && !valuesOf(words, "every").includes("hour"))
    return { from: today, to: dateOf(now + (FORECAST_DAYS - 1) * DAY) };
  const isOfDay = valuesOf(words, "variable").includes("precipitation_chance");
  if (hasHours || has("every") || tenses.length > 0 || isOfDay || !has("variable")) return { from: today, to: today };
  return { from: timeOf(floorTo(now, HOUR)), to: timeOf(floorTo(now, HOUR) + HOUR) };
}

/** "Lowest and highest" asks for both. "Average high" and "highest rainfall" ask for what the tool does not give. */
function fitsStatistics(words: Word[], variables: Variable[]): boolean {
  const statistics = valuesOf(words, "statistic");
  const adds = (variable: Variable) => VARIABLES[variable].statistics[0] === "sum";
  const fit = statistics.every((statistic) =>
    variables.some((variable) => variable !== "conditions" && adds(variable) === (statistic === "sum")),
  );
  return fit && (new Set(statistics).size < 2 || variables.every(adds) || words.some(({ key }) => key === "and"));
}

/** The whole question as the tool's input. Undefined unless every word is accounted for, and none is the data's. */
async function readRequest(question: string, context: ReadContext): Promise<SlotReading<Request>> {
  const { beside: lastBeside, ...lastInput } = Beside.safeParse(context.previous).data ?? {};
  const previous = WeatherInput.safeParse(lastInput).data;
  const all = wordsIn(question);
  const isAbout = (words: Word[]) => words.some(({ meaning }) => meaning?.topic ?? meaning?.variable);
  if (!previous && !isAbout(all)) return undefined;
  const now = wallClock(context.timeZone)(context.now.getTime());
  const today = floorTo(now, DAY);
  const carriesOn = previous && (!isAbout(all) || all[0]?.key === "and" || valuesOf(all, "carriesOn").length > 0);
  const last = carriesOn ? previous : undefined;
  const [tense = last && wallOf(last.to) < today ? "past" : undefined] = valuesOf(all, "tense").sort().reverse();
  const when = readWhen(question, tense, context, last);
  const until = wallOf(when?.period?.to ?? "");
  const isSoon = until >= today && until <= lastDay(now);
  const where = when && (readWhere(when.rest, wordsIn(when.rest), isSoon) ?? readPair(when.rest, isSoon));
  if (!when || !where) return undefined;
  const words = where.rest;
  const compares = valuesOf(words, "compares").length > 0;
  if (compares && !where.beside) return undefined;
  const says = words.some(({ meaning = {} }) => Object.keys(meaning).some((key) => key !== "carriesOn"));
  if (!isAbout(words) && !(last && (says || where.place || when.period || when.hours || when.problem)))
    return undefined;

  const named = valuesOf(words, "variable");
  const statistics = valuesOf(words, "statistic");
  const general = statistics.length > 0 ? ["temperature" as const] : WEATHER;
  const variables = named.length > 0 ? named : isAbout(words) || !last ? general : last.variables;
  const [[every, otherEvery], [days, otherDays]] = [valuesOf(words, "every"), valuesOf(words, "days")];
  if (!fitsStatistics(words, variables) || otherEvery || otherDays) return undefined;

  const period = when.period ?? (last && { from: last.from, to: last.to }) ?? unnamedPeriod(words, !!when.hours, now);
  const ahead = period !== undefined && wallOf(period.to) >= today && (wallOf(period.from) > now || tense === "future");
  const catalogue = await context.data.catalogue();
  const own = await tablesWith(words, catalogue, context.data);
  const asked = [where.place, where.beside].flatMap((place) => (place ? { place, words, own, ahead } : []));
  const isOwn = where.place
    ? (await Promise.all(asked.map((each) => isOwnName(each, catalogue, context.data)))).includes(true)
    : !last && (own.length > 0 || catalogue.problems.length > 0) && !(ahead && named.length > 0 && tense === "future");
  // With no place and no word for the weather, "average temperature" is as likely a room's.
  const vague =
    !where.place && !previous && !words.some(({ key, meaning }) => meaning?.topic ?? /^(it|rain)/.test(key));
  // No table reads "how cold was it outside?", and with no place the tool answers from the same rows.
  const placeless = !(where.place ?? previous?.place ?? context.settings.place);
  const fromOwn = placeless && valuesOf(words, "topic").includes("outdoor") && words.some(({ key }) => key === "it");
  if ((isOwn && !fromOwn) || (vague && !ahead)) return undefined;
  const home = context.settings.place;
  for (const each of previous ? [] : asked) {
    const rooms = home && isSamePlace(each.place, home) ? [] : rivalRooms(each, catalogue);
    if (rooms.length > 0) return roomOrTown(question, each.place, rooms);
  }
  if (when.problem) return { doubt: { message: when.problem } };
  const end = question.length;
  if (!period) {
    // It says how the name was read, since a name that the data lacks is taken for a town.
    const message = where.place ? `For which period do you want the weather in ${where.place}?` : "For which period?";
    return { doubt: { message, span: { start: end, end } } };
  }

  const changed = named.length > 0 || statistics.length > 0;
  const statistic = changed || isAbout(words) ? (statistics.length === 1 ? statistics[0] : undefined) : last?.statistic;
  const hours = when.hours ?? (when.period ? undefined : last?.hours);
  const timed = period.from.length > 10;
  const byDay = !hours && !timed;
  const kept = last && !changed && (!when.period || last.every === "period") && !when.hours ? last.every : undefined;
  const onPlaceClock = when.period ? !byDay && !when.fromNow : Boolean(when.hours) || last?.clock === "place";
  const input: Request = {
    place: where.place ?? previous?.place,
    beside: where.place || !last ? where.beside : lastBeside,
    ...period,
    every:
      every ?? kept ?? (statistics.length > 0 || (compares && named.length > 0) ? "period" : byDay ? "day" : "hour"),
    variables,
    statistic,
    hours,
    days: days ?? (when.working ? "weekdays" : last?.days),
    fahrenheit: valuesOf(words, "fahrenheit")[0] ?? previous?.fahrenheit,
    clock: onPlaceClock ? "place" : undefined,
  };
  return { value: input, start: 0, end };
}

export const weatherWorkflow = defineWorkflow({
  name: "weather",
  triggers: [],
  slots: { request: { type: "custom", read: readRequest } },
  steps: ({ request }, { firstId }) => {
    if (!request) return undefined;
    const { beside, ...input } = request;
    const params = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined));
    if (!beside) return [{ id: firstId, tool: "weather", params }];
    return [input.place, beside].map((place, at) => ({
      id: firstId + at,
      tool: "weather",
      params: { ...params, place, compared: true },
    }));
  },
});
