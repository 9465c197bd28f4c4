import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import { Kind, NAMES } from "../../../state/waste.js";
import type { Change, WasteStore } from "../store.js";
import { meets } from "./meets.js";
import { conflict, difference, inBatches, planWrites, type Write } from "./remote.js";
import { type RestClient, restClient } from "./rest-client.js";
import { followDigests } from "./rest-position.js";
import { hasAddress, pathOf, readAll, readByIds } from "./rest-read.js";

const BATCH = 1000;
const NEVER_DELETED: Kind[] = ["shipment_compositions", "shipment_loads"];

/** A running waste API: `assay serve`, or the older one with the same routes. Conditions are tested here, not there. */
export async function openRestStore(url: string, settings: Settings): Promise<WasteStore> {
  const api = restClient(url, settings);
  return {
    name: api.name,

    async list(kind, conditions, limit = Number.POSITIVE_INFINITY) {
      const [ids] = conditions.flatMap((one) => (one.field === "id" && one.test === "in" ? [one.values] : []));
      const { records, complete } = ids?.map(String).every(hasAddress)
        ? { records: await readByIds(api, kind, ids.map(String)), complete: true }
        : await readAll(api, kind);
      const found = records.filter(meets(conditions));
      return { records: found.slice(0, limit), complete: complete && found.length <= limit };
    },

    async *scan(kind) {
      yield await readAll(api, kind);
    },

    async apply(changes) {
      for await (const batch of inBatches(changes, BATCH)) {
        for (const change of batch) checkRoute(api, change);
        for (const one of await planWrites(batch, (kind, ids) => readByIds(api, kind, ids))) await write(api, one);
      }
    },

    async clear() {
      await api.send("POST", "reset", { confirm: true });
      const left = await Promise.all(Kind.options.map((kind) => readAll(api, kind)));
      if (left.every(({ records }) => records.length === 0)) return;
      const outcome = "was reset, but is not empty: it fills itself with sample records of its own";
      throw new AssayError("storage", `${api.name} ${outcome}. Remove them in its database before you add yours.`);
    },

    ...followDigests((kind) => readAll(api, kind)),
    close: async () => {},
  };
}

function checkRoute({ name }: RestClient, { kind, id, after }: Change): void {
  if (!hasAddress(id)) throw new AssayError("bad_input", `${name} cannot hold the id "${id}". Choose another.`);
  if (!after && NEVER_DELETED.includes(kind))
    throw new AssayError("declined", `${name} cannot delete a ${NAMES[kind].label}. Delete ${id} in its database.`);
}

/** An update sends only the fields that differ, so it leaves another program's change to other fields alone. */
async function write(api: RestClient, { kind, id, from, to }: Write): Promise<void> {
  try {
    if (!from) await api.send("POST", NAMES[kind].route, to);
    else if (to) await api.send("PUT", pathOf(kind, id), difference(from, to));
    else await api.send("DELETE", pathOf(kind, id));
  } catch (error) {
    throw from && error instanceof AssayError && error.code === "not_found" ? conflict({ kind, id }) : error;
  }
}
