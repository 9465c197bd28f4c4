import { extname } from "node:path";
import { DateTime } from "luxon";
import { SAMPLE_NOTE } from "../../../nodes/summarizer/notes.js";
import { blocksOf, unanswered } from "../../../services/reports/blocks.js";
import { html } from "../../../services/reports/html.js";
import { markdown } from "../../../services/reports/markdown.js";
import { type Asker, runReport } from "../../../services/reports/run.js";
import { bundledReports, loadReport } from "../../../services/reports/saved.js";
import { engineOptions } from "../engine-options.js";
import { EXIT } from "../exit.js";
import { checkPlace, isSameFile, refusal, save } from "../out-file.js";
import type { Run } from "../program.js";
import { Session } from "../session.js";
import type { Terminal } from "../terminal.js";
import { progressTo } from "../view/progress.js";
import { pad, widest } from "../view/text.js";

const FORMATS = new Map([
  [".md", markdown],
  [".html", html],
]);

export const report: Run = async ([name], flags, terminal) => {
  if (name === undefined) return list(terminal);
  const { out } = flags;
  const { path, outline } = await loadReport(name);
  const { options, settings } = engineOptions(flags);
  const render = out === undefined ? markdown : await formatFor(out, path, settings.data);
  // One moment for every question, so that a report run at midnight means one day by "today".
  const now = options.now?.() ?? new Date();
  const made = DateTime.fromJSDate(now)
    .setZone(settings.timeZone)
    .toFormat("cccc d MMMM yyyy, HH:mm (z)", { locale: "en" });

  return Session.use({ flags, terminal, fixed: { now: () => now, format: "plain" } }, async ({ assay }) => {
    const onProgress = progressTo(terminal, flags.verbose ? "verbose" : "quiet");
    const asker: Asker = {
      ask: (question, thread) => terminal.cancellable((signal) => assay.ask(question, { thread, signal, onProgress })),
      refuse: (thread) => assay.resume(thread, { approve: false }),
    };
    const entries = await runReport(outline, asker);
    const content = render(blocksOf(entries, { title: outline.title, made, once: [SAMPLE_NOTE] }));
    if (out === undefined) terminal.print(content.trimEnd().split("\n"));
    else await save(out, content).then(() => terminal.note(`Wrote the report to ${out}.`));
    const gaps = unanswered(entries);
    for (const { text } of gaps) terminal.complain(`Not answered in full: ${text}`);
    return gaps.length > 0 ? EXIT.incomplete : EXIT.answered;
  });
};

async function formatFor(out: string, saved: string, data: string[]) {
  const render = FORMATS.get(extname(out).toLowerCase());
  if (!render) throw refusal(out, `its name must end in ${[...FORMATS.keys()].join(" or ")}`);
  if (isSameFile(out, saved)) throw refusal(out, "it holds the report's questions. Choose another name");
  await checkPlace(out, data);
  return render;
}

async function list(terminal: Terminal): Promise<number> {
  const names = bundledReports();
  for (const name of names) terminal.print([`${pad(name, widest(names))}  ${(await loadReport(name)).outline.title}`]);
  terminal.note("Run one with assay report NAME, or your own with assay report FILE.");
  return EXIT.answered;
}
