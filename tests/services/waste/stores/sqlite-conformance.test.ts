import { join } from "node:path";
import { describe } from "vitest";
import { openSqliteStore } from "../../../../services/waste/stores/sqlite.js";
import { scratchFolder } from "../../../support/assay.js";
import { clearConformance, storeConformance } from "../../../support/store-conformance.js";

function backEnd() {
  const path = join(scratchFolder(), "waste.sqlite");
  return () => openSqliteStore(path);
}

describe("the store in SQLite", () => {
  storeConformance(backEnd);
  clearConformance(backEnd);
});
