import type { Services } from "../../../services/runtime.js";
import type { Specialist } from "../../../state/specialist.js";

export function memories(_services: Services): Specialist {
  return { name: "memories", description: "", tools: [] };
}
