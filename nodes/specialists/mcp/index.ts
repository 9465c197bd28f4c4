import type { Settings } from "../../../state/settings.js";
import type { Specialist } from "../../../state/specialist.js";

/** One for each of `mcpServers`. Making them starts nothing. */
export function mcpSpecialists(_settings: Settings): Specialist[] {
  return [];
}
