import { type AddStep, dataOf } from "../../../../services/plan-steps.js";
import { hourlyQuery } from "../../../../services/sources/sensors/read-series.js";
import type { Balance } from "./building.js";
import type { Room } from "./rooms.js";
import type { Scope } from "./scope.js";

export type Modelled = Room & { balance: Balance; unit?: string };

const value = (step: number) => `\${step[${step}].value}`;

/** One room's steps, named with its position. */
export function roomSteps(
  add: AddStep,
  at: number,
  { source, balance, unit }: Modelled,
  scope: Scope,
  weather: number,
) {
  const query = hourlyQuery(source, scope, "indoor");
  const without = scope.except.map((day) => ({ not: { column: source.time, period: { from: day, to: day } } }));
  const indoor = add("query", { ...query, filters: [...(query.filters ?? []), ...without] }, { name: `indoor ${at}` });
  const series = { indoor: dataOf(indoor, "indoor"), outdoor: dataOf(weather, "temperature") };
  const paired = add("align", { series }, { name: `paired ${at}` });
  const coefficient = { expression: balance.coefficient, unit: "W/K", name: "heat loss coefficient" };
  // Without readings to apply it to, it is no finding.
  const worked = add("calculate", coefficient, { name: `coefficient ${at}`, depends_on: [paired] });
  const inside = unit ? "indoor" : "(0 °C + indoor * delta(1 °C))";
  const difference = `${inside} - outdoor`;
  const loss = `${value(worked)} * (${difference})`;
  const [low, high] = [-1, 1].map((sign) => `${(100 + sign * balance.uncertainty) / 100} * ${loss}`);
  const daily = [
    { name: "indoor", expression: inside, fn: "mean" },
    { name: "outdoor", expression: "outdoor", fn: "mean" },
    { name: "difference", expression: difference, fn: "mean" },
    { name: "degree_hours", expression: difference, fn: "integral" },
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
    { name: "hours_warmer_outside", expression: `outdoor - ${inside}`, fn: "hours_positive" },
    { name: "people_equivalent", expression: `${loss} / (${balance.heatPerPerson} W)`, fn: "mean" },
    ...(balance.people
      ? [
          { name: "people_power", expression: theirs, fn: "mean", unit: "W" },
          { name: "people_energy", expression: theirs, fn: "integral", unit: "kWh" },
        ]
      : []),
  ];
  const rows = dataOf(paired);
  return {
    total: add("series", { rows, measures: whole }, { name: `total ${at}` }),
    daily: add("series", { rows, by: "day", measures: daily }, { name: `daily ${at}` }),
  };
}
