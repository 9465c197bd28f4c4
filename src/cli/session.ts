import { withoutPassword } from "../../services/sources/postgres/address.js";
import type { Answer } from "../../state/answer.js";
import type { Settings } from "../../state/settings.js";
import { type Assay, createAssay, type RunOptions } from "../assay.js";
import type { AssayOptions } from "../open-runtime.js";
import { engineOptions } from "./engine-options.js";
import { ENGINE_OPTIONS, type Flags, OPTIONS } from "./flags.js";
import type { Terminal } from "./terminal.js";
import { answerLines } from "./view/answer.js";
import { progressTo } from "./view/progress.js";
import { section } from "./view/text.js";

/** Beyond this a result is not fetched whole just to draw its sparkline. */
const MOST_ROWS_DRAWN = 20_000;

/** An open engine, and how its runs are shown. */
export class Session {
  private constructor(
    readonly assay: Assay,
    readonly settings: Settings,
    private readonly flags: Flags,
    private readonly terminal: Terminal,
  ) {}

  /** Closes the engine however the work ends. `fixed` outranks the flags. */
  static async use<T>(
    { flags, terminal, fixed }: { flags: Flags; terminal: Terminal; fixed?: AssayOptions },
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const { options, settings } = engineOptions(flags);
    const assay = await createAssay({ ...options, ...fixed });
    try {
      return await work(new Session(assay, settings, flags, terminal));
    } finally {
      await assay.close();
    }
  }

  /** Shows a run's progress and then its answer. Ctrl-C cancels it. */
  async run(start: (options: RunOptions) => Promise<Answer>, level: "quiet" | "steps" = "quiet"): Promise<Answer> {
    const { terminal, flags } = this;
    const onProgress = progressTo(terminal, flags.verbose ? "verbose" : level);
    const answer = await terminal.cancellable((signal) => start({ signal, onProgress }));
    if (flags.json) terminal.printJson(answer);
    if (answer.status === "failed") terminal.complain(answer.message);
    else if (!flags.json) await this.show(answer);
    return answer;
  }

  /** The commands that settle a waiting change, from any later process. */
  explainApproval({ status, metadata }: Answer): void {
    if (status !== "needs_approval" || this.flags.json || this.settings.format === "json") return;
    const shown = { ...this.flags, data: this.flags.data?.map(withoutPassword) };
    const words = ENGINE_OPTIONS.flatMap((name) =>
      [shown[name] ?? []].flat().flatMap((value) => [OPTIONS[name].long ?? "", ...(value === true ? [] : [value])]),
    );
    const rest = ["--thread", metadata.thread_id, ...words].map((word) => shellWord(String(word))).join(" ");
    const commands = [...section("Approve", [`assay approve ${rest}`]), ...section("Refuse", [`assay refuse ${rest}`])];
    this.terminal.print(["", ...commands]);
  }

  private async show(answer: Answer): Promise<void> {
    const isAnswered = answer.status === "answered" || answer.status === "partial";
    const carried = isAnswered ? answer.data.find(({ id }) => id === answer.result) : undefined;
    const isCut = carried && carried.row_count > carried.rows.length && carried.row_count <= MOST_ROWS_DRAWN;
    const result = isCut ? await this.assay.table(carried.id) : carried;
    this.terminal.print(answerLines(answer, { format: this.settings.format, width: this.terminal.width, result }));
  }
}

const shellWord = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
