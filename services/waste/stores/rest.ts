import { AssayError } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import { Kind, NAMES } from "../../../state/waste.js";
import { formatNumber } from "../../text/prose.js";
import type { Change, WasteStore } from "../store.js";
import { meets } from "./meets.js";
import { conflict, difference, Fields, inBatches, planWrites, type Write } from "./remote.js";
import { type Reply, type RestClient, restClient } from "./rest-client.js";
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
      const listing = ids?.map(String).every(hasAddress)
        ? { records: await readByIds(api, kind, ids.map(String)), complete: true }
        : await readAll(api, kind);
      const found = listing.records.filter(meets(conditions));
      return { ...listing, records: found.slice(0, limit), complete: listing.complete && found.length <= limit };
    },

    async *scan(kind) {
      yield await readAll(api, kind);
    },

    async apply(changes, warn = refuse) {
      let dropped = 0;
      for await (const batch of inBatches(changes, BATCH)) {
        for (const change of batch) checkRoute(api, change);
        for (const one of await planWrites(batch, (kind, ids) => readByIds(api, kind, ids))) {
          const { data } = await write(api, one);
          if (producerOf(one.to) && !producerOf(data)) dropped++;
        }
      }
      const outcome = `Shipments saved without it: ${formatNumber(dropped)}`;
      if (dropped > 0)
        warn(`${api.name} does not keep producer_id, which ties a shipment to its contract. ${outcome}.`);
    },

    async clear() {
      await api.send("POST", "reset", { confirm: true });
      const left = await Promise.all(Kind.options.map((kind) => readAll(api, kind)));
      if (left.every(({ records, fault }) => records.length === 0 && !fault)) return;
      const outcome = "was reset, but is not empty: it fills itself with sample records of its own";
      refuse(`${api.name} ${outcome}. Remove them in its database before you add yours.`);
    },

    ...followDigests((kind) => readAll(api, kind)),
    close: async () => {},
  };
}

const producerOf = (record: unknown): unknown => Fields.safeParse(record).data?.producer_id;

function refuse(message: string): never {
  throw new AssayError("storage", message);
}

function checkRoute({ name }: RestClient, { kind, id, after }: Change): void {
  if (!hasAddress(id)) throw new AssayError("bad_input", `${name} cannot hold the id "${id}". Choose another.`);
  if (!after && NEVER_DELETED.includes(kind))
    throw new AssayError("declined", `${name} cannot delete a ${NAMES[kind].label}. Delete ${id} in its database.`);
}

/** An update sends only the fields that differ, so it leaves another program's change to other fields alone. */
async function write(api: RestClient, { kind, id, from, to }: Write): Promise<Reply> {
  try {
    if (!from) return await api.send("POST", NAMES[kind].route, to);
    if (to) return await api.send("PUT", pathOf(kind, id), difference(from, to));
    return await api.send("DELETE", pathOf(kind, id));
  } catch (error) {
    throw from && error instanceof AssayError && error.code === "not_found" ? conflict({ kind, id, from, to }) : error;
  }
}
