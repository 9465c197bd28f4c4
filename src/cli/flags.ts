import { InvalidArgumentError, Option } from "commander";
import type { Settings, Style } from "../../state/settings.js";

export interface Flags extends Partial<Pick<Style, "format" | "tone" | "maxLength">> {
  data?: string[];
  home?: string;
  config?: string;
  model?: string;
  models?: string[];
  planner?: Settings["planner"];
  min?: number;
  maxWrong?: number;
  specialist?: string[];
  now?: string;
  timeZone?: string;
  offline?: boolean;
  verbose?: boolean;
  thread?: string;
  out?: string;
  json?: boolean;
  limit?: number;
  olderThan?: number;
  dryRun?: boolean;
  people?: boolean;
  replace?: boolean;
  refresh?: boolean;
  only?: string[];
  restore?: boolean;
  redo?: boolean;
  channel?: string;
  port?: number;
  host?: string;
}

/** One value for each use of the flag, so that it never swallows the question. */
const repeated = (value: string, earlier: string[] = []) => [...earlier, filled(value)];

/** An unset shell variable must not quietly stand for the default. */
function filled(value: string): string {
  if (!value.trim()) throw new InvalidArgumentError("Give it a value.");
  return value;
}

function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("Give a whole number.");
  return Number(value);
}

function days(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError("Give a number of days, such as 30.");
  return Number(value);
}

function percent(value: string): number {
  const share = /^\d+(\.\d+)?%?$/.test(value) ? Number.parseFloat(value) : Number.NaN;
  if (!(share <= 100)) throw new InvalidArgumentError("Give a percentage from 0 to 100.");
  return share;
}

const option = (flags: string, description: string) => new Option(flags, description).argParser(filled);

export const OPTIONS: Record<keyof Flags, Option> = {
  data: option(
    "-d, --data <path>",
    "a data file, folder or postgres:// address; repeat for more (default: the sample)",
  ).argParser(repeated),
  home: option("--home <folder>", "where threads and results are kept (default: .assay)"),
  config: option("--config <file>", "a JSON file of settings (default: assay.config.json)"),
  model: option("-m, --model <chain>", "models to try in order, as provider:id,provider:id"),
  models: option("--models <list>", "models to compare, as none,provider:id,provider:id").argParser(repeated),
  planner: option("--planner <planner>", "model sends every question to the model").choices(["auto", "rules", "model"]),
  min: option("--min <percent>", "the share of right answers that passes (default: 100)").argParser(percent),
  maxWrong: option("--max-wrong <count>", "the most wrong answers that pass (default: 0)").argParser(wholeNumber),
  specialist: option("--specialist <file>", "a module that exports a specialist; repeat for more").argParser(repeated),
  now: option("--now <time>", "the moment to take as now, such as 2025-06-30T12:00"),
  timeZone: option("--time-zone <zone>", "such as Europe/Berlin (default: this machine's)"),
  offline: new Option("--offline", "call no outside service"),
  format: option("--format <format>", "the answer's format").choices(["plain", "markdown", "json"]),
  tone: option("--tone <tone>", "the answer's tone").choices(["professional", "technical", "casual"]),
  maxLength: option("--max-length <characters>", "the answer's greatest length").argParser(wholeNumber),
  verbose: new Option("-v, --verbose", "show each call with its parameters and result"),
  thread: option("-t, --thread <name>", "the conversation to start or carry on"),
  out: option(
    "-o, --out <file>",
    "write a picture to .svg, an answer's rows to .csv or .xlsx, a report to .md or .html",
  ),
  limit: option("--limit <count>", "how many entries to list (default: 50, or 10 for a search)").argParser(wholeNumber),
  olderThan: option("--older-than <days>", "remove what has not been used for this long")
    .argParser(days)
    .makeOptionMandatory(),
  dryRun: new Option("--dry-run", "say what would be removed, and remove nothing"),
  people: new Option("--people", "the file lists people, even if it has no manager column"),
  replace: new Option("--replace", "remove the people who are not in the file"),
  refresh: new Option("--refresh", "find the wiki's topics afresh"),
  only: option("--only <channel>", "write from this channel alone; repeat for more").argParser(repeated),
  restore: new Option("--restore", "take back messages that were deleted"),
  redo: new Option("--redo", "extract from unchanged messages too, as after setting a model"),
  channel: option("--channel <name>", "only this chat channel"),
  json: new Option("--json", "print everything as JSON"),
  port: option("--port <number>", "the port to listen on; 0 takes a free one (default: 4000)").argParser(wholeNumber),
  host: option("--host <address>", "the address to listen on (default: 127.0.0.1)"),
};

/** These decide what the engine can see, so an approval needs them again. */
export const ENGINE_OPTIONS = ["data", "home", "config", "model", "specialist", "now", "timeZone", "offline"] as const;
export const ANSWER_OPTIONS = ["format", "tone", "maxLength", "verbose"] as const;
