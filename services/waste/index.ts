import { AssayError } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import type { WasteService } from "./contract.js";

export function wasteService(_options: { settings: Settings; now: () => Date }): WasteService {
  const absent = () => Promise.reject(new AssayError("declined", "Waste records cannot be stored yet."));
  return { own: absent, sample: absent, close: async () => {} };
}
