import { dataOf, stepList } from "../../../../services/plan-steps.js";
import { listOf, snakeCase } from "../../../../services/text/words.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import type { Fault } from "../../../../state/errors.js";
import type { Assumption } from "../../../../state/evidence.js";
import type { Part } from "../../../../state/plan.js";
import type { SlotDoubt, WorkflowContext, WorkflowPlan } from "../../../../state/workflow.js";
import { balanceOf, hasSizes } from "./building.js";
import { type Papers, sentenceWith } from "./read-papers.js";
import { type Modelled, roomSteps } from "./room-steps.js";
import { columnOf, type Room, resolveRooms } from "./rooms.js";
import { layersFor, scopeOf } from "./scope.js";
import type { HeatSlots } from "./slots.js";
import { HEAT } from "./wording.js";

/** No room is ever this warm in °C. */
const HOTTEST = 45;
const CELSIUS: Assumption = { name: "unit of the indoor temperature", value: "°C", from: "default" };
const USUAL_TOPIC = "occupant heat generation";
/** Searched for as it stands, this would find the heat of batteries and engines. */
const BARE_TOPIC = /^(?:heat|thermal)[- ](?:generation|gains?|production|output|emissions?)$/i;
const COMPARISON =
  "Compare the quoted formulation with our heat balance, in three to five sentences: what each takes as input, what each yields, and where they would disagree. If only an abstract was read, say that no equation could be compared.";
const SAMPLE_ONLY =
  "No sensor data is configured, and the bundled sample has no such room. Pass yours with --data, or set AGENT_INFLUX_URL.";

function topicOf({ topic }: Papers): string {
  return topic && BARE_TOPIC.test(topic) ? `occupant ${topic}` : (topic ?? USUAL_TOPIC);
}

/** Once if it holds for every room, and otherwise with its room's name. */
function assumptionsOf(rooms: Modelled[]): Assumption[] {
  const lists = rooms.map(({ balance, unit }) => [...balance.assumptions, ...(unit ? [] : [CELSIUS])]);
  const shared = (one: Assumption) =>
    lists.every((list) => list.some((other) => JSON.stringify(other) === JSON.stringify(one)));
  return lists.flatMap((list, at) =>
    list.map((each) => (shared(each) ? each : { ...each, name: `${each.name} in ${rooms[at]?.name}` })),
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
  const catalogue = await context.data.catalogue();
  const found = roomsFor(slots, catalogue, request);
  if ("doubt" in found) return found;
  const scope = scopeOf(slots.when, request);
  if ("doubt" in scope) return scope;
  const [measured, cause] = Array.isArray(found) ? [found] : [[], found];
  const columns = measured.map(({ source }) => columnOf(source, catalogue));
  const notCelsius = columns.find((each) => (!each?.unit || each.unitAssumed) && Number(each?.min) > HOTTEST);
  if (notCelsius) {
    const message = `${notCelsius.header} has no unit, and is too high for °C. Put the unit in its name, or in the setting catalogue.`;
    return { doubt: { message } };
  }
  const rooms = measured.map((room, at) => {
    return { ...room, balance: balanceOf(layersFor(room, slots, settings)), unit: columns[at]?.unit };
  });

  const { steps, add } = stepList(firstId);
  const { period, hours, days } = scope;
  // With no sensors to pair it with, the weather is fetched only if there is a place, and is not worth a question.
  const wanted = !cause || place || settings.place;
  const weather = wanted
    ? add("weather", { place, ...period, every: "hour", hours, days }, { name: "outdoor", asksBack: !cause })
    : firstId;
  const topic = papers?.wanted ? topicOf(papers) : undefined;
  const paper = topic ? [add("paper_formulation", { topic, pick: papers?.pick ?? "newest" }, { name: "paper" })] : [];
  const estimates = rooms.map((room, at) => roomSteps(add, at, room, scope, weather));
  const sideBySide = estimates.flatMap(({ daily }, at) =>
    ["power", "energy"].map((name) => [`${name}_${snakeCase(rooms[at]?.name ?? "")}`, dataOf(daily, name)]),
  );
  const result =
    rooms.length > 1
      ? add("align", { series: Object.fromEntries(sideBySide) }, { name: "rooms" })
      : estimates[0]?.daily;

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
    assumptions: [...assumptionsOf(rooms), ...(cause ? [] : scope.assumptions), ...searched],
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
