import type { Channels } from "../state/chat.js";
import type { CheckedDraft, Draft } from "../state/draft.js";
import type { Model, ModelRole } from "../state/model.js";
import type { Progress } from "../state/progress.js";
import type { Settings, Style } from "../state/settings.js";
import type { Data } from "../state/source.js";
import type { Outcome } from "../state/turn.js";
import type { Role } from "../state/user.js";
import type { ChatStore } from "./chat/store/index.js";
import type { WebClient } from "./http/web.js";
import type { Models } from "./models/index.js";
import type { Registry } from "./registry.js";
import type { RelationshipStore } from "./relationships/contract.js";
import type { Resilience } from "./resilience.js";
import type { SearchIndex } from "./search/contract.js";
import type { EvidenceStore } from "./stores/evidence.js";
import type { Records } from "./stores/records.js";
import type { Storage } from "./stores/storage.js";
import type { Telemetry } from "./telemetry/index.js";
import type { Uploads } from "./uploads/index.js";
import type { Recheck } from "./uploads/user-data.js";
import type { WasteService } from "./waste/contract.js";

/** What the nodes stand on, shared by all runs. */
export interface Runtime {
  settings: Settings;
  now: () => Date;
  newId: () => string;
  registry: Registry;
  /** The tables that everyone shares. */
  data: Data;
  /** Those, and the uploads that the user has when it is first used. */
  dataOf(user: string, recheck?: Recheck): Data;
  uploads: Uploads;
  storage: Storage;
  telemetry: Telemetry;
  waste: WasteService;
  relationships: RelationshipStore;
  search: SearchIndex;
  chat: ChatStore;
  models: Models;
  resilience: Resilience;
  web: WebClient;
  evidence: EvidenceStore;
  /** Each call by its idempotency key. One that was started and did not finish has no outcome. */
  calls: Records<{ outcome?: Outcome }>;
  drafts: Records<Draft>;
  checkedDrafts: Records<CheckedDraft>;
  close(): Promise<void>;
}

/** What the built-in specialists are made from. None does I/O until it is used. */
export type Services = Pick<Runtime, "settings" | "now" | "waste" | "relationships" | "search" | "chat">;

/** The runtime as one node of one run sees it. */
export interface Run extends Runtime {
  user: string;
  role: Role;
  channels?: Channels;
  /** Set by the server, so that a run which is started again is the same turn. */
  requestId?: string;
  thread: string | null;
  style: Style;
  /** `style.maxLength` holds for each part of the answer. */
  lengthPerPart: boolean;
  signal?: AbortSignal;
  progress(event: Progress): void;
  model(role: ModelRole, signal?: AbortSignal): Model | undefined;
}
