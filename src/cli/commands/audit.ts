import { DateTime } from "luxon";
import type { AuditEntry, Outcome } from "../../../services/waste/audit.js";
import type { Counts } from "../../../services/waste/contract.js";
import { openPlace } from "../../../services/waste/place.js";
import { fieldOf, isSame, nameOf, quoted } from "../../../services/waste/record.js";
import { engineOptions } from "../engine-options.js";
import type { Run } from "../program.js";
import type { Line } from "../view/text.js";

const DEFAULT_LIMIT = 50;

const REMARKS: Record<Outcome, string> = {
  done: "",
  begun: " (under way, or its end was not seen)",
  not_made: " (not made)",
  interrupted: " (interrupted)",
};

function countsLine(label: string, counts: Counts): string[] {
  const some = Object.entries(counts).flatMap(([kind, count]) =>
    count ? `${kind} ${count.toLocaleString("en-US")}` : [],
  );
  return some.length > 0 ? [`${label}: ${some.join(", ")}`] : [];
}

/** What was done, and then its particulars. */
function described(entry: AuditEntry): string[] {
  if (entry.action === "reset") return ["reset", ...countsLine("removed", entry.removed)];
  if (entry.action === "import") {
    const outcomes = ["created", "updated", "unchanged"] as const;
    return [`import ${entry.path}`, ...outcomes.flatMap((outcome) => countsLine(outcome, entry[outcome]))];
  }
  const { action, before, after } = entry;
  const fields = Object.keys({ ...before, ...after }).flatMap((field) => {
    const values = [before, after].filter(Boolean).map((record) => fieldOf(record, field));
    if (field === "id" || (values.length === 2 && isSame(values[0], values[1]))) return [];
    return `${field}: ${values.map((value) => (value === undefined ? "none" : quoted(value))).join(" → ")}`;
  });
  const origin = entry.imported_from ? ` from ${entry.imported_from}` : "";
  return [`${action} ${nameOf(entry)}${origin}`, fields.join(", ") || "no field differs"];
}

function entryLines(entry: AuditEntry, zone: string): Line[] {
  const [title, ...details] = described(entry);
  const time = DateTime.fromISO(entry.at, { zone }).toFormat("yyyy-MM-dd HH:mm:ss z");
  return [
    [`${time}  `, { text: title + REMARKS[entry.outcome], look: "bold" }],
    [{ text: `  by ${entry.user} via ${entry.route}, in ${entry.store}`, look: "dim" }],
    ...details.map((detail) => `  ${detail}`),
  ];
}

export const audit: Run = async ([id], flags, terminal) => {
  const { settings } = engineOptions(flags);
  const { home, databaseUrl, timeZone } = settings;
  const { limit = DEFAULT_LIMIT } = flags;
  const { audit: log, close } = await openPlace(settings);
  const [found, mayLackSome] = await Promise.all([
    log.find(id === undefined ? {} : { record_id: id }, limit + 1),
    id !== undefined && log.hasCountedWrites(),
  ]).finally(close);
  const caveat = `An import may have created ${id}, or a reset removed it: those are logged as counts. See "assay audit".`;
  const entries = found.slice(0, limit);
  if (flags.json) terminal.printJson(entries);
  else if (found.length === 0 && mayLackSome) terminal.print([`No entry names ${id}. ${caveat}`]);
  else if (found.length === 0)
    terminal.print([
      `No writes ${id === undefined ? "" : `to ${id} `}are logged in ${databaseUrl ? "the database" : home}.`,
    ]);
  else terminal.print(entries.flatMap((entry) => entryLines(entry, timeZone)));
  if (mayLackSome && (flags.json || found.length > 0)) terminal.note(caveat);
  if (found.length > limit) terminal.note("There are earlier entries. Raise --limit to see them.");
  return 0;
};
