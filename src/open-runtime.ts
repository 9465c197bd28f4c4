import { randomBytes } from "node:crypto";
import { getConfig, getWriter } from "@langchain/langgraph";
import { chatStore } from "../services/chat/store/index.js";
import { WebClient } from "../services/http/web.js";
import { Models } from "../services/models/index.js";
import { DuckEngine } from "../services/query/engine.js";
import { Registry } from "../services/registry.js";
import { relationshipStore } from "../services/relationships/index.js";
import { Resilience } from "../services/resilience.js";
import type { Runtime } from "../services/runtime.js";
import { searchIndex } from "../services/search/index.js";
import { loadSettings } from "../services/settings.js";
import { checkPaths } from "../services/sources/files/index.js";
import { pathsOf } from "../services/sources/postgres/address.js";
import { Warehouse } from "../services/sources/warehouse.js";
import { EvidenceStore } from "../services/stores/evidence.js";
import { Records } from "../services/stores/records.js";
import { openStorage } from "../services/stores/storage.js";
import { Telemetry } from "../services/telemetry/index.js";
import { Uploads } from "../services/uploads/index.js";
import { UploadStore } from "../services/uploads/store.js";
import { UserData } from "../services/uploads/user-data.js";
import { wasteService } from "../services/waste/index.js";
import type { SettingsInput } from "../state/settings.js";
import type { SourceContext } from "../state/source.js";
import type { Specialist } from "../state/specialist.js";
import { withBuiltIns } from "./specialists.js";

export interface AssayOptions extends Omit<SettingsInput, "specialists"> {
  /** A JSON file of settings. `assay.config.json` is read if it exists. */
  config?: string;
  now?: () => Date;
  /** Your own, beside the built-in ones: each a declaration, or the path of a module that exports one by default. */
  specialists?: (Specialist | string)[];
}

/** Checks the settings and opens `home`. Data and model providers load when a question needs them. */
export async function openRuntime(options: AssayOptions = {}): Promise<Runtime> {
  const { now = () => new Date(), specialists, ...given } = options;
  const settings = loadSettings(given, process.env);
  const resilience = new Resilience(settings);
  const waste = wasteService({ settings, now });
  const [relationships, search] = [relationshipStore(settings), searchIndex({ settings, resilience })];
  const services = { settings, now, waste, relationships, search, chat: chatStore(settings) };
  const all = await withBuiltIns(specialists ?? settings.specialists, services);
  const registry = new Registry(all, settings.timeoutMs);
  const models = new Models({
    settings,
    resilience,
    cache: {
      get: (user, key) => replies.get({ user }, key),
      set: (user, key, text, seconds) => replies.put({ user }, key, text, seconds),
    },
  });
  await checkPaths(settings.data);

  const storage = await openStorage(settings);
  const { db } = storage;
  const telemetry = new Telemetry(settings);
  const replies = new Records<string>(db, "reply");
  const engine = new DuckEngine({ timeZone: settings.timeZone, readable: pathsOf(settings.data) });
  const context: SourceContext = { settings, engine, now, progress: (event) => getConfig() && getWriter()?.(event) };
  const data = new Warehouse({ specialists: registry.specialists, context });
  const uploaded = new UploadStore(db);
  const userData = new UserData(
    uploaded,
    { shared: data, specialists: registry.specialists, context, answeredBy: { tables: "db", points: "sensors" } },
    (error) => telemetry.error("An upload could not be unloaded", error),
  );
  return {
    ...services,
    newId: () => randomBytes(8).toString("hex"),
    registry,
    data,
    dataOf: (user, recheck) => userData.of(user, recheck),
    uploads: new Uploads(uploaded, userData, context),
    storage,
    telemetry,
    models,
    resilience,
    web: new WebClient(settings, resilience, new Records(db, "web")),
    evidence: new EvidenceStore(db),
    calls: new Records(db, "call"),
    drafts: new Records(db, "draft"),
    checkedDrafts: new Records(db, "checked_draft"),
    async close() {
      await registry.close();
      await services.chat.close();
      await search.close();
      await relationships.close();
      await waste.close();
      await data.close();
      await userData.close();
      await engine.close();
      await storage.close();
      await telemetry.close();
    },
  };
}
