import type { Diner } from "../../../../services/food/records.js";
import { name } from "../../../../services/text/prose.js";
import type { Prose } from "../../../../state/evidence.js";

/** A longer list is left to the table. */
const LINES_PER_ITEM = 5;

function lineOf(diner: Diner): Prose {
  const { record, diet, preference, allergies, likes, dislikes, notes, recorded_as } = diner;
  const labelled = Object.entries({ allergies, likes, dislikes, notes }).map(
    ([label, value]) => value && `${label}: ${value}`,
  );
  const facts =
    record === "found"
      ? [diet, preference, ...labelled]
      : [record === "ambiguous" ? "ambiguous record, not used" : record];
  const spelt = recorded_as ? ` (recorded as "${recorded_as}")` : "";
  return ["\n- ", name(`${diner.name}${spelt}: ${facts.filter(Boolean).join("; ")}.`.replace(/\s+/g, " "))];
}

export function dinerLines(diners: Diner[], items: number): Prose[] {
  const shown = diners.slice(0, LINES_PER_ITEM * items).map(lineOf);
  return shown.length < diners.length ? [...shown, "\nThe table has the others."] : shown;
}
