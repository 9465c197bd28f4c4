import { valueAt } from "../../../../services/text/cells.js";
import { name, restated } from "../../../../services/text/prose.js";
import { meanOf } from "../../../../services/text/tallies.js";
import type { Prose } from "../../../../state/evidence.js";
import type { Table } from "../../../../state/table.js";
import type { WorkflowRenderContext } from "../../../../state/workflow.js";
import { balanceOf } from "./building.js";
import { estimate, meaning } from "./render-estimate.js";
import { resolveRooms } from "./rooms.js";
import { layersFor, type Scope, scopeOf } from "./scope.js";
import type { HeatSlots } from "./slots.js";

const FORMULA = "Q = H × (T_in − T_out), with H = Σ U·A + ρ·c·V·n";

/** What one source gave, when there is no estimate to put it in. */
function loneMean(table: Table | undefined, column: string, subject: string, { words }: Scope): Prose[] {
  if (!table) return [];
  if (!table.rows.some((_, row) => typeof valueAt(table, row, column) === "number"))
    return [["There is no reading of ", name(`${subject} ${words}`), "."]];
  return [["The hourly values of ", name(subject), " averaged ", meanOf(table, column), " ", name(words), "."]];
}

function outdoorSource({ source = "" }: Table): Prose {
  const place = /^Open-Meteo, for (.+)/.exec(source)?.[1];
  return place
    ? ["The outdoor temperature is for ", name(place), " (weather data by Open-Meteo.com)."]
    : ["The outdoor temperature is from ", name(source), "."];
}

function limits({ hours, days }: Scope, timeZone: string, table: Table): Prose[] {
  const holidays = days === "weekdays" ? ", and a public holiday counts as a weekday" : "";
  return [
    "This assumes a steady state, with no heat stored in the walls or passed to other rooms, and that the sensors stand for the whole room and the outdoor series for the site.",
    [
      "Each hour's indoor mean is paired with that hour's outdoor value, in ",
      restated(
        `${timeZone} time; both end days count${hours ? `, ${hours.to} itself does not` : ""}${holidays}.`,
        table,
      ),
    ],
  ];
}

export function renderHeat(slots: HeatSlots, context: WorkflowRenderContext): Prose[][] {
  const { result, worded, settings, catalogue } = context;
  const scope = scopeOf(slots.when);
  if ("doubt" in scope) return [];
  const found = resolveRooms(slots.rooms ?? [], catalogue, "");
  const rooms = (Array.isArray(found) ? found : []).map((room, at) => {
    const [indoor, coefficient, total, daily] = ["indoor", "coefficient", "total", "daily"].map(
      (step) => result(`${step} ${at}`)?.table,
    );
    const label = room.name ?? room.asked ?? "the room";
    const balance = balanceOf(layersFor(room, slots, settings));
    return { label, indoor, worked: coefficient && total && daily && { label, balance, coefficient, total, daily } };
  });
  const estimates = rooms.flatMap(({ worked }) => worked ?? []);
  const [first] = estimates;
  const outdoor = result("outdoor")?.table;
  const lacking = [
    ...rooms.flatMap(({ label, indoor, worked }) =>
      worked ? [] : loneMean(indoor, "indoor", `the temperature in ${label}`, scope),
    ),
    ...(first ? [] : loneMean(outdoor, "temperature", "the outdoor temperature", scope)),
  ];
  const credit = outdoor ? [outdoorSource(outdoor)] : [];
  return [
    ...estimates.map((each) => estimate(each, scope, context)),
    first
      ? lacking
      : [
          "I have no heat estimate, as it needs indoor and outdoor temperatures for the same hours.",
          ...lacking,
          ...credit,
        ],
    meaning(estimates),
    first
      ? [
          ["The method is a heat balance: ", name(FORMULA), "."],
          ...credit,
          ...limits(scope, settings.timeZone, first.total),
        ]
      : [],
    worded("paper"),
    result("paper")?.passages.length
      ? [
          [
            "Our formula, beside it, is ",
            name(FORMULA),
            ": heat gain Q from the indoor and outdoor temperatures, the U-value and area A of each outer surface, the density ρ and specific heat c of air, the volume V and the air change rate n.",
          ],
        ]
      : [],
  ];
}
