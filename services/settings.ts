import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { AssayError, faultOf } from "../state/errors.js";
import { rememberSecrets } from "../state/redact.js";
import { RunContext, Settings, type SettingsInput } from "../state/settings.js";
import { entriesOf, isAddress } from "./sources/postgres/address.js";
import { snakeCase } from "./text/words.js";

const DEFAULT_CONFIG = "assay.config.json";
const NAMES = Object.keys(Settings.shape);

/** Build machines set these for themselves. */
const FOREIGN_VARIABLE =
  /^AGENT_(\w*DIRECTORY|\w*FOLDER|ID|NAME|MACHINENAME|OS\w*|VERSION|JOB\w*|WORKDIR|ISSELFHOSTED|CLOUDID|USE_\w+)$/;

const variableOf = (name: string) => `AGENT_${snakeCase(name).toUpperCase()}`;

/** `given` outranks `AGENT_*` variables, which outrank the config file. */
export function loadSettings(given: SettingsInput & { config?: string }, env: NodeJS.ProcessEnv): Settings {
  const { config = env.AGENT_CONFIG || undefined, ...own } = given;
  const file = config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
  const defined = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
  const values = {
    ...(file && fromFile(file)),
    ...checked(fromEnvironment(env), variableOf),
    ...checked(defined, (name) => name),
  };
  const settings = Settings.parse({ lengthPerPart: !("maxLength" in values), ...values });
  rememberSecrets(settings);
  return settings;
}

/** What one run sets for itself. */
export function checkedContext(context: RunContext = {}): RunContext {
  const other = Object.keys(context).find((name) => !(name in RunContext.shape));
  const allowed = Object.keys(RunContext.shape).join(", ");
  if (other) throw new AssayError("bad_setting", `A run cannot set ${other}. Its context takes: ${allowed}.`);
  if (Object.keys(context).length > 0) checked(context, (name) => `context.${name}`);
  return context;
}

function fromFile(path: string): Record<string, unknown> {
  let values: Record<string, unknown>;
  try {
    values = z.looseObject({}).parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    // The parser quotes the text round a fault, which may be part of a password.
    const said = faultOf(error).message.replace(/, (\.{3})?".* is not valid JSON$/, " in JSON");
    const cause = error instanceof z.ZodError ? "it holds no object" : said;
    throw new AssayError("bad_setting", `Cannot read the config file ${path}: ${cause}. It must be a JSON object.`);
  }
  checked(values, (name) => `${name} in ${path}`);
  const { home, data, specialists } = Settings.parse(values);
  const beside = (entry: string) => resolve(dirname(path), entry);
  const paths = {
    data: data.map((entry) => (isAddress(entry) ? entry : beside(entry))),
    specialists: specialists.map(beside),
  };
  return { ...values, ...("home" in values && { home: beside(home) }), ...paths };
}

function fromEnvironment(env: NodeJS.ProcessEnv): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [variable, text] of Object.entries(env)) {
    if (!text || !variable.startsWith("AGENT_") || variable === "AGENT_CONFIG") continue;
    if (FOREIGN_VARIABLE.test(variable)) continue;
    const setting = Object.entries(Settings.shape).find(([name]) => variableOf(name) === variable);
    if (!setting) throw unknownSetting(variable, closest(variable, NAMES.map(variableOf)));
    const [name, schema] = setting;
    const readings = [text, Number(text), z.stringbool().safeParse(text).data, entriesOf(text)];
    const typed = readings.find((reading) => reading !== undefined && schema.safeParse(reading).success);
    // If none fits, the one of the right type gets the most telling message.
    const nearest = readings.find(
      (reading) => reading !== undefined && schema.safeParse(reading).error?.issues[0]?.code !== "invalid_type",
    );
    values[name] = typed ?? nearest ?? (Number.isNaN(Number(text)) ? text : Number(text));
  }
  return values;
}

function checked(values: Record<string, unknown>, nameOf: (name: string) => string): Record<string, unknown> {
  const unknown = Object.keys(values).find((name) => !NAMES.includes(name));
  if (unknown) throw unknownSetting(nameOf(unknown), closest(unknown, NAMES));
  const [issue] = Settings.safeParse(values).error?.issues ?? [];
  if (!issue) return values;
  const advice =
    issue.code === "invalid_type"
      ? `Expected ${issue.expected === "array" ? "a list" : `a ${issue.expected}`}`
      : issue.message;
  throw new AssayError("bad_setting", `The setting ${nameOf(issue.path.join("."))} is not valid. ${advice}.`);
}

function unknownSetting(name: string, nearest: string): AssayError {
  const message = `Unknown setting ${name}. Correct or remove it; the nearest is ${nearest}, and docs/settings.md lists all.`;
  return new AssayError("bad_setting", message);
}
