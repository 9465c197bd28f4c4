import { DateTime } from "luxon";
import { AssayError, LastingOutage } from "../../../state/errors.js";
import type { Settings } from "../../../state/settings.js";
import type { TableDescription } from "../../../state/source.js";
import { listOf } from "../../text/words.js";
import { uniqueName } from "../catalogue/names.js";
import { digest } from "../digest.js";
import { describeMeasurement, type Measurement } from "../sensors/describe.js";
import { type Ask, Forbidden, Refused, type Reply } from "./client.js";
import type { Layout } from "./syntax.js";

const TYPES: Record<string, "text" | "boolean"> = { string: "text", boolean: "boolean" };
const MOST_NAMED = 10;

export interface Schema {
  version: string;
  tables: Map<string, { description: TableDescription; layout: Layout }>;
}

const rowsOf = (reply?: Reply) => new Map(reply?.series.map(({ name, values }) => [name, values]));

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof Refused)) throw error;
}

/** The database's measurements, with their tags, fields, and first and last times. */
export async function readSchema(ask: Ask, { influxDatabase, timeZone }: Settings): Promise<Schema> {
  if (!influxDatabase) throw await lacking(ask, "InfluxDB has no database set.");
  // Alone, so that a wrong password is sent once.
  const keys = await ask("SHOW FIELD KEYS").catch(async (error) => {
    if (error instanceof Forbidden) {
      const cause = `InfluxDB has no database "${influxDatabase}", or these credentials may not read it.`;
      throw await lacking(ask, cause);
    }
    throw error instanceof Refused ? await lacking(ask, error.message) : error;
  });
  if (keys.series.length === 0) throw await lacking(ask, `InfluxDB has no measurements in "${influxDatabase}".`);
  // 3 lists only the last day's values unless it is given a time, and 3 Core may refuse to read further back.
  const listing = "SHOW TAG VALUES WITH KEY =~ /.*/";
  const [tagKeys, tagValues, oldest, newest] = await Promise.all([
    ask("SHOW TAG KEYS"),
    ask(`${listing} WHERE time >= 0`).catch((error) => unlessRefused(error) ?? ask(listing)),
    ask("SELECT * FROM /.*/ LIMIT 1").catch(unlessRefused),
    ask("SELECT * FROM /.*/ ORDER BY time DESC LIMIT 1").catch(unlessRefused),
  ]);
  if (![keys, tagKeys, tagValues].every(({ complete }) => complete))
    throw new LastingOutage("InfluxDB cut short its list of tags and fields. Raise its max-row-limit.");

  const [tagsOf, valuesOf, firstOf, lastOf] = [rowsOf(tagKeys), rowsOf(tagValues), rowsOf(oldest), rowsOf(newest)];
  const local = (time: unknown) =>
    typeof time === "number"
      ? (DateTime.fromMillis(time, { zone: timeZone }).toISO({ includeOffset: false, suppressMilliseconds: true }) ??
        undefined)
      : undefined;
  const taken = new Set<string>();
  const tables: Schema["tables"] = new Map();
  for (const { name, values } of keys.series) {
    const tags = new Map(tagsOf.get(name)?.map(([key]): [string, string[]] => [String(key), []]));
    for (const [key, value] of valuesOf.get(name) ?? []) if (value) tags.get(String(key))?.push(String(value));
    // A field is listed once for each type that it has had.
    const fields = new Map(values.toReversed().map(([key, type]) => [String(key), TYPES[String(type)]]));
    const measurement: Measurement = {
      name,
      source: `InfluxDB (${influxDatabase})`,
      tags: [...tags].map(([name, values]) => ({ name, values })),
      fields: [...fields].map(([name, type]) => ({ name, type: type ?? "number" })),
    };
    const described = describeMeasurement(measurement);
    const ends = { min: local(firstOf.get(name)?.[0]?.[0]), max: local(lastOf.get(name)?.[0]?.[0]) };
    const columns = described.columns.map((column, index) => (index === 0 ? { ...column, ...ends } : column));
    const description = { ...described, name: uniqueName(described.name, taken), columns };
    tables.set(description.name, {
      description: { ...description, version: digest(description) },
      layout: layoutOf(name, description),
    });
  }
  return { version: digest([...tables.values()].map(({ description }) => description.version)), tables };
}

function layoutOf(measurement: string, { columns, series }: TableDescription): Layout {
  const [time, ...rest] = columns.map(({ name, header = name, type }) => ({ name, header, type }));
  if (!time || !series) throw new AssayError("internal", `${measurement} is not described as a series.`);
  return { measurement, time, tags: rest.slice(0, series.by.length), fields: rest.slice(series.by.length) };
}

/** Not every server, and not every user, can list the databases. */
async function lacking(ask: Ask, cause: string): Promise<AssayError> {
  const listed = await ask("SHOW DATABASES").catch(() => undefined);
  const names = listed?.series.flatMap(({ values }) => values.map(([name]) => String(name))) ?? [];
  const own = names.filter((name) => !name.startsWith("_")).slice(0, MOST_NAMED);
  const choices = own.length > 0 ? ` It has ${listOf(own.map((name) => `"${name}"`))}.` : "";
  return new LastingOutage(`${cause} Check AGENT_INFLUX_DATABASE.${choices}`);
}
