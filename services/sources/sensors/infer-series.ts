import { quoteName } from "../../query/quote.js";
import type { Entry } from "../catalogue/entry.js";
import { quantityOf } from "./quantities.js";

const PLACE =
  /\b(room|sensor|device|location|station|site|zone|place|node|probe|logger|lab|laboratory|building|city)\b/;
const FEWEST_ROWS = 12;
/** Stricter than for a measurement, since a table of events must not pass for one of readings. */
const REGULAR_SHARE = 0.9;
const MOST_TRIED = 3;

/** Marks a table as a series when it holds a quantity that sensors measure, and each place's times keep a rate. */
export async function inferSeries({ info, stored }: Entry): Promise<void> {
  const time = info.columns.find(({ name, type }) => name === info.dateColumn && type === "timestamp");
  const measured = info.columns.some(
    ({ role, additive, label }) => role === "measure" && !additive && quantityOf(label),
  );
  if (info.series || !time || !measured || (stored.profile?.rowCount ?? 0) < FEWEST_ROWS) return;
  const groups = info.columns.filter(
    ({ role, name, calendar }) => (role === "category" || role === "key") && !calendar && !info.key.includes(name),
  );
  const places = groups.filter(({ label }) => PLACE.test(label));
  const choices = places.length > 0 ? [places] : [[], ...groups.slice(0, MOST_TRIED).map((column) => [column])];
  const { relation } = await stored.load();
  for (const by of choices.map((columns) => columns.map(({ name }) => name))) {
    const cell = `epoch_ms(${quoteName(time.name)})`;
    const partition = by.length > 0 ? `PARTITION BY ${by.map(quoteName)}` : "";
    const [regular] = await stored.answer(
      `WITH steps AS MATERIALIZED (SELECT ${cell} - lag(${cell}) OVER (${partition} ORDER BY ${cell}) AS step FROM ${relation})
       SELECT count(*) FILTER (abs(step - usual) < usual / 10) >= ${REGULAR_SHARE} * (count(*) - 1)
       FROM steps, (SELECT median(step) AS usual FROM steps)`,
    );
    if (regular !== true) continue;
    info.series = { time: time.name, by };
    return;
  }
}
