import { AssayError } from "../../state/errors.js";
import { dateOf, floorTo } from "./clock.js";
import type { Place } from "./places.js";
import { DAY, fieldOf, NoValues, type Readings, readSeries, SeriesReply } from "./series-reply.js";
import { askOpenMeteo, type WeatherContext } from "./service.js";
import { type Quantity, VARIABLES } from "./variables.js";

export const FIRST_DAY = Date.UTC(1940, 0, 1);

/** The start of the forecast's last day. */
export const lastDay = (now: number): number => floorTo(now, DAY) + 15 * DAY;

/** For this long the archive may lack a day, or revise it. */
const UNSETTLED = 7 * DAY;
const CACHE_SECONDS = { settled: 30 * 86_400, recent: 3600, forecast: 900 };

export interface SeriesRequest {
  place: Place;
  quantities: Quantity[];
  /** Hours come in GMT. Days are cut by the service, at the offset that `timeZone` has today. */
  step: Readings["step"];
  timeZone: string;
  /** Both included, and within the service's reach. */
  first: number;
  last: number;
}

export interface Stitched {
  step: Readings["step"];
  /** By instant or date. */
  rows: Map<number, (number | null)[]>;
  /** Why one of two services gave nothing. */
  problems: string[];
}

function fetchDays(route: "archive" | "forecast", request: SeriesRequest, context: WeatherContext): Promise<Readings> {
  const { place, quantities, step, first, last } = request;
  const fields = [...new Set(quantities.map((quantity) => fieldOf(quantity, step)))].join(",");
  const query = {
    latitude: String(place.latitude),
    longitude: String(place.longitude),
    start_date: dateOf(first),
    end_date: dateOf(last),
    ...(step === "hour" ? { hourly: fields, timezone: "GMT" } : { daily: fields, timezone: request.timeZone }),
  };
  const age = last < context.now().getTime() - UNSETTLED ? "settled" : "recent";
  const cacheSeconds = CACHE_SECONDS[route === "archive" ? age : route];
  return askOpenMeteo(
    route,
    {
      query,
      cacheSeconds,
      schema: SeriesReply,
      read: (reply, service) => readSeries(reply, quantities, step, service),
    },
    context,
  );
}

/** The archive gives the past and the forecast the rest, with any last days that the archive still lacks. */
export async function fetchSeries(request: SeriesRequest, context: WeatherContext): Promise<Stitched> {
  const { first, last } = request;
  const now = context.now().getTime();
  const today = floorTo(now, DAY);
  const rows: Stitched["rows"] = new Map();
  const faults: AssayError[] = [];
  let step = request.step;
  const take = async (route: "archive" | "forecast", from: number, to: number) => {
    try {
      const readings = await fetchDays(route, { ...request, first: from, last: to }, context);
      step = readings.step;
      for (const [index, time] of readings.times.entries()) {
        const known = rows.get(time);
        rows.set(
          time,
          readings.values.map((cells, column) => known?.[column] ?? cells[index] ?? null),
        );
      }
    } catch (error) {
      if (!(error instanceof AssayError) || error.code === "cancelled") throw error;
      faults.push(error);
    }
  };

  let rest = first;
  if (first < now - DAY && !request.quantities.some(({ variable }) => VARIABLES[variable].forecastOnly)) {
    const end = last <= now ? last : today - 1;
    await take("archive", first, end);
    const filled = [...rows].findLast(([time, cells]) => time <= end && cells.some((cell) => cell !== null))?.[0];
    const next = filled === undefined ? first : filled + (step === "day" ? DAY : DAY / 24);
    const lags = next <= end && end >= today - UNSETTLED && faults.every((fault) => fault instanceof NoValues);
    rest = lags ? Math.max(next, today - UNSETTLED) : end + 1;
    if (lags && next === rest) faults.length = 0;
  }
  if (rest <= last) await take("forecast", rest, last);
  if (rows.size === 0 && faults[0]) throw faults[0];
  return { step, rows, problems: faults.map(({ message }) => message) };
}
