import type { Settings } from "../../state/settings.js";
import type { RelationshipStore } from "./contract.js";

export function relationshipStore(_settings: Settings): RelationshipStore {
  const space = () => {
    throw new Error("The relationship store is not built yet.");
  };
  return { name: "none", space, close: async () => {} };
}
