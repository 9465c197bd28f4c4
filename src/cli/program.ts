import { existsSync, readFileSync, statSync } from "node:fs";
import { parseEnv } from "node:util";
import { Command, CommanderError } from "commander";
import { packagePath } from "../../services/package.js";
import { EXIT } from "./exit.js";
import { ANSWER_OPTIONS, ENGINE_OPTIONS, type Flags, OPTIONS } from "./flags.js";
import type { Host, Terminal } from "./terminal.js";

/** Gives the exit code. */
export type Run = (words: string[], flags: Flags, terminal: Terminal) => Promise<number>;

interface Declaration {
  usage: string;
  description: string;
  options: (keyof Flags)[];
  /**
   * For a command that is newer than unquoted questions, which may start with its name: whether these words can be its
   * own. If not, or if the line does not parse, it is read as a question.
   */
  claims?: (words: string[]) => boolean;
  /** A command's code loads when it runs, so that `--help` does not wait for the engine. */
  load: () => Promise<Run>;
}

const COMMANDS: Declaration[] = [
  {
    usage: "ask <question...>",
    description: "answer one question (the default command)",
    options: [...ENGINE_OPTIONS, ...ANSWER_OPTIONS, "thread", "out", "json"],
    load: async () => (await import("./commands/ask.js")).ask,
  },
  {
    usage: "chat",
    description: "ask questions and follow-ups, one after another",
    options: [...ENGINE_OPTIONS, ...ANSWER_OPTIONS, "thread"],
    load: async () => (await import("./commands/chat.js")).chat,
  },
  {
    usage: "approve",
    description: "make the change that a thread waits with",
    options: [...ENGINE_OPTIONS, ...ANSWER_OPTIONS, "thread", "json"],
    load: async () => (await import("./commands/decide.js")).decide({ approve: true }),
  },
  {
    usage: "refuse",
    description: "drop the change that a thread waits with",
    options: [...ENGINE_OPTIONS, ...ANSWER_OPTIONS, "thread", "json"],
    load: async () => (await import("./commands/decide.js")).decide({ approve: false }),
  },
  {
    usage: "report [name]",
    description: "run a saved list of questions, bundled or a file, into one document",
    options: [...ENGINE_OPTIONS, "verbose", "out"],
    load: async () => (await import("./commands/report.js")).report,
  },
  {
    usage: "eval <file>",
    description: "check a file of your own questions against the values you expect, and compare models",
    options: [...ENGINE_OPTIONS, "models", "planner", "min", "maxWrong", "json"],
    claims: () => true,
    load: async () => (await import("./commands/eval.js")).evaluate,
  },
  {
    usage: "import <path>",
    description: "import people from a file, or waste records from CSV files, a workbook or a home's waste.sqlite",
    options: ["people", "replace", "home", "config", "now", "timeZone", "offline", "json"],
    load: async () => (await import("./commands/import.js")).importPath,
  },
  {
    usage: "wiki [folder]",
    description: "write the wiki of the ingested chat to a folder, as Markdown (default: wiki)",
    options: ["refresh", "only", "home", "config", "timeZone", "offline", "json"],
    claims: () => true,
    load: async () => (await import("./commands/wiki.js")).wiki,
  },
  {
    usage: "ingest [path]",
    description: "add what is new in a Slack, Discord, Teams or JSON lines export; with no path, finish what is left",
    options: ["restore", "redo", "model", "home", "config", "now", "timeZone", "offline", "json"],
    claims: () => true,
    load: async () => (await import("./commands/chat-ingest.js")).ingest,
  },
  {
    usage: "search-chat <words...>",
    description: "find chat messages",
    options: ["channel", "limit", "home", "config", "now", "timeZone", "offline", "json"],
    load: async () => (await import("./commands/chat-search.js")).search,
  },
  {
    usage: "delete-chat <channel> [message]",
    description: "remove a chat message or a whole channel, with all that came from it",
    options: ["home", "config", "timeZone", "offline", "json"],
    load: async () => (await import("./commands/chat-delete.js")).deleteChat,
  },
  {
    usage: "mcp",
    description: "offer the waste, SQL, team, chat, travel, search and dice tools to an MCP client, on stdio",
    options: ["data", "model", "home", "config", "now", "timeZone", "offline"],
    load: async () => (await import("./commands/mcp.js")).mcp,
  },
  {
    usage: "serve",
    description: "serve the web page and the APIs",
    options: ["port", "host", ...ENGINE_OPTIONS],
    load: async () => (await import("./commands/serve.js")).serve,
  },
  {
    usage: "audit [id]",
    description: "list the writes to waste records, or to the one with this id, newest first",
    options: ["home", "config", "timeZone", "limit", "json"],
    load: async () => (await import("./commands/audit.js")).audit,
  },
  {
    usage: "memory [words...]",
    description: 'list what is remembered, or "forget WORD", "forget questions [about TOPIC]" or "forget everything"',
    options: ["home", "config", "timeZone", "limit", "json"],
    claims: ([first = "forget"]) => first.toLowerCase() === "forget",
    load: async () => (await import("./commands/memory.js")).memory,
  },
  {
    usage: "prune",
    description: "remove old threads with their results, and expired cache entries",
    options: ["olderThan", "dryRun", "home", "config", "json"],
    claims: () => true,
    load: async () => (await import("./commands/prune.js")).prune,
  },
  {
    usage: "demo",
    description: "answer a few questions on the bundled sample",
    options: ["verbose"],
    load: async () => (await import("./commands/demo.js")).demo,
  },
  {
    usage: "graph",
    description: "print the graph as Mermaid, or draw it",
    options: ["specialist", "config", "out"],
    load: async () => (await import("./commands/graph.js")).graph,
  },
  {
    usage: "doctor",
    description: "check the models and sources",
    options: [...ENGINE_OPTIONS, "json"],
    load: async () => (await import("./commands/doctor.js")).doctor,
  },
];

