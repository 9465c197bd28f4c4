import { hourlyQuery } from "../../../../services/sources/sensors/read-series.js";
import { listOf, snakeCase } from "../../../../services/text/words.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import type { Fault } from "../../../../state/errors.js";
import type { Assumption } from "../../../../state/evidence.js";
import type { Part } from "../../../../state/plan.js";
import type { SlotDoubt, WorkflowContext, WorkflowPlan } from "../../../../state/workflow.js";
import { type Balance, balanceOf, hasSizes } from "./building.js";
import { type Papers, sentenceWith } from "./read-papers.js";
import { type Room, resolveRooms } from "./rooms.js";
import { layersFor, type Scope, scopeOf } from "./scope.js";
import type { HeatSlots } from "./slots.js";
import { HEAT } from "./wording.js";

type Add = (name: string, tool: string, params: object, more?: Partial<WorkflowPlan["steps"][number]>) => number;

const USUAL_TOPIC = "occupant heat generation";
/** Searched for as it stands, this would find the heat of batteries and engines. */
const BARE_TOPIC = /^(?:heat|thermal)[- ](?:generation|gains?|production|output|emissions?)$/i;
const COMPARISON =
  "Compare the quoted formulation with our heat balance, in three to five sentences: what each takes as input, what each yields, and where they would disagree. If only an abstract was read, say that no equation could be compared.";
const SAMPLE_ONLY =
  "No sensor data is configured, and the bundled sample has no such room. Pass yours with --data, or set AGENT_INFLUX_URL.";

const column = (step: number, name: string) => `\${step[${step}].data.*.${name}}`;
const value = (step: number) => `\${step[${step}].value}`;

function topicOf({ topic }: Papers): string {
  return topic && BARE_TOPIC.test(topic) ? `occupant ${topic}` : (topic ?? USUAL_TOPIC);
}

/** One room's steps, named with its position. */
function roomSteps(add: Add, at: number, { source }: Room, balance: Balance, scope: Scope, weather: number) {
  const query = hourlyQuery(source, scope, "indoor");
  const without = scope.except.map((day) => ({ not: { column: source.time, period: { from: day, to: day } } }));
  const indoor = add(`indoor ${at}`, "query", { ...query, filters: [...(query.filters ?? []), ...without] });
  const series = { indoor: column(indoor, "indoor"), outdoor: column(weather, "temperature") };
  const paired = add(`paired ${at}`, "align", { series });
  const coefficient = { expression: balance.coefficient, unit: "W/K", name: "heat loss coefficient" };
  // Without readings to apply it to, it is no finding.
  const loss = `${value(add(`coefficient ${at}`, "calculate", coefficient, { depends_on: [paired] }))} * (indoor - outdoor)`;
  const [low, high] = [-1, 1].map((sign) => `${(100 + sign * balance.uncertainty) / 100} * ${loss}`);
  const daily = [
    { name: "indoor", expression: "indoor", fn: "mean" },
    { name: "outdoor", expression: "outdoor", fn: "mean" },
    { name: "difference", expression: "indoor - outdoor", fn: "mean" },
    { name: "degree_hours", expression: "indoor - outdoor", fn: "integral" },
    { name: "power", expression: loss, fn: "mean", unit: "W" },
    { name: "energy", expression: loss, fn: "integral", unit: "kWh" },
    { name: "power_low", expression: low, fn: "mean", unit: "W" },
    { name: "power_high", expression: high, fn: "mean", unit: "W" },
    { name: "energy_low", expression: low, fn: "integral", unit: "kWh" },
    { name: "energy_high", expression: high, fn: "integral", unit: "kWh" },
    { name: "hours", expression: loss, fn: "hours" },
  ];
  const theirs = `${balance.people} * ${balance.heatPerPerson} W`;
  const whole = [
    ...daily,
    { name: "lowest_hour", expression: loss, fn: "min", unit: "W" },
    { name: "highest_hour", expression: loss, fn: "max", unit: "W" },
    { name: "hours_warmer_outside", expression: "outdoor - indoor", fn: "hours_positive" },
    { name: "people_equivalent", expression: `${loss} / (${balance.heatPerPerson} W)`, fn: "mean" },
    ...(balance.people
      ? [
          { name: "people_power", expression: theirs, fn: "mean", unit: "W" },
          { name: "people_energy", expression: theirs, fn: "integral", unit: "kWh" },
        ]
      : []),
  ];
  const rows = `\${step[${paired}].data}`;
  return {
    total: add(`total ${at}`, "series", { rows, measures: whole }),
    daily: add(`daily ${at}`, "series", { rows, by: "day", measures: daily }),
  };
}

