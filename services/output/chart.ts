import { scaleLinear } from "d3-scale";
import { AssayError } from "../../state/errors.js";
import type { Table } from "../../state/table.js";
import { formatNumber } from "../text/prose.js";
import { capitalize } from "../text/words.js";
import { type Series, seriesOf } from "./series.js";
import { element, label } from "./svg.js";

const WIDTH = 800;
const MARGIN = 24;
const MOST = { bars: 50, panels: 4, dots: 60, titleCharacters: 84, labelCharacters: 30 };
const COLOURS = ["#2563eb", "#ea580c", "#059669", "#9333ea", "#ca8a04", "#0891b2", "#db2777", "#4b5563"];
export const MOST_LINES = COLOURS.length;
const GRID = "#e5e7eb";
const CHARACTER = 7;

type Values = Series["panels"][number]["values"];
type Drawing = { shapes: string[]; height: number };

/** Lines for a course in time and bars for the rest, one panel for each measure. It says what it leaves out. */
export function chart(table: Table, title: string): string {
  const series = seriesOf(table);
  if (!series) {
    const advice = 'Ask for a figure "by" something, or write it as .csv';
    throw new AssayError("bad_input", `A chart needs rows with a label and a number. ${advice}.`);
  }
  const { times, groups, panels } = series;
  if (times && new Set(groups).size > MOST_LINES) {
    throw new AssayError("bad_input", `A chart holds at most ${MOST_LINES} lines. Ask about fewer groups.`);
  }
  const notes = [
    !times && table.row_count > MOST.bars && `First ${MOST.bars} of ${formatNumber(table.row_count)} rows.`,
    panels.length > MOST.panels && `First ${MOST.panels} of ${panels.length} measures.`,
    table.complete === false && "The source cut the result short.",
    table.source && `Source: ${table.source}`,
  ];
  const caption = capitalize(title);
  const drawings: Drawing[] = [
    ...linesOf(caption).map((line) => text(line, { "font-size": 15, "font-weight": "bold" })),
    ...panels
      .slice(0, MOST.panels)
      .flatMap(({ title, values }) => [
        text(title, { fill: "#4b5563" }),
        times ? lines(series, times, values) : bars(series.labels, values),
      ]),
    text(notes.filter(Boolean).join(" "), { fill: "#6b7280", "font-size": 11 }),
  ];
  let height = MARGIN / 2;
  const placed = drawings.map((drawing) => {
    height += drawing.height;
    return element("g", { transform: `translate(0 ${height - drawing.height})` }, drawing.shapes);
  });
  height += MARGIN / 2;
  const page = { xmlns: "http://www.w3.org/2000/svg", width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}` };
  const type = { role: "img", "font-family": "Helvetica, Arial, sans-serif", "font-size": 12, fill: "#111827" };
  const paper = element("rect", { width: WIDTH, height, fill: "#ffffff" });
  return `${element("svg", { ...page, ...type }, [label("title", {}, caption), paper, ...placed])}\n`;
}

const text = (words: string, look: Record<string, string | number>): Drawing => ({
  shapes: [label("text", { x: MARGIN, y: 16, ...look }, words)],
  height: 24,
});

const linesOf = (title: string) => title.match(new RegExp(`\\S.{0,${MOST.titleCharacters}}(?=\\s|$)|\\S+`, "g")) ?? [];

function short(name: string): string {
  const characters = [...name];
  return characters.length > MOST.labelCharacters ? `${characters.slice(0, MOST.labelCharacters - 1).join("")}…` : name;
}

/** From zero, so that lengths compare truly. */
function extent(values: Values): [number, number] {
  const low = values.reduce<number>((least, value) => Math.min(least, value ?? 0), 0);
  const high = values.reduce<number>((most, value) => Math.max(most, value ?? 0), 0);
  return [low, high === low ? 1 : high];
}

function bars(allLabels: string[], allValues: Values): Drawing {
  const names = allLabels.slice(0, MOST.bars).map(short);
  const values = allValues.slice(0, MOST.bars);
  const left = MARGIN + Math.max(...names.map(({ length }) => length)) * CHARACTER + 8;
  const x = scaleLinear(extent(values), [left, WIDTH - MARGIN - 100]);
  const shapes = values.flatMap((value, row) => {
    const y = row * 24;
    const [from, to] = [x(Math.min(0, value ?? 0)), x(Math.max(0, value ?? 0))];
    return [
      label("text", { x: left - 8, y: y + 14, "text-anchor": "end" }, names[row] ?? ""),
      element("rect", { x: from, y: y + 1, width: to - from, height: 18, fill: COLOURS[0] ?? "" }),
      label("text", { x: to + 6, y: y + 14 }, value === null ? "no value" : formatNumber(value)),
    ];
  });
  return { shapes, height: values.length * 24 + 8 };
}

function lines({ labels, groups }: Series, times: number[], values: Values): Drawing {
  const [top, bottom] = [10, 260];
  const y = scaleLinear(extent(values), [bottom, top]).nice(5);
  const ticks = y.ticks(5);
  const left = MARGIN + Math.max(...ticks.map((tick) => formatNumber(tick).length)) * CHARACTER + 8;
  const right = WIDTH - MARGIN - (groups ? MOST.labelCharacters * CHARACTER : 40);
  const moments = [...new Map(times.map((time, row) => [time, labels[row] ?? ""]))].sort(([a], [b]) => a - b);
  const x = scaleLinear([moments[0]?.[0] ?? 0, moments.at(-1)?.[0] ?? 1], [left + 16, right]);
  const grid = ticks.flatMap((tick) => [
    element("line", { x1: left, x2: right, y1: y(tick), y2: y(tick), stroke: GRID }),
    label("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, formatNumber(tick)),
  ]);
  let free = Number.NEGATIVE_INFINITY;
  const axis = moments.flatMap(([time, name]) => {
    if (x(time) < free) return [];
    free = x(time) + name.length * CHARACTER + 16;
    return [label("text", { x: x(time), y: bottom + 18, "text-anchor": "middle" }, name)];
  });
  const paths = [...new Set(groups ?? [undefined])].flatMap((group, index) => {
    const colour = COLOURS[index] ?? "";
    const rows = [...times.keys()].filter((row) => groups?.[row] === group);
    const points = rows.map((row) => {
      const value = values[row];
      return typeof value === "number" ? { cx: x(times[row] ?? 0), cy: y(value) } : undefined;
    });
    // A missing value breaks the line.
    const d = points.map((point, at) =>
      point ? `${points[at - 1] ? "L" : "M"}${point.cx.toFixed(1)} ${point.cy.toFixed(1)}` : "",
    );
    const dots = points.filter((_, at) => rows.length <= MOST.dots || !(points[at - 1] || points[at + 1]));
    return [
      element("path", { d: d.join(""), fill: "none", stroke: colour, "stroke-width": 2, "stroke-linejoin": "round" }),
      ...dots.flatMap((point) => (point ? [element("circle", { ...point, r: 3, fill: colour })] : [])),
      ...(group === undefined
        ? []
        : [label("text", { x: right + 16, y: top + 12 + index * 18, fill: colour }, short(group))]),
    ];
  });
  return { shapes: [...grid, ...axis, ...paths], height: bottom + 32 };
}
