import { createHash } from "node:crypto";
import { Kind } from "../../../state/waste.js";
import type { Listing, WasteStore } from "../store.js";
import { MOST_CHANGES } from "./remote.js";

const REMEMBERED = 3;

interface Snapshot {
  complete: boolean;
  /** Of each record, by id. */
  digests: Map<string, string>;
}

const digestOf = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 22);

/** The API keeps no version, so a position is a digest of all that it lists, and changes are found by comparing. */
export function followDigests(read: (kind: Kind) => Promise<Listing>): Pick<WasteStore, "position" | "changedSince"> {
  const earlier = new Map<string, Map<Kind, Snapshot>>();

  async function snapshotOf(kind: Kind): Promise<[Kind, Snapshot]> {
    const { records, complete } = await read(kind);
    return [kind, { complete, digests: new Map(records.map((one) => [one.id, digestOf(JSON.stringify(one))])) }];
  }

  const look = async () => new Map(await Promise.all(Kind.options.map(snapshotOf)));

  return {
    async position() {
      const now = await look();
      const position = digestOf(
        JSON.stringify([...now.values()].map((one) => [one.complete, ...one.digests.values()])),
      );
      earlier.delete(position);
      earlier.set(position, now);
      for (const old of [...earlier.keys()].slice(0, -REMEMBERED)) earlier.delete(old);
      return position;
    },

    async changedSince(position) {
      const then = earlier.get(position);
      if (!then) return undefined;
      const changed: { kind: Kind; id: string }[] = [];
      for (const [kind, { complete, digests }] of await look()) {
        const old = then.get(kind);
        if (!complete || !old?.complete) return undefined;
        for (const id of new Set([...old.digests.keys(), ...digests.keys()]))
          if (old.digests.get(id) !== digests.get(id)) changed.push({ kind, id });
      }
      return changed.length > MOST_CHANGES ? undefined : changed;
    },
  };
}
