import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { AuditLog } from "../../services/waste/audit.js";
import { wasteService } from "../../services/waste/index.js";
import { Settings } from "../../state/settings.js";
import { scratchFolder } from "./assay.js";

export const AUTHOR = { user: "ida", route: "rest" };

/** The waste service alone, with no graph. Closed when the test ends. */
export function openService({ now = () => new Date("2025-11-03T12:00:00Z"), home = scratchFolder(), ...more } = {}) {
  const service = wasteService({ settings: Settings.parse({ home, timeZone: "UTC", ...more }), now });
  onTestFinished(() => service.close());
  return { service, home };
}

export async function auditOf(home) {
  const log = new AuditLog(home);
  return log.find({}).finally(() => log.close());
}

export function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}
