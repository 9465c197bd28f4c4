import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";

export function knowledge(_services: Services): Specialist {
  return { name: "knowledge", description: "", tools: [] };
}
