import { AssayError } from "../../state/errors.js";
import { formatNumber } from "../text/prose.js";

export interface Problem {
  /** The file, with its sheet if it has any. */
  file: string;
  /** Absent for a fault of the whole table. */
  line?: number;
  message: string;
}

const MOST_KEPT = 1000;
const IN_MESSAGE = 5;

export const problemText = ({ file, line, message }: Problem): string =>
  `${file}${line ? `, line ${line}` : ""}: ${message}`;

/** An import that was refused. `problems` holds the first 1,000 of `count`. */
export class ImportError extends AssayError {
  constructor(
    readonly problems: Problem[],
    readonly count: number,
  ) {
    const shown = problems.slice(0, IN_MESSAGE).map((problem) => `${problemText(problem)}.`);
    const rest = count > shown.length ? ` And ${formatNumber(count - shown.length)} more.` : "";
    super("bad_input", `Nothing was imported. ${shown.join(" ")}${rest} Correct that, and import again.`);
  }
}

export class Problems {
  private readonly kept: Problem[] = [];
  private count = 0;

  add(problem: Problem): void {
    if (this.count++ < MOST_KEPT) this.kept.push(problem);
  }

  throwIfAny(): void {
    if (this.count === 0) return;
    this.kept.sort((a, b) => a.file.localeCompare(b.file) || (a.line ?? 0) - (b.line ?? 0));
    throw new ImportError(this.kept, this.count);
  }
}
