import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { faultOf } from "../../state/errors.js";
import type { Model, ModelRole } from "../../state/model.js";
import type { Settings } from "../../state/settings.js";
import type { Resilience } from "../resilience.js";
import { entriesOf, namedEndpoint } from "./chain.js";
import { FallbackModel, type ModelRun, type ReplyCache } from "./fallback-model.js";
import { Link } from "./link.js";
import { passedIn } from "./providers/passed-in.js";

interface Options {
  settings: Settings;
  resilience: Resilience;
  cache: ReplyCache;
  env?: NodeJS.ProcessEnv;
}

interface Probe {
  name: string;
  roles: ModelRole[];
  ok: boolean;
  detail: string;
}

const PROBE = { system: "", messages: [{ role: "user" as const, content: "Reply with the word OK." }] };
const PROBE_TOKENS = 16;

/** The configured models. Making it does no I/O and loads no provider's client. */
export class Models {
  private readonly links = new Map<string | BaseChatModel, Link>();
  private readonly chains: Map<ModelRole, Link[]>;

  constructor(private readonly options: Options) {
    const { modelName, plannerModel, writerModel, judgeModel, visionModel } = options.settings;
    const general = this.chain(modelName, "AGENT_MODEL_NAME (or --model)");
    const orGeneral = (own: Link[]) => (own.length > 0 ? own : general);
    this.chains = new Map([
      ["planner", orGeneral(this.chain(plannerModel, "AGENT_PLANNER_MODEL"))],
      ["writer", orGeneral(this.chain(writerModel, "AGENT_WRITER_MODEL"))],
      ["judge", orGeneral(this.chain(judgeModel, "AGENT_JUDGE_MODEL"))],
      ["tool", general],
      ["vision", this.chain(visionModel, "AGENT_VISION_MODEL")],
    ]);
  }

  has(role: ModelRole): boolean {
    return this.usable(role).length > 0;
  }

  for(role: ModelRole, run: ModelRun): Model | undefined {
    return this.has(role) ? new FallbackModel(this.usable(role), role, run, this.options) : undefined;
  }

  /** Asks each model for one word, once, past the cache. */
  probe(): Promise<Probe[]> {
    const probes = [...this.links.values()].map(async (link) => {
      const roles = [...this.chains].filter(([, chain]) => chain.includes(link)).map(([role]) => role);
      const model = { name: link.endpoint.name, roles };
      if (!this.allows(link)) return { ...model, ok: true, detail: "Not used while offline." };
      const started = performance.now();
      return link.send({ request: PROBE, maxTokens: PROBE_TOKENS }, { repeatable: false }).then(
        () => ({ ...model, ok: true, detail: `Answered in ${Math.round(performance.now() - started)} ms.` }),
        (error: unknown) => ({ ...model, ok: false, detail: faultOf(error).message }),
      );
    });
    return Promise.all(probes);
  }

  private allows(link: Link): boolean {
    return link.endpoint.local || !this.options.settings.offline;
  }

  private usable(role: ModelRole): Link[] {
    return this.chains.get(role)?.filter((link) => this.allows(link)) ?? [];
  }

  /** A model that serves several roles has one link, and so one breaker. */
  private chain(chain: Settings["modelName"], setting: string): Link[] {
    const { resilience, env = process.env } = this.options;
    return entriesOf(chain).map((entry) => {
      const known = this.links.get(entry);
      if (known) return known;
      const endpoint = typeof entry === "string" ? namedEndpoint(entry, setting, env) : passedIn(entry);
      // Breakers go by name, and two models made in code may share one.
      const taken = [...this.links.values()].some((link) => link.endpoint.name === endpoint.name);
      const name = taken ? `${endpoint.name} (${this.links.size + 1})` : endpoint.name;
      const link = new Link({ ...endpoint, name }, resilience, env);
      this.links.set(entry, link);
      return link;
    });
  }
}
