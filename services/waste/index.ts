import { AssayError } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import { Kind } from "../../state/waste.js";
import { onFirstUse } from "../on-first-use.js";
import { CheckedWaste } from "./checked.js";
import type { WasteService } from "./contract.js";
import { openPlace, type Place } from "./place.js";
import type { Change, WasteStore } from "./store.js";

/** A store is the user's own and no outside service, so `offline` does not bear on it. */
async function openStore(settings: Settings, place: Place): Promise<WasteStore> {
  const { mongodbUrl, wasteApiUrl } = settings;
  if (mongodbUrl) return (await import("./stores/mongodb.js")).openMongoStore(mongodbUrl, settings);
  if (wasteApiUrl) return (await import("./stores/rest.js")).openRestStore(wasteApiUrl, settings);
  return place.own;
}

async function sampleChanges(today: string): Promise<Change[]> {
  const records = (await import("./sample/index.js")).sampleRecords(today);
  return Kind.options.flatMap((kind) => records[kind].map((after) => ({ kind, id: after.id, after })));
}

export function wasteService({ settings, now }: { settings: Settings; now: () => Date }): WasteService {
  if (settings.mongodbUrl && settings.wasteApiUrl) {
    const message = "Both mongodbUrl and wasteApiUrl are set, and waste records live in one place. Remove one of them.";
    throw new AssayError("bad_setting", message);
  }
  const place = onFirstUse(() => openPlace(settings));
  const checked = (storeIn: (place: Place) => WasteStore | Promise<WasteStore>) =>
    onFirstUse(async () => {
      const opened = await place.get();
      return new CheckedWaste(await storeIn(opened), { ...opened, settings, now });
    });
  const own = checked((opened) => openStore(settings, opened));
  const sample = checked((opened) => opened.sample);
  let days: Intl.DateTimeFormat | undefined;
  let closed: Promise<void> | undefined;
  return {
    own: own.get,
    async sample() {
      // Swedish writes dates as ISO does.
      days ??= new Intl.DateTimeFormat("sv-SE", { timeZone: settings.timeZone });
      const today = days.format(now());
      const waste = await sample.get();
      await (await place.get()).sample.seed(today, () => sampleChanges(today));
      return waste;
    },
    close() {
      closed ??= (async () => {
        for (const part of [own, sample, place]) await (await part.ifMade())?.close();
      })();
      return closed;
    },
  };
}
