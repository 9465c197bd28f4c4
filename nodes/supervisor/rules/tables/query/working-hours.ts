import type { Filter } from "../../../../../state/query.js";
import { spanOf, type Token, tagged } from "../tokens.js";
import type { Draft } from "./draft.js";

const hasPart = ({ filter }: Token<"filter">) => "part" in filter && /^(weekday|day_type)$/.test(filter.part ?? "");
const isOneDay = ({ filter }: Token<"filter">) =>
  "period" in filter && filter.period.from !== undefined && filter.period.from === filter.period.to;

/** Hours with a name, as "at night" has, give way to times beside them. Otherwise the answer says what they are. */
export function settleNamedHours(draft: Draft): void {
  const isNamed = (token: Token) => !/\d|noon\b(?<!afternoon)|midnight|midday/i.test(draft.typed(token));
  const ranges = draft.all("filter").filter(({ filter, inherited }) => "hours" in filter && !inherited);
  for (const named of ranges.filter(isNamed)) {
    if (!("hours" in named.filter)) continue;
    const words = draft.typed(named);
    const outside = /\b(outside|out of)\b/i.test(words);
    const times = ranges.find((each) => !isNamed(each));
    const first = Math.min(named.start, times?.start ?? Infinity);
    const last = Math.max(named.start, times?.start ?? 0);
    const between = draft.tokens.filter(({ start }) => start > first && start < last);
    const days = draft.all("filter").filter(hasPart);
    if (times && !between.some((token) => tagged(token, "versus", "than", "or", "and"))) {
      // The days belong to the definition when they stand within it or straight after it.
      const own = days.filter(
        (each) => each.start > named.start && /^[\s,]*(on )?$/i.test(draft.scope.text.slice(times.end, each.start)),
      );
      const filter: Filter = { not: { all: [times, ...own].map((each) => each.filter) } };
      if (outside) draft.drop(...own, ...between.filter((token) => tagged(token, "not")));
      if (outside) draft.replace(times, { ...times, filter, ...spanOf(named, times) });
      draft.drop(named);
      continue;
    }
    const { column, hours } = named.filter;
    const working = /\b(work|working|office|business) hours/i.test(words);
    if (!working || days.length > 0 || draft.all("filter").some(isOneDay)) {
      draft.note(`I took "${words}" to be ${hours.from} to ${hours.to}.`);
      continue;
    }
    const usual = outside ? { from: hours.to, to: hours.from } : hours;
    const within: Filter = {
      all: [
        { column, hours: usual },
        { column, part: "day_type", op: "in", value: ["weekday"] },
      ],
    };
    draft.note(`I took working hours to be ${usual.from} to ${usual.to}, Monday to Friday.`);
    draft.replace(named, { ...named, filter: outside ? { not: within } : within });
  }
}
