import { findRooms, findTimes, type Times } from "../../../../services/sources/sensors/read-series.js";
import { blanked } from "../../../../services/text/spans.js";
import { findNeighbouringPeriod } from "../../../../services/time/neighbouring-period.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import type { ReadContext, SlotReading } from "../../../../state/workflow.js";
import { GRAIN_NAMES, type Grain } from "./clock.js";
import { FORMS } from "./forms.js";
import { completed, originOf, readSide, type Side } from "./sides.js";

export interface SeriesRequest {
  job: "difference" | "hours" | "degree-hours" | "correlation" | "fit";
  /** A difference is the first less the second, and a fit is of the first against the second. */
  sides: Side[];
  times: Times;
  by?: Grain;
  /** Only the times at which the first is above the second count. */
  clipped?: boolean;
  /** For `hours`: the kelvin by which the first must be above the second. */
  margin?: number;
  /** In place of the mean difference: the hourly one that is furthest from zero, or nearest to it. */
  extreme?: "min" | "max";
  /** For degree-hours of one side. */
  base?: { above: boolean; value: number; unit: string; assumed: boolean };
  /** Today's date, which ends a period that has no end. */
  today: string;
}

const LONGEST_QUESTION = 400;
const USUAL_BASE = 18;
const CUE =
  /difference|gap|minus| [-−] |warmer|hotter|colder|cooler|correlat|\bfit\b|regress|slope|degree[ -]hour|delta[ -]?t|Δt|compare.*\bout|\b(?:follow|track|depend on|related? to|vary with)\b/i;
