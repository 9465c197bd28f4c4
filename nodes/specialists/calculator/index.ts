import { cell, columnLabel, restated } from "../../../services/text/prose.js";
import { capitalize } from "../../../services/text/words.js";
import type { Specialist } from "../../../state/specialist.js";
import { defineWorkflow } from "../../../state/workflow.js";
import { calculate, DIFFERENCE, RESULT } from "./calculate.js";
import { align } from "./series/align.js";
import { fit } from "./series/fit.js";
import { renderSeries } from "./series/render.js";
import { seriesTool } from "./series/series.js";
import { seriesWorkflow } from "./series/workflow.js";
import { THAT } from "./words/forms.js";
import { readCalculation } from "./words/read-calculation.js";

const arithmetic = defineWorkflow({
  name: "calculation",
  triggers: [],
  slots: { calculation: { type: "custom", read: readCalculation } },
  example: "What is 15% of 2,400?",
  steps({ calculation }, { firstId, previous }) {
    if (!calculation || (calculation.expression.includes(THAT) && !previous)) return undefined;
    const expression = calculation.expression.replaceAll(THAT, () => previous ?? THAT);
    return [{ id: firstId, tool: calculate.name, params: { ...calculation, expression } }];
  },
});

export const calculator: Specialist = {
  name: "calculator",
  description: "Arithmetic and unit conversion, over numbers and the results of earlier steps.",
  tools: [calculate, align, seriesTool, fit],
  workflows: [arithmetic, seriesWorkflow],
  render(result, context) {
    const { tool, table, params } = result;
    if (tool !== calculate.name) return renderSeries(result, context);
    const [column, ...others] = table?.columns ?? [];
    if (!table?.query || !column || others.length > 0 || table.row_count !== 1) return undefined;
    const value = table.rows[0]?.[0];
    // Six decimals would leave a small number too few digits, and money is counted in cents.
    const exact =
      params.decimals !== undefined ||
      (Math.abs(Number(value)) >= 0.001 && !(/^[A-Z]{3}$/.test(column.unit ?? "") && Number(value) >= 1));
    const label = [RESULT, DIFFERENCE].includes(column.name) ? "" : `${capitalize(columnLabel(column))}: `;
    const equals = column.name.endsWith(DIFFERENCE)
      ? " is a difference of "
      : params.decimals === undefined
        ? " = "
        : " rounds to ";
    return [[{ text: label }, restated(table.query, table), equals, cell(table, 0, 0, { exact }), "."]];
  },
};
