import { DateTime } from "luxon";
import type { Found, Period, SlotDoubt } from "../../state/workflow.js";

const UNITS = ["day", "week", "month", "year"] as const;
const UNIT = `(${UNITS.join("|")})`;
/** "The day before yesterday" and "the week after next" count from today, and are not among them. */
const NEIGHBOUR = new RegExp(
  String.raw`\b(?:the )?(?:(?:previous|prior|preceding|following) ${UNIT}|${UNIT} (?:before|after)(?: that)?(?= *(?:$|[,.?!]|instead|please)))\b`,
  "i",
);

/** In a follow-up, "the week before" is the whole calendar week before the one that the `last` period lies in. */
export function findNeighbouringPeriod(
  text: string,
  last: Period | undefined,
): Found<Required<Period>> | SlotDoubt | undefined {
  const match = NEIGHBOUR.exec(text);
  const unit = UNITS.find((name) => name === (match?.[1] ?? match?.[2])?.toLowerCase());
  if (!match || !unit || !last?.from) return undefined;
  const span = { start: match.index, end: match.index + match[0].length };
  const startOf = (time: string) => DateTime.fromISO(time.slice(0, 10), { zone: "utc" }).startOf(unit);
  if (!last.to || !startOf(last.from).equals(startOf(last.to))) {
    const message = `The last period was not within one ${unit}, so I cannot tell which is "${match[0]}". Give its dates.`;
    return { doubt: { message, span } };
  }
  const first = startOf(last.from).plus({ [unit]: /following|after/i.test(match[0]) ? 1 : -1 });
  return { ...span, value: { from: first.toFormat("yyyy-MM-dd"), to: first.endOf(unit).toFormat("yyyy-MM-dd") } };
}
