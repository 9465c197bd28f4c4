import type { Settings } from "../../state/settings.js";
import type { Resilience } from "../resilience.js";
import type { SearchIndex } from "./contract.js";

export function searchIndex(_services: { settings: Settings; resilience: Resilience }): SearchIndex {
  const space = () => {
    throw new Error("The search index is not built yet.");
  };
  return { space, close: async () => {} };
}
