import { join } from "node:path";
import { tsImport } from "tsx/esm/api";
import { medians } from "./medians.mjs";

const { countRows, startInfluxd } = await tsImport("../tests/support/influxdb.ts", import.meta.url);

const ROUNDS = 31;
const DAYS = 365;
const [START, END] = ["2022-12-31T23:00:00Z", "2023-12-31T23:00:00Z"];
const QUESTION = "Daily mean temperature in Greenhouse in 2023";
const DIRECT = `SELECT mean(temperature) FROM climate WHERE room = 'Greenhouse' AND time >= '${START}' AND time < '${END}'
  GROUP BY time(1d) tz('Europe/Madrid')`;

const pointAt = (_, minute) => {
  const fields = `temperature=${(18 + 6 * Math.sin(minute / 229)).toFixed(2)},humidity=${50 + (minute % 17)}`;
  return `climate,room=Greenhouse ${fields} ${Date.parse(START) + minute * 60_000}000000`;
};

// Every `ask` has the server work out the means. Warm are the process, the schema (read again every few seconds),
// and for the target also the gaps and spikes, which are kept for a minute.
export async function run({ createAssay, folder }) {
  const server = await startInfluxd();
  const counter = await countRows(server.url);
  const opened = [];
  try {
    const settings = await server.load("bench", Array.from({ length: DAYS * 1440 }, pointAt));
    for (const more of [{}, { cacheSeconds: 0 }, { influxUrl: counter.url }]) {
      const home = join(folder, `home-${opened.length}`);
      opened.push(await createAssay({ home, timeZone: "Europe/Madrid", offline: true, ...settings, ...more }));
    }
    const [repeating, forgetting, counted] = opened;
    const [{ values }] = await server.query(DIRECT, "bench");
    for (const assay of opened) {
      const { rows } = await assay.table((await assay.ask(QUESTION)).result);
      const agrees = rows.length === DAYS && rows.every(([, mean], day) => Math.abs(mean - values[day][1]) < 1e-9);
      if (!agrees) throw new Error("Assay's daily means are not those of the direct query.");
    }
    const sent = () => [...counter.rows.values()].reduce((sum, rows) => sum + rows, 0);
    const moved = sent();
    counter.rows.clear();
    await counted.ask(QUESTION);
    if (sent() < DAYS) throw new Error("A repeated question was not answered by the server.");

    const against = (assay, rounds) =>
      medians(
        rounds,
        () => server.query(DIRECT, "bench"),
        () => assay.ask(QUESTION),
      );
    const [[direct, repeated], [beside, first]] = [await against(repeating, ROUNDS), await against(forgetting, 3)];
    const ms = (time) => `${Math.round(time)} ms`;
    return [
      {
        name: "A year's daily means from InfluxDB, with gaps and spikes known ÷ (1.5 × the direct query + 50 ms)",
        ratio: repeated / (1.5 * direct + 50),
        target: 1,
        detail: `${ms(repeated)} against ${ms(direct)}; ${ms(first)} against ${ms(beside)} when gaps and spikes are searched for too`,
      },
      {
        name: "Rows moved from InfluxDB ÷ days",
        ratio: moved / DAYS,
        target: 1.25,
        detail: `${moved} rows for ${DAYS * 1440} points, with the schema and the search for gaps and spikes`,
      },
    ];
  } finally {
    await Promise.all(opened.map((assay) => assay.close()));
    counter.stop();
    await server.stop();
  }
}
