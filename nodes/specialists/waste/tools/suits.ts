import type { Catalogue } from "../../../../state/catalogue.js";
import { Kind, NAMES } from "../../../../state/waste.js";
import { CHANGE_VERBS, DELETE, RESET } from "../workflows/wording.js";
import { hasWasteTables } from "./records-in-use.js";

const words = (source: string) => new RegExp(String.raw`\b(?:${source})\b`, "i");

/** By a tool's name, the words that call for it. `query` does all that the others do, and over every record. */
const CUES: [RegExp, RegExp][] = [
  [/^records_update$/, words(`${CHANGE_VERBS}|should (?:be|say|read)|wrong|mistake`)],
  [/^records_delete$/, words(`${DELETE}|drop|purge|rid`)],
  [/_create$/, words("create|add|register|enter|new|log|record")],
  [/_reset$/, words(RESET)],
  [/_validate_|_compliance_/, words(String.raw`compl[iy]\w*|valid\w*|violat\w+|breach\w*`)],
  [/_get_detailed$/, words("everything|detail(?:s|ed)?")],
];

/** Whether the model planner is shown a tool. A request may always call for one by its name. */
export function suits(name: string, topic: string, catalogue: Catalogue): boolean {
  if (!hasWasteTables(catalogue)) return false;
  if (topic.includes(name)) return true;
  const kind = /_(create|get_detailed)$/.test(name) && Kind.options.find((kind) => name.startsWith(`${kind}_`));
  if (kind && !words(`${NAMES[kind].label}|${kind}`).test(topic)) return false;
  return CUES.some(([tools, cue]) => tools.test(name) && cue.test(topic));
}
