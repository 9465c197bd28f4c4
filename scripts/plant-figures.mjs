// Replaces each true figure of the verifier's sample texts with a false one, and counts how many still pass.
// Usage: npx tsx scripts/plant-figures.mjs [--list]
import { checkFigures, findFigures } from "../nodes/verifier/figures/index.ts";
import { SAMPLES } from "../tests/nodes/verifier/figures/all-answers.ts";

const format = (value, decimals) =>
  value.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

/** The figure moved by 30% each way and, when it is a cell as it stands, the cells of its row and column. */
function substitutes({ text, source }, tables) {
  const value = Number(text.replaceAll(",", ""));
  const [cell] = source.kind === "cell" && source.value === value ? source.cells : [];
  const table = tables.find(({ id }) => id === cell?.table);
  const column = table?.columns.findIndex(({ name }) => name === cell.column);
  const neighbours = table ? [...table.rows[cell.row], ...table.rows.slice(0, 6).map((row) => row[column])] : [];
  const written = [
    ...[0.7, 1.3].map((factor) => format(value * factor, text.split(".")[1]?.length ?? 0)),
    ...neighbours.filter((other) => typeof other === "number").map((other) => other.toLocaleString("en-US")),
  ];
  return [...new Set(written)].filter((other) => Number(other.replaceAll(",", "")) !== value);
}

let [planted, passed] = [0, 0];
for (const { texts, tables, options } of SAMPLES) {
  for (const text of texts.filter((text) => !text.includes("«"))) {
    for (const figure of checkFigures(text, tables, options).figures) {
      const before = text.slice(0, figure.start);
      // A figure under a bound may stay true when it is moved.
      const bounded = /\b(?:over|under|above|below|than|least|most) \W?$/.test(before);
      if (!figure.supported || bounded || !/^[\d,.]+$/.test(figure.text)) continue;
      for (const substitute of substitutes(figure, tables)) {
        const changed = before + substitute + text.slice(figure.end);
        if (!findFigures(changed).some(({ start }) => start === figure.start)) continue;
        const { figures } = checkFigures(changed, tables, options);
        planted++;
        const verdict = figures.find(({ start }) => start === figure.start);
        if (verdict?.supported === false) continue;
        passed++;
        const around = `${before.slice(-70)}«${figure.text} → ${substitute}»${text.slice(figure.end, figure.end + 40)}`;
        if (process.argv.includes("--list")) console.log(JSON.stringify(around), verdict?.source.description);
      }
    }
  }
}
console.log(`${passed} of ${planted} planted figures passed (${((100 * passed) / planted).toFixed(1)}%)`);
