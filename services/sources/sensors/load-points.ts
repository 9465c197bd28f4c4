import { basename } from "node:path";
import { formatNumber } from "../../text/prose.js";
import { uniqueName } from "../catalogue/names.js";
import { asUtf8 } from "../files/formats/decode.js";
import type { Loader } from "../files/loading.js";
import type { Workspace } from "../files/part.js";
import { badFile } from "../files/paths.js";
import { Collected, type Tally } from "./collected.js";
import { nanoseconds, readSeries } from "./line-protocol.js";
import { readLines } from "./points.js";

/** Adds a file's points to their measurements, and gives a warning on the lines that are none. */
async function collect(path: string, measurements: Map<string, Collected>, workspace: Workspace): Promise<string[]> {
  const file = basename(path);
  const known = new Map<string, { measurement: Collected; id: number }>();
  async function learn(written: string) {
    const series = readSeries(written);
    if ("fault" in series) return series;
    const name = series.measurement;
    const measurement = measurements.get(name) ?? new Collected(name, await workspace.newFile());
    measurements.set(name, measurement);
    measurement.files.add(file);
    const found = { measurement, id: measurement.seriesId(series.tags) };
    known.set(written, found);
    return found;
  }
  let faults: Tally | undefined;
  const note = (number: number, fault: string) => {
    faults = { count: (faults?.count ?? 0) + 1, place: faults?.place ?? `line ${number} ${fault}` };
  };
  for await (const batch of readLines(await asUtf8(path, workspace))) {
    const touched = new Set<Collected>();
    for (const { number, database, read } of batch) {
      const time = "series" in read && read.time ? nanoseconds(read.time) : undefined;
      if ("fault" in read) note(number, read.fault);
      else if (read.time && !time) note(number, "has a Unix time that is out of range");
      else {
        const series = known.get(read.series) ?? (await learn(read.series));
        if ("fault" in series) note(number, series.fault);
        else {
          series.measurement.add(series.id, time, read.fields, () => `line ${number} of ${file}`);
          workspace.sizes.admit(path, series.measurement, ...series.measurement.size);
          series.measurement.databases.add(database);
          touched.add(series.measurement);
        }
      }
    }
    for (const measurement of touched) await measurement.flush();
  }
  if (known.size === 0) {
    throw badFile(path, `${faults ? `is not line protocol: ${faults.place}` : "holds no points"}. Export it again.`);
  }
  if (!faults) return [];
  const lines = faults.count === 1 ? `1 line of ${file} is` : `${formatNumber(faults.count)} lines of ${file} are`;
  return [`${lines} not line protocol and left out: ${faults.place}.`];
}

/** One table for each measurement, whichever files hold its points. A later file's value replaces an earlier one's. */
export const loadPoints: Loader = async (files, { schema, workspace, report, attempt }) => {
  const measurements = new Map<string, Collected>();
  const faults: string[] = [];
  for (const { path } of files) {
    report(`reading ${basename(path)}`);
    faults.push(...(await attempt([path], () => collect(path, measurements, workspace))));
  }
  const tables = [];
  const taken = new Set<string>();
  for (const [index, measurement] of [...measurements.values()].entries()) {
    report(`loading ${measurement.name}`);
    const relation = `${schema}.t${index}`;
    const { name, warnings = [], ...rest } = await measurement.load(relation, workspace);
    tables.push({
      relation,
      description: { ...rest, name: uniqueName(name, taken), warnings: [...warnings, ...faults] },
    });
  }
  return tables;
};
