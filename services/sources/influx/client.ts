import { HttpError, InfluxDB } from "@influxdata/influxdb-client";
import pLimit from "p-limit";
import { z } from "zod";
import { AssayError, LastingOutage } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import type { Cell } from "../../../state/table.js";
import { isLoopback, parseAddress } from "../../http/address.js";
import { hideSecrets, readBody } from "../../http/body.js";
import { expectOk, jsonOf, parseJson } from "../../http/replies.js";

const SERVICE = { name: "InfluxDB", setting: "AGENT_INFLUX_URL" };
const REPLY_LIMIT = { name: SERVICE.name, megabytes: 256, advice: "Ask about a shorter period." };
const STATEMENTS_AT_ONCE = 4;

const Series = z.object({
  name: z.string().default(""),
  tags: z.record(z.string(), z.string().nullable()).nullish(),
  columns: z.array(z.string()),
  values: z.array(z.custom<Cell[]>(Array.isArray)).default([]),
  partial: z.boolean().optional(),
});
export type Series = z.infer<typeof Series>;

const Refusal = z.object({ error: z.string().optional(), message: z.string().optional() });
const Result = Refusal.extend({ series: z.array(Series).nullish(), partial: z.boolean().optional() });
const Body = z.union([z.object({ results: z.tuple([Result]) }), z.object({ error: z.string() })]);

export interface Reply {
  /** Times are in milliseconds since 1970, unless `preciseTimes` asks for text. */
  series: Series[];
  /** False when the server cut it short. */
  complete: boolean;
}

/** Runs one statement. */
export type Ask = (statement: string, options?: { signal?: AbortSignal; preciseTimes?: boolean }) => Promise<Reply>;

/** The server understood a statement and would not run it. */
export class Refused extends LastingOutage {}

/** The server knows the user and denies them this. It says the same of a database that does not exist. */
export class Forbidden extends AssayError {}

/** InfluxQL at `/query`, which 1.x, 2.x and 3 all serve. Credentials travel in a header, and no redirect is followed. */
export function connect(settings: Settings): Ask {
  const { influxUrl, influxDatabase, influxToken, influxUsername, influxPassword = "", timeoutMs } = settings;
  const address = parseAddress(influxUrl ?? "", SERVICE.setting);
  if (settings.offline && !isLoopback(address))
    throw new LastingOutage("InfluxDB was not asked, because Assay is offline.");
  const basic = Buffer.from(`${influxUsername ?? ""}:${influxPassword}`).toString("base64");
  const signsIn = Boolean(influxUsername || influxPassword);
  const { transport } = new InfluxDB({
    url: address.origin + address.pathname.replace(/(\/query|\/api\/v2)?\/?$/, ""),
    token: influxToken,
    headers: signsIn && !influxToken ? { authorization: `Basic ${basic}` } : {},
    timeout: 0,
  });
  const secrets = [influxToken, influxPassword, signsIn ? basic : undefined];
  // 2.x maps the bucket `name/policy` to a database and a retention policy.
  const [db, ...policy] = influxDatabase?.split("/") ?? [];
  const place = { ...(db && { db }), ...(policy.length > 0 && { rp: policy.join("/") }) };

  function fail(status: number, said = ""): never {
    const reason = hideSecrets(said, secrets).replace(/\s+/g, " ").slice(0, 200);
    if (status === 401 || status === 403 || /^error authorizing|^insufficient permissions/.test(reason)) {
      const names = influxToken ? "AGENT_INFLUX_TOKEN" : "AGENT_INFLUX_USERNAME and AGENT_INFLUX_PASSWORD";
      const advice = influxToken || signsIn ? `Check ${names}` : `Set AGENT_INFLUX_TOKEN, or ${names}`;
      const Kind = status !== 401 && (influxToken || signsIn) ? Forbidden : AssayError;
      throw new Kind("bad_key", `InfluxDB refused access (${reason || `HTTP ${status}`}). ${advice}.`);
    }
    if (/file limit|exceed\w* .{0,40}parquet files/i.test(said))
      throw new Refused(
        "InfluxDB 3 reads only so many files at once. Ask about a shorter period, or raise its --query-file-limit.",
      );
    if (/database not found/i.test(reason)) throw new Refused(`InfluxDB has no database "${influxDatabase}".`);
    if (/timeout|max-concurrent-queries/.test(reason) && status < 300)
      throw new AssayError(
        "unavailable",
        `InfluxDB is too busy (${reason}). Try again, or ask about a shorter period.`,
      );
    if (status !== 400) expectOk(SERVICE, { status }, reason);
    throw new Refused(`InfluxDB refused a query (${reason || `HTTP ${status}`}).`);
  }

  async function download(path: string, caller?: AbortSignal): Promise<string> {
    const late = AbortSignal.timeout(timeoutMs);
    const signal = AbortSignal.any(caller ? [caller, late] : [late]);
    try {
      return await readBody(transport.iterate(path, "", { method: "GET", signal }), REPLY_LIMIT);
    } catch (error) {
      if (error instanceof AssayError || caller?.aborted) throw error;
      if (error instanceof HttpError) {
        const { body = "", statusCode } = error;
        const { data } = Refusal.safeParse(parseJson(body));
        fail(statusCode, data?.error ?? data?.message ?? (/^\s*</.test(body) ? "" : body));
      }
      const advice = "Try again, or raise AGENT_TIMEOUT_MS.";
      if (late.aborted)
        throw new AssayError("timeout", `InfluxDB did not answer within ${timeoutMs / 1000} s. ${advice}`);
      throw new AssayError("unavailable", `InfluxDB cannot be reached. Check that it runs, and ${SERVICE.setting}.`);
    }
  }

  const inTurn = pLimit(STATEMENTS_AT_ONCE);
  return async (statement, { signal, preciseTimes } = {}) => {
    const search = new URLSearchParams({ ...place, q: statement, ...(!preciseTimes && { epoch: "ms" }) });
    const text = await inTurn(download, `/query?${search}`, signal);
    const body = jsonOf(SERVICE, { text }, Body);
    if ("error" in body) fail(200, body.error);
    const [{ error, series, partial }] = body.results;
    if (error !== undefined) fail(200, error);
    return { series: series ?? [], complete: !partial && !series?.some((each) => each.partial) };
  };
}
