import { packagePath } from "../../../services/package.js";
import { fileSource } from "../../../services/sources/files/index.js";
import type { Specialist } from "../../../state/specialist.js";
import { overviewTool, renderOverview } from "./overview.js";
import { queryTool } from "./query.js";
import { renderQuery } from "./render/index.js";
import { sqlTool } from "./sql.js";

export const db: Specialist = {
  name: "db",
  description: "Answers questions about tables: counts, totals, statistics, rankings, trends and lists of rows.",
  tools: [queryTool, sqlTool, overviewTool],
  sources(context) {
    const { data } = context.settings;
    return [
      data.length > 0
        ? fileSource(data, context)
        : Object.assign(fileSource([packagePath("sample")], context), { sample: true }),
    ];
  },
  render({ tool, params, table }, context) {
    if (table && tool === queryTool.name) return renderQuery(params, table, context);
    return table && tool === overviewTool.name ? renderOverview(params, table, context) : undefined;
  },
};
