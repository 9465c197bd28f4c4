import { columnIndex } from "../../../../services/text/cells.js";
import { cell, figure, name, restated, series } from "../../../../services/text/prose.js";
import { capitalize } from "../../../../services/text/words.js";
import type { Prose } from "../../../../state/evidence.js";
import type { RenderContext } from "../../../../state/specialist.js";
import type { Table } from "../../../../state/table.js";
import type { Balance } from "./building.js";
import type { Scope } from "./scope.js";

interface Estimate {
  label: string;
  balance: Balance;
  coefficient: Table;
  total: Table;
  daily: Table;
}

/** More days than this, for each of the `items` that the answer has room for, are left to the table. */
const DAYS_PER_ITEM = 2;

function reader(table: Table, exact = false) {
  const value = (column: string, row = 0) => Number(table.rows[row]?.[columnIndex(table, column)]);
  const shown = (column: string, row = 0): Prose => {
    const { unit } = table.columns[columnIndex(table, column)] ?? {};
    const coarse = !exact && (unit === "W" || !unit) && Math.abs(value(column, row)) >= 10;
    return cell(table, row, columnIndex(table, column), { exact, whole: coarse });
  };
  return { value, shown };
}

function byDay(daily: Table, { items, tone }: RenderContext): Prose[] {
  const { value, shown } = reader(daily, tone === "technical");
  const rows = daily.rows.map((_, row) => row);
  const day = (row: number): Prose =>
    value("power", row) > 0
      ? [shown("power", row), " and ", shown("energy", row), " on ", shown("day", row)]
      : ["no estimate on ", shown("day", row), " (no warmer inside than outside)"];
  if (rows.length < 2) return [];
  if (rows.length <= DAYS_PER_ITEM * items)
    return [["By day: ", rows.map((row) => [row > 0 ? "; " : "", day(row)]), "."]];
  const [least = 0, ...others] = rows.toSorted((a, b) => value("power", a) - value("power", b));
  return [["By day it ran from ", day(least), " to ", day(others.at(-1) ?? least), "; the result table has each day."]];
}

/** The figures of one room, the answer first. */
export function estimate(
  { label, balance, coefficient, total, daily }: Estimate,
  { words }: Scope,
  context: RenderContext,
): Prose[] {
  const { value, shown } = reader(total, context.tone === "technical");
  const temperatures = [shown("indoor"), " inside and ", shown("outdoor"), " outside"];
  if (!(value("power") > 0)) {
    return [
      [
        name(capitalize(label)),
        " was on average no warmer than the outdoor air ",
        name(words),
        " (",
        temperatures,
        "), so a heat balance gives no estimate of its gains.",
      ],
      "Heat flowed in rather than out, which is what a negative value in the result table means.",
    ];
  }
  const source = balance.direct
    ? ""
    : balance.guessed
      ? ", worked out partly from default sizes"
      : ", worked out from the room's sizes";
  const warmerOutside = value("hours_warmer_outside") > 0;
  return [
    [
      "Heat gains in ",
      name(label),
      " averaged ",
      shown("power"),
      " (range ",
      shown("power_low"),
      " to ",
      shown("power_high"),
      ") ",
      name(words),
      ": ",
      shown("energy"),
      " (",
      shown("energy_low"),
      " to ",
      shown("energy_high"),
      ") over ",
      shown("hours"),
      ", and at most that came from its users.",
    ],
    ...byDay(daily, context),
    [
      "It was on average ",
      temperatures,
      ", a difference of ",
      shown("difference"),
      " (",
      shown("degree_hours"),
      " in all), and the heat loss coefficient H is ",
      cell(coefficient, 0, 0),
      source,
      ".",
    ],
    [
      "The result scales with H, and the range takes H as uncertain by ",
      restated(`${balance.uncertainty}%`, total),
      warmerOutside ? "; the highest hour gave " : ["; single hours ran from ", shown("lowest_hour"), " to "],
      shown("highest_hour"),
      ".",
    ],
    ...(warmerOutside
      ? [
          [
            "For ",
            shown("hours_warmer_outside"),
            " it was warmer outside, which lowers the totals: the method gives no estimate of gains for those hours.",
          ],
        ]
      : []),
  ];
}

/** What the figure is and is not, beside what people typically give off. */
export function meaning(estimates: Estimate[]): Prose[] {
  const gaining = estimates.filter(({ total }) => reader(total).value("power") > 0);
  if (gaining.length === 0) return [];
  const beside = gaining.map(({ label, balance, total }): Prose => {
    const { value, shown } = reader(total);
    const each = figure(balance.heatPerPerson, { kind: "query", description: "heat per person", table: total.id }, "W");
    const where = estimates.length > 1 ? [" in ", name(label)] : "";
    const equals = [
      "At ",
      each,
      " of sensible heat per person, it would take ",
      shown("people_equivalent"),
      " people to give off that much",
      where,
    ];
    if (!balance.people) return [equals, "."];
    const more =
      value("people_power") > value("power")
        ? ", which is more than the balance allows, so H or the head count is off"
        : "";
    const count = restated(`${balance.people} ${balance.people === 1 ? "person gives" : "people give"} off `, total);
    return [equals, "; ", count, series([shown("people_power"), shown("people_energy")]), more, "."];
  });
  return [
    "A heat balance yields all gains together, heating, equipment and sun included, so this is a ceiling for the people's share and not a measure of it.",
    ...beside,
  ];
}