const LEAD =
  /^(?:(?:and|please|can you|could you|what(?:['’]s| is| was| were| are)?|how many|show(?: me)?|give me|tell me|calculate|compute|find|work out|get|is there|was there|the|an?|any|for|on average|total)\b[\s,]*)*/i;
const BY = /\b(?:(?:by|per|for each|for every|each) (hour|day|week|month)|(dai|week|month)ly|(day) by day)\b/i;
const BASE =
  /\b(?:(above|over|below|under) (?:a base (?:temperature )?of )?|(?:with |at |to |using )?(?:a )?base (?:temperature )?(?:of )?)(-?\d+(?:\.\d+)?) ?(?:(?:°|deg(?:rees?)?) ?)?(c(?:elsius)?|f(?:ahrenheit)?)?(?![\p{L}\d])/iu;

const BARE = /^(?:\s|\b(?:how|about|now|only|just|instead|same|that|it|in|for|the)\b)*$/i;

const tidy = (text: string) =>
  text
    .replace(/\bon average\b|[?!;:]|\.\s*$/gi, " ")
    .replace(/\s+/g, " ")
    .replace(/^[\s,]+|(?:[\s,]|\b(?:for|on|in|during|over|from|and|please)\b)+$/gi, "")
    .replace(LEAD, "");

/** Takes the whole question or none of it. */
export async function readSeriesRequest(question: string, context: ReadContext): Promise<SlotReading<SeriesRequest>> {
  const cued = CUE.test(question);
  if (question.length > LONGEST_QUESTION || !(cued || context.previous)) return undefined;
  const last = !cued && isRequest(context.previous) ? context.previous.times.period : undefined;
  const neighbour = findNeighbouringPeriod(question, last);
  if (neighbour && "doubt" in neighbour) {
    const { start = 0, end = 0 } = neighbour.doubt.span ?? {};
    return BARE.test(tidy(question.slice(0, start) + question.slice(end))) ? neighbour : undefined;
  }
  const found = neighbour ? { ...neighbour, value: { period: neighbour.value } } : findTimes(question, context);
  if (found && "doubt" in found) return undefined;
  let rest = (found ? [found, ...(found.also ?? [])] : []).reduce(blanked, question);
  const grain = BY.exec(rest)?.slice(1).find(Boolean)?.toLowerCase().replace("dai", "day");
  const by = GRAIN_NAMES.find((name) => name === grain);
  rest = rest.replace(BY, " ");
  const today = new Intl.DateTimeFormat("en-CA", { timeZone: context.timeZone }).format(context.now);
  const catalogue = await context.data.catalogue();
  const request = !cued
    ? changed(context.previous, tidy(rest), { times: found?.value, by }, catalogue)
    : shaped(rest, { times: found?.value ?? {}, by, today }, catalogue);
  return request && { value: request, start: 0, end: question.length };
}

function shaped(
  text: string,
  common: Pick<SeriesRequest, "times" | "by" | "today">,
  catalogue: Catalogue,
): SeriesRequest | undefined {
  const [baseWords = "", way, value, scale = ""] = (/degree[ -]hour/i.test(text) && BASE.exec(text)) || [];
  const words = tidy(text.replace(baseWords, " "));
  for (const { job, pattern, quantity: implied } of FORMS) {
    const { a, b, q, r, kind, most, least, clipped, margin, loosely, whether } = pattern.exec(words)?.groups ?? {};
    if (a === undefined) continue;
    const [first, second, shared] = [a, b, q ?? r].map((side) => (side === undefined ? {} : readSide(side, catalogue)));
    if (b === undefined && /\b(above|than)\b/i.test(a)) continue;
    if (!first || !second || !shared || shared.room || shared.place || shared.outdoor || (q && r)) continue;
    const quantity = shared.quantity ?? implied ?? first.quantity ?? second.quantity;
    if (implied && [first, second].some((side) => side.quantity && side.quantity !== implied)) continue;
    if (b === undefined) {
      const above = way ? /above|over/i.test(way) : /cooling/i.test(kind ?? "");
      // With no unit, a base that only makes sense in Fahrenheit is not taken for Celsius.
      if ((value && !scale && Number(value) > 40) || (value && !way && !kind)) return undefined;
      if (!value && !kind)
        return first.room && !first.outdoor ? { ...common, job, sides: [first, { outdoor: true }] } : undefined;
      const base = {
        above,
        value: Number(value ?? USUAL_BASE),
        assumed: !value,
        unit: /^f/i.test(scale) ? "°F" : "°C",
      };
      const indoors = first.room !== undefined || first.indoor;
      if (indoors && first.outdoor) return undefined;
      // Heating degree-hours are the outdoor air's, which a room's own temperature would not give.
      if (indoors && kind && !way) return undefined;
      return { ...common, job, base, sides: [{ ...first, outdoor: !indoors }] };
    }
    if (baseWords) continue;
    const sides = completed(first, second, quantity);
    // Whether one room was warmer than another is a comparison, which has a row for each.
    if (!sides || (whether && sides.every(isIndoors))) continue;
    const extreme = most ? "max" : least ? "min" : undefined;
    const request: SeriesRequest = {
      ...common,
      job,
      sides,
      extreme,
      clipped: Boolean(clipped),
      margin: margin ? Number(margin) : undefined,
    };
    if (isOurs(request, implied !== undefined || loosely !== undefined, catalogue)) return request;
  }
  return undefined;
}

/** What one table answers alone stays with the questions on tables, unless it is in `ownWords` that they lack. */
function isOurs({ job, sides }: SeriesRequest, ownWords: boolean, catalogue: Catalogue): boolean {
  const [first, second] = sides.map((side) => originOf(side, catalogue));
  if (!first || !second || sides.every(({ place }) => place) || JSON.stringify(sides[0]) === JSON.stringify(sides[1]))
    return false;
  if (!sides.some(({ quantity }) => quantity) && !catalogue.tables.some(({ series }) => series)) return false;
  if ("doubt" in first || "doubt" in second) {
    const isOutside = !sides.every(isIndoors);
    return isOutside && [first, second].every((origin) => !("doubt" in origin && origin.forModel));
  }
  if (
    job === "difference" &&
    (first.quantity !== second.quantity || [first, second].some((it) => "source" in it && it.source.additive))
  )
    return false;
  if (!("source" in first && "source" in second) || first.source.table !== second.source.table) return true;
  if (job === "correlation" && !ownWords)
    return JSON.stringify(first.source.filters) !== JSON.stringify(second.source.filters);
  return (
    job !== "difference" ||
    ownWords ||
    catalogue.tables.some(({ name, series }) => series && name === first.source.table)
  );
}

const isIndoors = ({ outdoor, place }: Side) => !outdoor && !place;

const isRequest = (value: unknown): value is SeriesRequest =>
  typeof value === "object" && value !== null && "sides" in value;

/** A follow-up may change the times, the grouping, and the room if there is only one. */
function changed(
  previous: unknown,
  words: string,
  { times, by }: Partial<SeriesRequest>,
  catalogue: Catalogue,
): SeriesRequest | undefined {
  if (!isRequest(previous)) return undefined;
  const [room] = findRooms(words, catalogue);
  const rest = room ? words.slice(0, room.start) + words.slice(room.end) : words;
  const rooms = new Set(previous.sides.filter(isIndoors).map((side) => side.room));
  if (!BARE.test(rest) || !(room ?? times ?? by) || (room && rooms.size !== 1)) return undefined;
  const sides = previous.sides.map((side) => (isIndoors(side) && room ? { ...side, room: room.value } : side));
  return { ...previous, sides, times: { ...previous.times, ...times }, by: by ?? previous.by };
}
