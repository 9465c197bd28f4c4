import { VERDICTS, type Verdict } from "../../../services/eval/grade.js";
import type { Checked, Totals } from "../../../services/eval/run.js";
import { clip, type Line, type Piece, pad, section, spaced, widest } from "./text.js";

export interface ModelRun {
  model: string;
  passed: boolean;
  totals: Totals;
  questions: Checked[];
}

const LOOKS = { right: "green", asked_back: "yellow", wrong: "red", failed: "red" } as const;
const GAP = "  ";
const QUESTION_WIDTH = { least: 24, most: 70 };
const REASON_WIDTH = 400;

const wordsFor = (verdict: Verdict) => verdict.replace("_", " ");
const number = (value: number) => Math.round(value).toLocaleString("en-US");
const time = (ms: number) => (ms < 1000 ? `${number(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
const textOf = (piece: Piece) => (typeof piece === "string" ? piece : piece.text);

const TOTALS: [string, (totals: Totals) => string][] = [
  ["Right", ({ right, questions }) => `${number(right)} of ${number(questions)}`],
  ["Asked back", ({ asked_back }) => number(asked_back)],
  ["Wrong", ({ wrong }) => number(wrong)],
  ["Failed", ({ failed }) => number(failed)],
  ["Time", ({ duration_ms }) => time(duration_ms)],
  ["Median time", ({ median_ms }) => time(median_ms)],
  ["Planned by a model", ({ planned_by_model }) => number(planned_by_model)],
  ["Model calls", ({ model_calls }) => number(model_calls)],
  ["Failed calls", ({ failed_calls }) => number(failed_calls)],
  ["Tokens in", ({ tokens }) => number(tokens.input)],
  ["Tokens out", ({ tokens }) => number(tokens.output)],
];

function verdictCell({ verdict, status, duration_ms }: Checked, room: number): Piece {
  return {
    text: `${pad(wordsFor(verdict), room)} ${pad(status ? time(duration_ms) : "", 7, "left")}`,
    look: LOOKS[verdict],
  };
}

/** What was not right and why, then a row for each question and total, with a column for each model. */
export function evalLines(runs: ModelRun[], width?: number): Line[] {
  const questions = runs[0]?.questions ?? [];
  const label = (at: number) => `${pad(String(at + 1), String(questions.length).length, "left")} `;
  const misses = questions.flatMap(({ question }, at) =>
    runs.flatMap(({ model, questions: own }): Line[][] => {
      const { verdict = "right", reason = "", interpretation = "" } = own[at] ?? {};
      if (verdict === "right") return [];
      const by = runs.length > 1 ? ` (${model})` : "";
      const title: Line = [{ text: `${at + 1} ${wordsFor(verdict)}${by}: `, look: LOOKS[verdict] }, question];
      const reading = verdict === "wrong" && interpretation ? [interpretation] : [];
      return [
        [
          title,
          ...section("Why", [clip(reason.replace(/ You could ask:.*/s, ""), REASON_WIDTH)], width),
          ...section("Read as", reading, width),
        ],
      ];
    }),
  );

  const room = widest(VERDICTS.map(wordsFor));
  const columns = runs.map(({ model, passed, totals, questions: own }) => {
    const cells: Piece[] = [
      { text: model, look: "bold" },
      ...own.map((checked) => verdictCell(checked, room)),
      "",
      ...TOTALS.map(([, of]) => of(totals)),
      passed ? { text: "pass", look: "green" } : { text: "fail", look: "red" },
    ];
    return { cells, size: widest(cells.map(textOf)) };
  });
  const left = (width ?? Infinity) - columns.reduce((sum, { size }) => sum + size + GAP.length, 0);
  const most = Math.min(QUESTION_WIDTH.most, Math.max(QUESTION_WIDTH.least, left));
  const asked = questions.map(({ question, follow_up }, at) =>
    clip(label(at) + (follow_up ? "↳ " : "") + question, most),
  );
  const names = ["", ...asked, "", ...TOTALS.map(([name]) => name), "Result"];
  const size = widest(names);
  const grid = names.map(
    (name, row): Line => [
      pad(name, size),
      ...columns.flatMap(({ cells: { [row]: cell = "" }, size: own }) => [
        GAP,
        cell,
        pad("", own - widest([textOf(cell)])),
      ]),
    ],
  );
  return spaced([...misses, grid]);
}
