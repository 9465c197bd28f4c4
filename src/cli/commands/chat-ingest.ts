import { counted, formatNumber } from "../../../services/text/prose.js";
import { Counts, type IngestSummary, type Problem } from "../../../state/ingest.js";
import type { Progress } from "../../../state/progress.js";
import { EXIT } from "../exit.js";
import type { Run } from "../program.js";
import { Session } from "../session.js";
import type { Terminal } from "../terminal.js";
import { type Line, section, spaced } from "../view/text.js";

const PROBLEMS_SHOWN = 20;
const QUIET_MS = 10_000;

/** A terminal gets one passing line. A log gets each stage once, and again when it has been quiet for a while. */
function progressTo(terminal: Terminal): (event: Progress) => void {
  const said = new Map<string, number>();
  return (event) => {
    if (event.type !== "load" || event.done) return;
    if (terminal.host.stderr.isTTY) return terminal.status(`${event.stage}…`);
    const stage = event.stage.replace(/ \([^(]*\)$/, "");
    if (Date.now() - (said.get(stage) ?? 0) < QUIET_MS) return;
    said.set(stage, Date.now());
    terminal.note(event.stage);
  };
}

const problemText = ({ file, line, reason }: Problem) => `${file}${line ? `, line ${line}` : ""}: ${reason}`;

function summaryLines(summary: IngestSummary, width: number | undefined): Line[] {
  const { facts, entities, relationships, skipped, withheld, warnings } = summary;
  const outcomes = Counts.keyof().options.filter((name) => name === "added" || summary[name] > 0);
  const problems = summary.problems.slice(0, PROBLEMS_SHOWN).map(problemText);
  const more = skipped > problems.length ? [`and ${formatNumber(skipped - problems.length)} more`] : [];
  const graph = `${formatNumber(entities)} ${entities === 1 ? "entity" : "entities"}`;
  return spaced([
    [
      `Messages: ${outcomes.map((name) => `${formatNumber(summary[name])} ${name}`).join(", ")}.`,
      `${counted(facts, "fact")} drawn. The graph has ${graph} and ${counted(relationships, "relationship")}.`,
      ...(withheld > 0 ? ["Those withheld were deleted before. --restore takes them back."] : []),
    ],
    section("Skipped", [...problems, ...more], width),
    section("Warnings", warnings, width),
  ]);
}

export const ingest: Run = ([path], flags, terminal) =>
  Session.use({ flags, terminal }, async ({ assay }) => {
    const options = { restore: flags.restore, redo: flags.redo, onProgress: progressTo(terminal) };
    const summary = await terminal.cancellable((signal) => assay.ingest(path, { ...options, signal }));
    if (flags.json) terminal.printJson(summary);
    else terminal.print(summaryLines(summary, terminal.width));
    return summary.pending.length > 0 ? EXIT.incomplete : 0;
  });
