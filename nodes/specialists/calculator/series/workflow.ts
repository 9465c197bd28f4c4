import { dataOf } from "../../../../services/plan-steps.js";
import { misspeltRoom } from "../../../../services/sources/sensors/misspelt-room.js";
import { hourlyQuery } from "../../../../services/sources/sensors/read-series.js";
import { defineWorkflow, type SlotDoubt, type WorkflowPlan } from "../../../../state/workflow.js";
import { readSeriesRequest, type SeriesRequest } from "./read-request.js";
import { renderRequest } from "./render-request.js";
import { type Origin, originOf } from "./sides.js";

type Call = Omit<WorkflowPlan["steps"][number], "id">;

export const seriesWorkflow = defineWorkflow({
  name: "series",
  triggers: [],
  slots: { request: { type: "custom", read: readSeriesRequest } },
  async steps({ request }, { firstId, data, request: question }) {
    if (!request) return undefined;
    for (const { place } of request.sides) {
      const slip = place && (await misspeltRoom(place, question, data));
      if (slip) return slip;
    }
    const catalogue = await data.catalogue();
    const origins: Origin[] = [];
    for (const origin of request.sides.map((side) => originOf(side, catalogue))) {
      if (!origin || "doubt" in origin) return origin;
      origins.push(origin);
    }
    return planOf(request, origins, firstId);
  },
  render: ({ request }, context) => (request ? [renderRequest(request, context)] : []),
});

function planOf(request: SeriesRequest, origins: Origin[], firstId: number): WorkflowPlan | SlotDoubt {
  const { job, times, by, base, extreme, clipped, margin, today } = request;
  const { period, ...within } = times;
  if (!period?.from && origins.some((origin) => "variable" in origin)) {
    return { doubt: { message: "For which period? The weather needs one, such as last week." } };
  }
  const alike = origins.every(({ quantity }) => quantity === origins[0]?.quantity);
  // The user's own series must not stand in for a town that it is set against.
  const compared = alike && request.sides.filter(({ outdoor, place }) => outdoor || place).length > 1;
  const names = origins.map((origin) => {
    // Where it may stand in, the values are not known to be the town's, and do not bear its name.
    const label = "variable" in origin && !compared ? "outdoor" : origin.label;
    return (alike && job !== "correlation" && job !== "fit" ? label : `${label} ${origin.quantity}`)
      .replace(/[^\p{L}\d]+/gu, "_")
      .replace(/^(?=\d|time$)/, "room_");
  });
  const [a = "", b = ""] = names;
  const fetches = origins.map((origin, side): Call => {
    const named = { name: String(side), asksBack: true };
    if ("source" in origin)
      return { ...named, tool: "query", params: { ...hourlyQuery(origin.source, times, "value") } };
    const window = { from: period?.from, to: period?.to ?? today, ...within };
    return {
      ...named,
      tool: "weather",
      params: {
        place: origin.place,
        ...window,
        every: "hour",
        variables: [origin.variable],
        ...(compared && { compared }),
      },
    };
  });
  const [first = "", second = ""] = origins.map((origin, side) =>
    dataOf(firstId + side, "source" in origin ? "value" : origin.variable),
  );
  const threshold = base && `${base.value} ${base.unit}`;
  const gap = clipped ? `max(${a} - ${b}, 0)` : `${a} - ${b}`;
  const excess = !base ? gap : `max(${base.above ? `${a} - ${threshold}` : `${threshold} - ${a}`}, 0)`;
  const measures =
    job === "difference"
      ? [
          {
            name: `${extreme ?? "mean"}_difference`,
            expression: extreme ? `abs(${excess})` : excess,
            fn: extreme ?? "mean",
          },
          ...names.map((side) => ({ name: `mean_${side}`, expression: side, fn: "mean" })),
        ]
      : [
          job === "hours"
            ? { name: "time_warmer", expression: margin ? `${gap} - ${margin} K` : gap, fn: "hours_positive" }
            : { name: "degree_hour_count", expression: excess, fn: "integral" },
          { name: "time_covered", expression: excess, fn: "hours" },
        ];
  const work: Call[] =
    job === "correlation" || job === "fit"
      ? [{ name: "answer", tool: "fit", params: { y: first, x: second, every: by, names: { y: a, x: b } } }]
      : [
          { tool: "align", params: { series: { [a]: first, ...(second && { [b]: second }) } } },
          {
            name: "answer",
            tool: "series",
            params: { rows: dataOf(firstId + fetches.length), by, measures },
          },
        ];
  const steps = [...fetches, ...work].map((step, at) => ({ ...step, id: firstId + at }));
  const result = firstId + steps.length - 1;
  return {
    steps,
    result,
    parts: [{ text: `the ${job}`, steps: [result] }],
    assumptions: base?.assumed
      ? [{ name: "base temperature", value: base.value, unit: base.unit, from: "default" }]
      : [],
  };
}
