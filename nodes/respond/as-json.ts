import type { Answer } from "../../state/answer.js";

const ROWS = 10;

/** Wraps the verified message in a JSON object, and moves each figure's span to where it now stands. */
export function asJson(answer: Answer): Answer {
  const { status, message: text, data, result, figures } = answer;
  const table = data.find(({ id }) => id === result);
  const names = table?.columns.map(({ name }) => name) ?? [];
  const rows = table?.rows
    .slice(0, ROWS)
    .map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
  const message = JSON.stringify({ answer: text, status, rows, row_count: table?.row_count });
  const moved = (offset: number) => JSON.stringify({ answer: text.slice(0, offset) }).length - '"}'.length;
  return {
    ...answer,
    message,
    figures: figures.map((figure) => ({ ...figure, start: moved(figure.start), end: moved(figure.end) })),
  };
}
