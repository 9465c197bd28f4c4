import { DateTime } from "luxon";
import pluralize from "pluralize";
import { formatLabel, formatNumber } from "../../../../../services/text/prose.js";
import { capitalize, listOf } from "../../../../../services/text/words.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Findings } from "./findings.js";

/** With how many rows hold the field and how many lack it, where that could be counted. */
export type Counted = Findings & { found?: number; blank?: number };

/** Of each kind. The others are counted. */
const MOST_NAMED = 5;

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
  // Lone blank cells are told of already, and are no silence of the sensor.
  const isTold = ({ field, gaps, missing, blank }: Counted) =>
    missing === blank &&
    missing === gaps.length &&
    said.some((sentence) => sentence.includes(` no ${columnOf(field)?.label} and `));
  const findings = all.map((each) => (isTold(each) ? { ...each, gaps: [], missing: 0 } : each));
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
    listOf([...new Set(group.map(({ field }) => columnOf(field)?.label ?? field))], type);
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

  const gaps = merged(
    findings.flatMap((each) => each.gaps.map((gap) => ({ ...each, gap }))),
    ({ gap }) => [gap.from, gap.to],
  ).sort((a, b) => b.item.gap.missing - a.item.gap.missing);
  const gapSentences = gaps
    .slice(0, MOST_NAMED)
    .sort((a, b) => a.item.gap.from - b.item.gap.from)
    .map(({ item: { gap }, group }) => {
      const [from, to] = [timeOf(gap.from), timeOf(gap.to)];
      const [[day, start], [lastDay, end]] = [from.split(" at "), to.split(" at ")];
      const when = day === lastDay ? `on ${day} from ${start} to ${end}` : `from ${from} to ${to}`;
      return `There is a gap${placesOf(group)}: no ${fieldsOf(group, "disjunction")} readings ${when}.`;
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
        const readings = `the ${fieldsOf(group)} readings${placesOf(group)} ${edge === "starts" ? "start" : "end"}`;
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
    return `Coverage of ${fieldsOf(group)} is ${percent}%: ${formatNumber(found)} of ${formatNumber(expected)} expected readings.`;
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
    edges,
    coverage,
    spikeSentences,
    more(spikes, "spike", ", also included"),
  ].flat();
}
