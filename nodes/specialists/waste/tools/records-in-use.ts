import type { Waste, WasteService } from "../../../../services/waste/contract.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import { AssayError } from "../../../../state/errors.js";

export const hasWasteTables = ({ tables }: Catalogue): boolean =>
  tables.some(({ specialist }) => specialist === "waste");

/** The records that questions see, so that a change falls on what the user has been shown. */
export function recordsInUse(service: WasteService, catalogue: Catalogue): Promise<Waste> {
  if (!catalogue.sample) return service.own();
  if (hasWasteTables(catalogue)) return service.sample();
  throw new AssayError("declined", "There are no waste records. Import some with `assay import`.");
}
