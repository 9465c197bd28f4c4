import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";

export function team(_services: Services): Specialist {
  return { name: "team", description: "", tools: [] };
}