/** Once if it holds for every room, and otherwise with its room's name. */
function assumptionsOf(rooms: Room[], balances: Balance[]): Assumption[] {
  const shared = (one: Assumption) =>
    balances.every(({ assumptions }) => assumptions.some((other) => JSON.stringify(other) === JSON.stringify(one)));
  return balances.flatMap(({ assumptions }, at) =>
    assumptions.map((each) => (shared(each) ? each : { ...each, name: `${each.name} in ${rooms[at]?.name}` })),
  );
}

function roomsFor(
  { rooms = [], papers }: HeatSlots,
  catalogue: Catalogue,
  request: string,
): Room[] | SlotDoubt | Fault {
  const found = resolveRooms(rooms, catalogue, request);
  const unknown = "doubt" in found && found.doubt.span;
  return unknown && catalogue.sample && papers?.wanted ? { code: "bad_input", message: SAMPLE_ONLY } : found;
}

export async function planHeat(slots: HeatSlots, context: WorkflowContext): Promise<WorkflowPlan | SlotDoubt> {
  const { request, settings, firstId } = context;
  const { place, papers, building } = slots;
  const found = roomsFor(slots, await context.data.catalogue(), request);
  if ("doubt" in found) return found;
  const scope = scopeOf(slots.when, request);
  if ("doubt" in scope) return scope;
  const [rooms, cause] = Array.isArray(found) ? [found] : [[], found];

  const steps: WorkflowPlan["steps"] = [];
  const add: Add = (name, tool, params, more) =>
    firstId +
    steps.push({ id: firstId + steps.length, name, tool, params: JSON.parse(JSON.stringify(params)), ...more }) -
    1;
  const { period, hours, days } = scope;
  // With no sensors to pair it with, the weather is fetched only if there is a place, and is not worth a question.
  const wanted = !cause || place || settings.place;
  const weather = wanted
    ? add("outdoor", "weather", { place, ...period, every: "hour", hours, days }, { asksBack: !cause })
    : firstId;
  const topic = papers?.wanted ? topicOf(papers) : undefined;
  const paper = topic ? [add("paper", "paper_formulation", { topic, pick: papers?.pick ?? "newest" })] : [];
  const balances = rooms.map((room) => balanceOf(layersFor(room, slots, settings)));
  const estimates = rooms.flatMap((room, at) =>
    balances[at] ? roomSteps(add, at, room, balances[at], scope, weather) : [],
  );
  const sideBySide = estimates.flatMap(({ daily }, at) =>
    ["power", "energy"].map((name) => [`${name}_${snakeCase(rooms[at]?.name ?? "")}`, column(daily, name)]),
  );
  const result =
    rooms.length > 1 ? add("rooms", "align", { series: Object.fromEntries(sideBySide) }) : estimates[0]?.daily;

  const asked = sentenceWith(HEAT, request) ?? "the heat estimate";
  const parts: Part[] = estimates.map(({ total, daily }, at) => ({
    text: rooms.length > 1 ? `the heat estimate for ${rooms[at]?.name}` : asked,
    steps: [total, daily],
  }));
  if (cause) parts.push({ text: asked, steps: [], cause });
  if (topic)
    parts.push({ text: papers?.asked === asked ? "the published model" : (papers?.asked ?? topic), steps: paper });
  const searched: Assumption[] =
    topic && topic !== papers?.topic ? [{ name: "topic of the search", value: topic, from: "default" }] : [];
  const overruled = [building?.all ?? {}, ...Object.values(building?.rooms ?? {})].some(
    (given) => given.heatLossCoefficient && hasSizes(given),
  );
  const names = rooms.flatMap(({ name, asked }) => name ?? asked ?? []);
  return {
    steps,
    result: result ?? paper[0] ?? null,
    parts,
    assumptions: [...assumptionsOf(rooms, balances), ...(cause ? [] : scope.assumptions), ...searched],
    notes: [
      ...rooms.flatMap(({ name, asked }) =>
        asked && !name ? `The data names no room, so its one indoor temperature is taken as that of ${asked}.` : [],
      ),
      ...(overruled && !cause ? ["H was given as one figure, so the room's sizes and air changes were not used."] : []),
    ],
    interpretation: `Heat gains${names.length > 0 ? ` of ${listOf(names)}` : ""} ${scope.words} (${settings.timeZone}), from the hourly difference between the indoor and the outdoor temperature${place ? ` in ${place}` : ""}${topic ? `; and the formulation of a published model of "${topic}"` : ""}`,
    commentary: topic ? { task: COMPARISON, steps: paper } : undefined,
  };
}
