import { z } from "zod";
import { AssayError, type ErrorCode } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import { parseAddress } from "../../http/address.js";
import { parseJson } from "../../http/replies.js";
import { timeLimits } from "./remote.js";

const Reply = z.object({
  success: z.boolean(),
  data: z.unknown().optional(),
  /** Whether a list is whole. Only `assay serve` says. */
  complete: z.boolean().optional(),
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]).optional(),
});
export type Reply = z.infer<typeof Reply>;

const CODES: Record<number, ErrorCode> = { 400: "bad_input", 404: "not_found", 409: "conflict", 413: "bad_input" };
const CHECK = "Check that it is running, and AGENT_WASTE_API_URL.";

export interface RestClient {
  name: string;
  /** `path` follows `/api/`. Throws unless the API reports success. */
  send(method: "GET" | "POST" | "PUT" | "DELETE", path: string, body?: unknown): Promise<Reply>;
}

/** The address may end in `/api` or not. Redirects are not followed, so the key goes nowhere else. */
export function restClient(url: string, settings: Settings): RestClient {
  const { origin, pathname } = parseAddress(url, "AGENT_WASTE_API_URL");
  const root = `${origin}${pathname.replace(/(\/api)?\/?$/, "")}`;
  const name = `The waste API at ${root}`;
  const key = settings.wasteApiKey;
  if (key && /[^ -~]/.test(key)) throw new AssayError("bad_setting", "AGENT_WASTE_API_KEY must be one line of ASCII.");
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const limits = timeLimits(settings);

  function read(status: number, text: string, request: string): Reply {
    if (status === 401 || status === 403)
      throw new AssayError("bad_setting", `${name} refused access. Set AGENT_WASTE_API_KEY to its key.`);
    const { data: reply } = Reply.safeParse(parseJson(text));
    if (reply?.success && status < 300) return reply;
    const passing = status >= 500 || status === 429;
    if (!reply && !passing)
      throw new AssayError("bad_setting", `${root} does not answer as a waste API (HTTP ${status}). ${CHECK}`);
    const said = reply?.error ?? `HTTP ${status}`;
    const reason = (key ? said.replaceAll(key, "[hidden]") : said).replace(/\s+/g, " ").slice(0, 300);
    throw new AssayError(
      passing ? "unavailable" : (CODES[status] ?? "storage"),
      `${name} failed ${request}: ${reason}`,
    );
  }

  return {
    name,
    send: (method, path, body) =>
      limits.call(name, async (signal) => {
        const options = { method, headers, body: JSON.stringify(body), signal };
        const { status, text } = await fetch(`${root}/api/${path}`, { ...options, redirect: "manual" })
          .then(async (response) => ({ status: response.status, text: await response.text() }))
          .catch((cause) => {
            throw new AssayError("unavailable", `${name} cannot be reached. ${CHECK}`, { cause });
          });
        return read(status, text, `${method} /api/${path.split("?")[0]}`);
      }),
  };
}
