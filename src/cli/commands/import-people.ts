import { importPeople } from "../../../services/people/import/index.js";
import { relationshipStore } from "../../../services/relationships/index.js";
import { formatNumber } from "../../../services/text/prose.js";
import { engineOptions } from "../engine-options.js";
import type { Flags } from "../flags.js";
import type { Terminal } from "../terminal.js";
import { section, spaced } from "../view/text.js";

const OUTCOMES = ["created", "updated", "unchanged", "removed"] as const;

export async function importPeopleFile(path: string, flags: Flags, terminal: Terminal): Promise<void> {
  const { settings } = engineOptions(flags);
  const store = relationshipStore(settings);
  const summary = await importPeople(path, { store, settings, replace: flags.replace }).finally(() => store.close());
  if (flags.json) return terminal.printJson(summary);
  const { updated, removed, kept, changes, warnings } = summary;
  const more = updated + removed - changes.length;
  terminal.print(
    spaced([
      [
        `People: ${OUTCOMES.map((outcome) => `${formatNumber(summary[outcome])} ${outcome}`).join(", ")}.`,
        ...(kept > 0 ? [`Not in this file, and kept: ${formatNumber(kept)}. --replace removes them.`] : []),
      ],
      section("Changes", [...changes, ...(more > 0 ? [`and ${formatNumber(more)} more`] : [])], terminal.width),
      section("Warnings", warnings, terminal.width),
    ]),
  );
}
