import { DateTime } from "luxon";
import { loadSettings } from "../../services/settings.js";
import { AssayError } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import type { AssayOptions } from "../open-runtime.js";
import type { Flags } from "./flags.js";

/** The flags as the engine takes them, and the settings that result. `nowName` is what a refusal calls the time. */
export function engineOptions(flags: Flags, nowName = "--now"): { options: AssayOptions; settings: Settings } {
  const {
    data,
    home,
    config,
    model: modelName,
    specialist: specialists,
    timeZone,
    offline,
    format,
    tone,
    maxLength,
  } = flags;
  const given = { data, home, config, modelName, specialists, timeZone, offline, format, tone, maxLength };
  const settings = loadSettings(given, process.env);
  const now = flags.now === undefined ? undefined : fixedClock(flags.now, settings.timeZone, nowName);
  return { options: { ...given, now }, settings };
}

/** A time with no offset is in the configured zone, as the data's are. */
function fixedClock(text: string, zone: string, name: string): () => Date {
  const time = DateTime.fromISO(text.trim().replace(" ", "T"), { zone });
  if (time.isValid && /^\s*\d{4}-\d\d-\d\d/.test(text)) return () => time.toJSDate();
  throw new AssayError("bad_input", `${name} "${text}" is not a date. Write it as 2025-06-30 or 2025-06-30T12:00.`);
}
