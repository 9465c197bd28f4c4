import { styleText } from "node:util";
import { faultOf } from "../../state/errors.js";
import { redact } from "../../state/redact.js";
import { clip, type Line, printable } from "./view/text.js";

type Output = NodeJS.WritableStream & { isTTY?: boolean; columns?: number; hasColors?(): boolean };

/** What a command uses of its process. */
export interface Host {
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: Output;
  stderr: Output;
  once(event: "SIGINT", listener: () => void): unknown;
  off(event: "SIGINT", listener: () => void): unknown;
}

const WIDEST = 120;
const CLEAR_LINE = "\r\x1b[K";

/** All output passes through here, so that no control character of the data reaches the terminal. */
export class Terminal {
  private hasStatus = false;
  private running?: AbortController;

  constructor(readonly host: Host) {}

  /** Undefined in a pipe, where lines are left whole. */
  get width(): number | undefined {
    const { isTTY, columns } = this.host.stdout;
    return isTTY && columns ? Math.min(columns, WIDEST) : undefined;
  }

  print(lines: Line[]): void {
    this.write(this.host.stdout, lines);
  }

  /** JSON leaves some control characters as they are, so those are escaped too. */
  printJson(value: unknown): void {
    const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const json = JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escaped);
    this.status();
    this.host.stdout.write(`${json}\n`);
  }

  /** Beside the answer, on stderr. */
  note(text: string): void {
    this.write(this.host.stderr, [[{ text: redact(text), look: "dim" }]]);
  }

  complain(error: unknown): void {
    const message = typeof error === "string" ? error : faultOf(error).message;
    this.write(this.host.stderr, [[{ text: "assay: ", look: "red" }, redact(message)]]);
  }

  /** One line that the next output replaces. A pipe never sees it. */
  status(text?: string): void {
    const { stderr } = this.host;
    if (!stderr.isTTY || !(text || this.hasStatus)) return;
    const shown = clip(text ?? "", (stderr.columns || WIDEST) - 1);
    stderr.write(CLEAR_LINE + painted(stderr, [{ text: shown, look: "dim" }]));
    this.hasStatus = Boolean(text);
  }

  /** The first Ctrl-C aborts the work's signal. A second one ends the process. */
  async cancellable<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const cancel = () => this.cancel();
    this.running = new AbortController();
    this.host.once("SIGINT", cancel);
    try {
      return await work(this.running.signal);
    } finally {
      this.host.off("SIGINT", cancel);
      this.running = undefined;
    }
  }

  /** False if there was nothing to cancel. */
  cancel(): boolean {
    this.running?.abort();
    return this.running !== undefined;
  }

  private write(stream: Output, lines: Line[]): void {
    this.status();
    stream.write(lines.map((line) => `${painted(stream, line)}\n`).join(""));
  }
}

function painted(stream: Output, line: Line): string {
  const pieces = [line].flat().map((piece) => {
    if (typeof piece === "string") return printable(piece);
    const text = printable(piece.text);
    return text && stream.hasColors?.() ? styleText(piece.look, text, { validateStream: false }) : text;
  });
  return pieces.join("").trimEnd();
}