const EXAMPLES = `
Examples:
  assay "Show me contaminated shipments from last week"
  assay report weekly-briefing --out briefing.html
  assay "Top 5 products by revenue last year" --data sales.csv --out top.xlsx
  assay help ask`;

interface Reading {
  chosen?: { command: Declaration; words: string[]; flags: Flags };
  complaint?: string;
  /** Set when the parser has done all that was asked, as with `--help`. */
  exitCode?: number;
}

function read(args: string[], host: Host): Reading {
  const reading: Reading = {};
  const program = new Command("assay")
    .description("Plain-language questions over your tables, with every figure traced.")
    .version(JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version)
    .addHelpText("after", EXAMPLES)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
      outputError(text) {
        reading.complaint = `${text
          .replace(/^error: /, "")
          .trim()
          .replace(/\.$/, "")}. See assay --help.`;
      },
    });
  for (const command of COMMANDS) {
    const declared = program.command(command.usage, { isDefault: command === COMMANDS[0] });
    for (const name of command.options) declared.addOption(OPTIONS[name]);
    declared.description(command.description).action(() => {
      reading.chosen = { command, words: declared.args, flags: declared.opts<Flags>() };
    });
  }
  try {
    program.parse(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && !reading.complaint) reading.exitCode = error.exitCode;
  }
  return reading;
}

/** `assay memory usage by host` is a question, as it was before there was a command of that name. */
function asQuestion(args: string[], { chosen }: Reading, host: Host): Reading["chosen"] {
  const { claims } = COMMANDS.find(({ usage }) => usage.split(" ")[0] === args[0]) ?? {};
  if (!claims || (chosen && claims(chosen.words))) return undefined;
  const question = read(["ask", ...args], host).chosen;
  const next = question?.words[1];
  // After `ingest a.zip b.zip`, the complaint is of more use than an answer.
  return next === undefined || existsSync(next) ? undefined : question;
}

/** Runs one command line, and gives its exit code. It never throws. */
export async function runProgram(given: string[], host: Host): Promise<number> {
  // A sum such as "-5 + 3" is a question and no flag.
  const args = given.length > 0 ? given.map((word) => word.replace(/^-[\d.(]/, " $&")) : ["--help"];
  const reading = read(args, host);
  if (reading.exitCode !== undefined) return reading.exitCode;
  const question = asQuestion(args, reading, host);
  const chosen = question ?? reading.chosen;

  const { Terminal } = await import("./terminal.js");
  const terminal = new Terminal(host);
  try {
    if (!chosen) throw new Error(reading.complaint);
    if (question) terminal.note(`Read as a question. For the command, see assay help ${args[0]}.`);
    loadDotEnv();
    const run = await chosen.command.load();
    return await run(chosen.words, chosen.flags, terminal);
  } catch (error) {
    terminal.complain(error);
    const { faultOf } = await import("../../state/errors.js");
    return faultOf(error).code === "cancelled" ? EXIT.cancelled : EXIT.failed;
  }
}

/** The shell's variables outrank the file's. A folder named `.env` is a Python environment. */
function loadDotEnv(): void {
  if (!statSync(".env", { throwIfNoEntry: false })?.isFile()) return;
  const variables = parseEnv(new TextDecoder().decode(readFileSync(".env")));
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}
