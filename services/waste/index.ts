import { join } from "node:path";
import { AssayError } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import { Kind } from "../../state/waste.js";
import { AuditLog } from "./audit.js";
import { CheckedWaste } from "./checked.js";
import type { WasteService } from "./contract.js";
import type { Change, WasteStore } from "./store.js";
import { openSqliteStore } from "./stores/sqlite.js";

/** A remote store refuses, as it opens, an address that `offline` does not allow. */
async function openStore(settings: Settings): Promise<WasteStore> {
  const { mongodbUrl, wasteApiUrl, home } = settings;
  if (mongodbUrl) return (await import("./stores/mongodb.js")).openMongoStore(mongodbUrl, settings);
  if (wasteApiUrl) return (await import("./stores/rest.js")).openRestStore(wasteApiUrl, settings);
  return openSqliteStore(join(home, "waste.sqlite"));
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
  const context = { audit: new AuditLog(settings.home), settings, now };
  const sampleStore = openSqliteStore(join(settings.home, "waste-sample.sqlite"));
  const sample = new CheckedWaste(sampleStore, context);
  let own: Promise<CheckedWaste> | undefined;
  let days: Intl.DateTimeFormat | undefined;
  return {
    own() {
      own ??= openStore(settings).then(
        (store) => new CheckedWaste(store, context),
        (error) => {
          own = undefined;
          throw error;
        },
      );
      return own;
    },
    async sample() {
      // Swedish writes dates as ISO does.
      days ??= new Intl.DateTimeFormat("sv-SE", { timeZone: settings.timeZone });
      const today = days.format(now());
      await sampleStore.seed(today, () => sampleChanges(today));
      return sample;
    },
    async close() {
      await (await own?.catch(() => undefined))?.close();
      await sample.close();
      context.audit.close();
    },
  };
}
