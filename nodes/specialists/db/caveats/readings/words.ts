import { DateTime } from "luxon";
import pluralize from "pluralize";
import { describeColumn } from "../../../../../services/query/words/values.js";
import { formatLabel, formatNumber } from "../../../../../services/text/prose.js";
import { capitalize, listOf } from "../../../../../services/text/words.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Findings } from "./findings.js";

/** With how many rows hold the field and how many lack it, where that could be counted. */
export type Counted = Findings & { found?: number; blank?: number };

/** Of each kind. The others are counted. */
const MOST_NAMED = 5;
/** Beyond this, gaps of one reading are the sensor's habit, and only their number is news. */
const MOST_LONE = 2;

function groupsOf<T>(items: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

const more = (all: unknown[], noun: string, where = "") => {
  const count = all.length - MOST_NAMED;
  return count > 0
    ? `There ${count === 1 ? "is" : "are"} ${formatNumber(count)} more ${pluralize(noun, count)}${where}.`
    : [];
};

/** Sentences on gaps, ends, coverage and spikes. What `said` already tells of is left out. */
export function sayFindings(all: Counted[], table: TableInfo, zone: string, said: string[]): string[] {
  const columnOf = (name: string) => table.columns.find((column) => column.name === name);
  /** Empty for the time, which stands for whole rows. */
  const nameOf = (field: string) => {
    const column = columnOf(field);
    return field === table.series?.time ? "" : column ? describeColumn(column) : field;
  };
  // Lone blank cells are told of already, and are no silence of the sensor.
  const isTold = ({ field, gaps, missing, blank }: Counted) =>
    missing === blank &&
    missing === gaps.length &&
    said.some((sentence) => sentence.includes(` no ${nameOf(field)} and `));
  // Coverage is one figure for a field, so that must hold for all of its series.
  const told = (field: string) => all.every((each) => each.field !== field || each.missing === 0 || isTold(each));
  const findings = all.map((each) => (told(each.field) ? { ...each, gaps: [], missing: 0 } : each));
  const timeOf = (instant: number) =>
    formatLabel(DateTime.fromMillis(instant, { zone }).toFormat("yyyy-MM-dd'T'HH:mm:ss"));
  const placeOf = ({ tags }: Findings) =>
    tags
      .flatMap((tag, index) => {
        if (tag === null) return [];
        return /\p{L}{3}/u.test(tag) ? formatLabel(tag) : `${columnOf(table.series?.by[index] ?? "")?.label} ${tag}`;
      })
      .join(", ");
  const seriesCount = groupsOf(findings, ({ tags }) => tags).length;
  const fieldsOf = (group: Findings[], type?: "disjunction") =>
    listOf([...new Set(group.map(({ field }) => nameOf(field)))], type);
  const readingsOf = (group: Findings[], type?: "disjunction") => `${fieldsOf(group, type)} readings`.trim();
  const placesOf = (group: Findings[]) => {
    const places = [...new Set(group.map(placeOf))];
    if (places.length === 1) return places[0] ? ` for ${places[0]}` : ` in ${table.name}`;
    if (places.length === seriesCount) return "";
    return ` for ${places.length > MOST_NAMED ? `${formatNumber(places.length)} series` : listOf(places)}`;
  };
  /** The same flaw in several fields, and then in several places, is one sentence. */
  const merged = <T extends Findings>(items: T[], keyOf: (item: T) => unknown) =>
    groupsOf(
      groupsOf(items, (item) => [keyOf(item), item.tags]),
      (group) => [keyOf(group[0]), fieldsOf(group)],
    ).map(([first, ...others]) => ({ item: first[0], group: [first, ...others].flat() }));

  const everyGap = merged(
    findings.flatMap((each) => each.gaps.map((gap) => ({ ...each, gap }))),
    ({ gap }) => [gap.from, gap.to],
  ).sort((a, b) => b.item.gap.missing - a.item.gap.missing);
  const lone = everyGap.filter(({ item }) => item.gap.missing === 1);
  const scattered = lone.length > MOST_LONE ? lone.flatMap(({ group }) => group) : [];
  const gaps = scattered.length > 0 ? everyGap.filter((gap) => !lone.includes(gap)) : everyGap;
  const firstLone = scattered.reduce((first, { gap }) => Math.min(first, gap.from), Infinity);
  const gapSentences = gaps
    .slice(0, MOST_NAMED)
    .sort((a, b) => a.item.gap.from - b.item.gap.from)
    .map(({ item: { gap }, group }) => {
      const [from, to] = [timeOf(gap.from), timeOf(gap.to)];
      const [[day, start], [lastDay, end]] = [from.split(" at "), to.split(" at ")];
      const when = day === lastDay ? `on ${day} from ${start} to ${end}` : `from ${from} to ${to}`;
      return `There is a gap${placesOf(group)}: no ${readingsOf(group, "disjunction")} ${when}.`;
    });

  const edges = (["starts", "ends"] as const).flatMap((edge) =>
    merged(
      findings.filter((each) => each[edge] !== undefined),
      (each) => timeOf(each[edge] ?? 0).split(" at ")[0],
    )
      .slice(0, MOST_NAMED)
      .flatMap(({ group }) => {
        const times = group.map((each) => each[edge] ?? 0).sort((a, b) => a - b);
        const time = timeOf(times.at(edge === "starts" ? 0 : -1) ?? 0);
        if (said.some((sentence) => sentence.includes(`the data ${edge} on ${time.split(" at ")[0]}`))) return [];
        const readings = `the ${readingsOf(group)}${placesOf(group)} ${edge === "starts" ? "start" : "end"}`;
        return `The period runs beyond the data: ${readings} on ${time}.`;
      }),
  );

  const totals = groupsOf(findings, ({ field }) => field).flatMap((group) => {
    const found = group.reduce((sum, each) => sum + (each.found ?? NaN), 0);
    const expected = group.reduce((sum, each) => sum + each.missing, found);
    return expected > found && found > 0 ? { found, expected, group } : [];
  });
  const coverage = groupsOf(totals, ({ found, expected }) => [found, expected]).map((same) => {
    const [{ found, expected }, group] = [same[0], same.flatMap((total) => total.group)];
    const percent = formatNumber(Math.floor((1000 * found) / expected) / 10);
    const subject = fieldsOf(group) ? `Coverage of ${fieldsOf(group)}` : "Coverage";
    return `${subject} is ${percent}%: ${formatNumber(found)} of ${formatNumber(expected)} expected readings.`;
  });

  const spikes = findings
    .flatMap((each) => each.spikes.map((spike) => ({ each, ...spike })))
    .sort((a, b) => a.time - b.time);
  const spikeSentences = spikes.slice(0, MOST_NAMED).map(({ each, time, value }) => {
    const amount = [formatNumber(value), columnOf(each.field)?.unit].join(" ").replace(/ (%?)$/, "$1");
    const subject = capitalize(`${fieldsOf([each])}${placesOf([each])} has a spike`);
    return `${subject}: ${amount} on ${timeOf(time)}, far from the readings beside it. It is included like any other.`;
  });
  return [
    gapSentences,
    more(gaps, "gap", ", none longer"),
    scattered.length > 0
      ? `There are ${formatNumber(scattered.length)} gaps of a single reading${placesOf(scattered)}, the first on ${timeOf(firstLone)}.`
      : [],
    edges,
    coverage,
    spikeSentences,
    more(spikes, "spike", ", also included"),
  ].flat();
}
