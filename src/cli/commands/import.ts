import { ImportError, problemText } from "../../../services/import/problems.js";
import { holdsPeople } from "../../../services/people/import/index.js";
import { counted } from "../../../services/text/prose.js";
import type { ImportSummary } from "../../../services/waste/contract.js";
import { wasteService } from "../../../services/waste/index.js";
import { nameOf } from "../../../services/waste/record.js";
import { AssayError } from "../../../state/errors.js";
import { DEFAULT_USER } from "../../../state/user.js";
import { Kind } from "../../../state/waste.js";
import { engineOptions } from "../engine-options.js";
import { EXIT } from "../exit.js";
import type { Flags } from "../flags.js";
import type { Run } from "../program.js";
import type { Terminal } from "../terminal.js";
import { progressTo } from "../view/progress.js";
import { type Line, pad, section, spaced, widest } from "../view/text.js";
import { importPeopleFile } from "./import-people.js";

const OUTCOMES = ["created", "updated", "unchanged"] as const;

function summaryLines(summary: ImportSummary): Line[] {
  const kinds = Kind.options.filter((kind) => OUTCOMES.some((outcome) => summary[outcome][kind] > 0));
  if (kinds.length === 0) return ["There were no rows to import."];
  const row = (name: string, cells: readonly string[]) =>
    pad(name, widest(kinds)) + cells.map((cell) => pad(cell, 11, "left")).join("");
  const counts = (kind: Kind) => OUTCOMES.map((outcome) => summary[outcome][kind].toLocaleString("en-US"));
  return [[{ text: row("", OUTCOMES), look: "bold" }], ...kinds.map((kind) => row(kind, counts(kind)))];
}

function updatedLines({ updated, first_updated }: ImportSummary): Line[] {
  if (first_updated.length === 0) return [];
  const more = Object.values(updated).reduce((sum, count) => sum + count, 0) - first_updated.length;
  const rest = more > 0 ? ` and ${more.toLocaleString("en-US")} more` : "";
  return [
    `Updated: ${first_updated.map(nameOf).join(", ")}${rest}.`,
    '"assay audit ID" shows what a record held before.',
  ];
}

async function importWaste(path: string, flags: Flags, terminal: Terminal): Promise<void> {
  if (flags.replace) {
    throw new AssayError("bad_input", `--replace is for people, and ${path} is no file with names and managers.`);
  }
  const { options, settings } = engineOptions(flags);
  const waste = wasteService({ settings, now: options.now ?? (() => new Date()) });
  try {
    const author = { user: DEFAULT_USER, route: "import" } as const;
    const summary = await (await waste.own()).import(path, author, progressTo(terminal, "quiet"));
    if (flags.json) terminal.printJson(summary);
    else
      terminal.print(
        spaced([summaryLines(summary), updatedLines(summary), section("Warnings", summary.warnings, terminal.width)]),
      );
  } finally {
    await waste.close();
  }
}

export const importPath: Run = async ([path = ""], flags, terminal) => {
  try {
    const isPeople = flags.people || (await holdsPeople(path, engineOptions(flags).settings));
    await (isPeople ? importPeopleFile : importWaste)(path, flags, terminal);
    return 0;
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    const { problems, count } = error;
    if (flags.json) terminal.printJson({ problems, count });
    else for (const problem of problems) terminal.note(problemText(problem));
    const shown = count > problems.length ? `, of which ${problems.length.toLocaleString("en-US")} are shown` : "";
    terminal.complain(`Nothing was imported: ${counted(count, "problem")}${shown}. Correct that, and import again.`);
    return EXIT.failed;
  }
};
