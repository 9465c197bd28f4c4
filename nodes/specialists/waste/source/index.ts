import type { Waste } from "../../../../services/waste/contract.js";
import { UNWRITTEN } from "../../../../services/waste/store.js";
import type { Source, SourceContext } from "../../../../state/source.js";
import { Kind } from "../../../../state/waste.js";
import { Mirror } from "./mirror.js";

/**
 * The records of a store as tables. An empty store has none beside files, so that it hides no other data. Otherwise one
 * that was configured or emptied keeps them, so that the sample cannot answer in its place.
 */
export function wasteSource(name: string, open: () => Promise<Waste>, context: SourceContext): Source {
  const mirror = new Mirror(context);
  let position = "";
  return {
    name,
    async version() {
      position = await (await open()).store.position();
      return position;
    },
    async describe() {
      const { store } = await open();
      for (const kind of Kind.options) {
        if ((await store.list(kind, [], 1)).records.length > 0) return mirror.update(store, position);
      }
      return position === UNWRITTEN || context.settings.data.length > 0 ? [] : mirror.update(store, position);
    },
    scan: async (table) => mirror.scan(Kind.parse(table)),
  };
}
