import { cell, name } from "../../../../services/text/prose.js";
import { capitalize } from "../../../../services/text/words.js";
import { describePeriod } from "../../../../services/time/describe.js";
import type { Prose } from "../../../../state/evidence.js";
import type { Table } from "../../../../state/table.js";
import type { WorkflowRenderContext } from "../../../../state/workflow.js";
import type { SeriesRequest } from "./read-request.js";
import { renderSeries } from "./render.js";

/** Words the answer in the question's own terms, and credits the weather service. */
export function renderRequest(request: SeriesRequest, context: WorkflowRenderContext): Prose[] {
  const table = context.result("answer")?.table;
  if (!table) return [];
  const credits = request.sides.flatMap((_, side): Prose[] => {
    const source = context.result(String(side))?.table?.source;
    return source?.startsWith("Open-Meteo") ? [name(`Weather data by ${source.replace("Open-Meteo", "$&.com")}.`)] : [];
  });
  const isFit = request.job === "correlation" || request.job === "fit";
  return [...(isFit ? context.worded("answer") : sentencesOn(request, table, context)), ...credits];
}

function sentencesOn(
  { job, sides, times, by, base, extreme, clipped, margin }: SeriesRequest,
  table: Table,
  context: WorkflowRenderContext,
): Prose[] {
  const [first, second] = sides.map(({ room, place, outdoor }, side) => {
    // The user's own series, standing in for the service, is not known to be the town's.
    const named = room ?? (context.result(String(side))?.table?.source?.startsWith("Open-Meteo") ? place : undefined);
    return named ? `in ${named}` : outdoor || place ? "outdoors" : "indoors";
  });
  const { period, days, hours } = times;
  const when = [period && describePeriod(period), days && `on ${days}`, hours && `from ${hours.from} to ${hours.to}`];
  const quantity = sides[0]?.quantity ?? "temperature";
  const above = `${margin ? `more than ${margin} kelvin ` : ""}above that ${second}`;
  const what =
    job === "hours"
      ? `the time for which the hourly mean temperature ${first} was ${above}`
      : base
        ? `the temperature ${first} ${base.above ? "above" : "below"} ${base.value} ${base.unit}`
        : extreme
          ? `the ${extreme === "max" ? "largest" : "smallest"} hourly difference between the ${quantity} ${first} and ${second}`
          : `the ${quantity} ${first} ${clipped ? "above" : "minus"} that ${second}`;
  const lead = (subject: string) => name(capitalize([...when, subject].filter(Boolean).join(", ")));
  if (by) {
    const columns = table.columns.slice(0, 2);
    const answer = renderSeries({ tool: "series", table: { ...table, columns } }, context) ?? [];
    return [[lead(`this is ${what}`), `, by ${by}. `, answer[0] ?? ""], ...answer.slice(1)];
  }
  const value = (column: number) => cell(table, 0, column);
  if (job !== "difference")
    return [[lead(what), job === "hours" ? " is " : " adds up to ", value(0), ", in ", value(1), " of readings."]];
  return [
    [lead(what), extreme ? " is " : " averages ", value(0), "."],
    ["The means are ", value(1), name(` ${first} and `), value(2), name(` ${second}.`)],
  ];
}
