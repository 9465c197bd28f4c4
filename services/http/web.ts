import { AssayError, LastingOutage } from "../../state/errors.js";
import type { Settings } from "../../state/settings.js";
import type { Web, WebReply, WebRequest } from "../../state/web.js";
import { digest } from "../digest.js";
import type { Resilience } from "../resilience.js";
import type { Records } from "../stores/records.js";
import { isLoopback } from "./address.js";
import { hideSecrets, readBody } from "./body.js";
import type { Lane } from "./lane.js";

const REPLY_MEGABYTES = 32;

/** Without headers, in which a service may repeat a key. */
type KeptReply = Omit<WebReply, "headers">;

interface Caller {
  user: string;
  signal?: AbortSignal;
  onRetry?: () => void;
}

/** The one way to an outside service: cached for each user, within its rate limit, and under the one layer of retries. */
export class WebClient {
  private readonly lanes = new Map<string, Lane>();

  constructor(
    private readonly settings: Settings,
    private readonly resilience: Resilience,
    private readonly cache: Records<KeptReply>,
  ) {}

  as(caller: Caller): Web {
    return { fetch: (request) => this.fetch(request, caller) };
  }

  private async fetch<T>(request: WebRequest<T>, caller: Caller): Promise<T> {
    const { service, url, method, headers, body, cacheSeconds } = request;
    if (this.settings.offline && !isLoopback(url))
      throw new LastingOutage(`${service.name} was not asked, because Assay is offline.`);
    const key = digest(url, method, headers, body);
    const caches = cacheSeconds && this.settings.cacheSeconds > 0;
    const known = caches ? await this.cache.get(caller, key) : undefined;
    if (known) return request.read({ ...known, headers: new Headers() });

    const { Lane } = await import("./lane.js");
    const lane = this.lanes.get(service.name) ?? new Lane(service, this.settings.timeoutMs / 3);
    this.lanes.set(service.name, lane);
    const attempt = async (signal: AbortSignal) => {
      const reply = await lane.send(() => send(request, this.settings.offline, signal), signal);
      return { value: request.read(reply), kept: { status: reply.status, text: reply.text } };
    };
    const { value, kept } = await this.resilience.call(service.name, attempt, caller);
    if (caches) await this.cache.put({ user: caller.user }, key, kept, cacheSeconds);
    return value;
  }
}

async function send(request: WebRequest<unknown>, offline: boolean, signal: AbortSignal): Promise<WebReply> {
  const { service, url, method, body, secrets = [] } = request;
  const redirect = offline || secrets.some(Boolean) ? "manual" : "follow";
  const headers = { "user-agent": "assay-graph", ...request.headers };
  try {
    const response = await fetch(url, { method, headers, body, signal, redirect });
    const text = await readBody(response.body, {
      name: service.name,
      megabytes: REPLY_MEGABYTES,
      advice: "Ask for less.",
    });
    return { status: response.status, headers: response.headers, text: hideSecrets(text, secrets) };
  } catch (cause) {
    if (cause instanceof AssayError || signal.aborted) throw cause;
    const message = `${service.name} cannot be reached. Check the network and ${service.setting}.`;
    throw new AssayError("unavailable", message, { cause });
  }
}
