import { formatLabel } from "../../../services/text/prose.js";
import { capitalize, listOf } from "../../../services/text/words.js";
import { dateOf, floorTo, instantOf, wallClock } from "../../../services/weather/clock.js";
import { FIRST_DAY, fetchSeries, lastDay } from "../../../services/weather/history.js";
import { findPlace, type Place } from "../../../services/weather/places.js";
import { DAY, HOUR, NoValues } from "../../../services/weather/series-reply.js";
import { PLACE_CREDIT, WEATHER_CREDIT } from "../../../services/weather/service.js";
import { VARIABLES } from "../../../services/weather/variables.js";
import { AssayError } from "../../../state/errors.js";
import type { Result, ToolContext } from "../../../state/specialist.js";
import { outputsOf, type WeatherInput, windowOf } from "./input.js";
import { describeWindow, isWanted, missingValues, type Sample, tabulate } from "./tabulate.js";

/** A table's `source` is this, followed by the place. */
export const SERVICE_SOURCE = "Open-Meteo, for ";

/** Days are made from hours up to this length. Past it the service's own days are far less to fetch. */
const EXACT_DAYS = 2 * 366;
const MOST_HOURLY_DAYS = 10 * 366;

/** The part of the window that the service reaches. Days are kept only whole. */
function withinReach(input: WeatherInput, zone: string, now: number) {
  const asked = windowOf(input);
  const wall = wallClock(zone);
  const grain = input.every === "hour" || input.from.length > 10 ? HOUR : DAY;
  const from = Math.max(floorTo(asked.from, HOUR), -floorTo(-wall(FIRST_DAY), grain));
  const to = Math.min(asked.to, floorTo(wall(lastDay(now) + DAY), grain));
  const cuts = [
    from > asked.from && "Open-Meteo's history starts in 1940",
    to < asked.to && `Open-Meteo's forecast ends on ${formatLabel(dateOf(to - 1))}`,
  ].filter((cut) => cut !== false);
  if (from >= to)
    throw new AssayError("declined", `${cuts[0]}, so I cannot give the weather ${describeWindow(input)}.`);
  return { from, to, warnings: cuts.map((cut) => `${cut}, so the rest of the period is left out.`) };
}

function clockWarnings(place: Place, zone: string, configured: string, instants: number[]): string[] {
  const [own, home] = [wallClock(place.timeZone ?? configured), wallClock(configured)];
  if (instants.every((instant) => own(instant) === home(instant))) return [];
  return zone === configured
    ? [`Times are in ${configured}, the configured zone. The clocks of ${place.label} differ (${place.timeZone}).`]
    : [`Days and times are those of ${place.label} (${zone}), not of ${configured}.`];
}

export async function fromService(name: string, input: WeatherInput, context: ToolContext): Promise<Result> {
  const { timeZone: configured } = context.settings;
  const now = context.now().getTime();
  const needsHours = input.every === "hour" || Boolean(input.hours) || input.from.length > 10 || input.to.length > 10;
  const reach = withinReach(input, configured, now);
  const length = (reach.to - reach.from) / DAY;
  if (needsHours && length > MOST_HOURLY_DAYS)
    throw new AssayError("declined", "Weather by the hour is limited to 10 years at once. Ask for less, or by day.");
  const unrecorded = input.variables.map((variable) => VARIABLES[variable]).find(({ forecastOnly }) => forecastOnly);
  if (unrecorded && reach.from < floorTo(wallClock(configured)(now), DAY))
    throw new AssayError("declined", `The ${unrecorded.label} is only forecast. Ask how much rain fell instead.`);

  const place = await findPlace(name, context);
  const onOwnClock = input.clock ? input.clock === "place" : input.every !== "hour" && input.from.length === 10;
  const zone = (onOwnClock && place.timeZone) || configured;
  const { from, to, warnings: cuts } = withinReach(input, zone, now);
  const [start, end] = [instantOf(from, zone), instantOf(to, zone)];
  const wall = wallClock(zone);
  const quantities = outputsOf(input);
  // A sum or a chance is stamped at the end of its hour, and a row at the start.
  const lags = quantities.map(({ variable, statistic }) =>
    statistic === "sum" || variable === "precipitation_chance" ? HOUR : 0,
  );
  const lastHour = Math.min(end - 1 + Math.max(...lags), lastDay(now) + DAY - 1);
  const range =
    needsHours || length <= EXACT_DAYS
      ? { step: "hour" as const, first: start, last: floorTo(lastHour, HOUR) }
      : { step: "day" as const, first: from, last: to - DAY };
  const { rows, step, problems } = await fetchSeries({ place, quantities, timeZone: zone, ...range }, context);
  if (step === "day" && needsHours) throw new NoValues("Open-Meteo sent days, and no values by the hour.");

  const samples: Sample[] = [];
  if (step === "day") {
    for (let day = from; day < to; day += DAY)
      samples.push({ wall: day, cells: rows.get(day) ?? lags.map(() => null), forecast: day + DAY > wall(now) });
  } else {
    // The service's hours need not fall on the zone's.
    const [known = 0] = rows.keys();
    for (let at = known - floorTo(known - start, HOUR); floorTo(wall(at), HOUR) < to; at += HOUR) {
      const cells = lags.map((lag, index) => rows.get(at + lag)?.[index] ?? null);
      samples.push({ wall: floorTo(wall(at), HOUR), cells, forecast: at + Math.max(...lags) > now });
    }
  }
  const wanted = samples.filter((sample) => isWanted(sample.wall, input));
  if (wanted.length === 0) throw new AssayError("declined", `There are no hours ${describeWindow(input)}.`);
  if (wanted.every(({ cells }) => cells.every((cell) => cell === null)))
    throw new NoValues(problems[0] ?? `Open-Meteo has no values for ${place.label} ${describeWindow(input)}.`);

  const size = step === "day" ? DAY : HOUR;
  const missing = missingValues(wanted, input, size, "Open-Meteo");
  const [first = 0] = rows.keys();
  const past = step === "hour" && input.every === "hour" ? (wall(first) - floorTo(wall(first), HOUR)) / 60_000 : 0;
  const what = listOf(input.variables.map((variable) => VARIABLES[variable].label));
  const by = input.every === "period" ? "" : `, by ${input.every}`;
  return {
    table: tabulate(wanted, input, size),
    source: SERVICE_SOURCE + place.label,
    interpretation: `${capitalize(what)} in ${place.label} ${describeWindow(input)}${by} (${zone}), from Open-Meteo`,
    citations: [WEATHER_CREDIT, PLACE_CREDIT],
    complete: missing.complete && cuts.length === 0,
    warnings: [
      ...cuts,
      ...problems,
      ...missing.warnings,
      ...clockWarnings(place, zone, configured, [start, end]),
      ...(past ? [`Each hour's value is the one at ${past} minutes past.`] : []),
      ...(step === "day" ? ["The days are Open-Meteo's own, which ignore changes of the clocks."] : []),
    ],
  };
}
