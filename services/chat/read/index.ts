import { stat } from "node:fs/promises";
import { posix } from "node:path";
import type { Batch, ReadOptions } from "./batch.js";
import { exportOf, filesUnder, loneFile, textOf } from "./files.js";
import { readLines } from "./lines.js";
import { readRecords } from "./records.js";
import { isDayFile, slackReader, workspaceOf } from "./slack.js";

export type { Batch, DescribeImage, ReadOptions, Skipped } from "./batch.js";

export async function* readExport(path: string, options: ReadOptions): AsyncGenerator<Batch> {
  const found = await stat(path);
  if (!found.isDirectory()) {
    for (const file of loneFile(path, found.size).files) yield* readLines(file, options.timeZone);
    return;
  }
  const source = exportOf(await filesUnder(path));
  const workspace = await workspaceOf(source, ".");
  yield workspace.batch;
  for (const file of source.files.filter(({ name }) => isDayFile(name))) {
    const text = await textOf(file);
    yield readRecords(
      { file: file.name, text, records: JSON.parse(text) },
      slackReader(workspace, posix.dirname(file.name)),
    );
  }
}
