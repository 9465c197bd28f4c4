import { fileSource } from "../../../services/sources/files/index.js";
import { isAddress, pathsOf } from "../../../services/sources/postgres/address.js";
import { postgresSource } from "../../../services/sources/postgres/index.js";
import type { Specialist } from "../../../state/specialist.js";
import { overviewTool, renderOverview } from "./overview.js";
import { queryTool } from "./query.js";
import { renderQuery } from "./render/index.js";
import { sqlTool } from "./sql.js";
import { explainTool } from "./why/index.js";
import { renderChange } from "./why/render.js";

export const db: Specialist = {
  name: "db",
  description: "Answers questions about tables: counts, totals, statistics, rankings, trends and lists of rows.",
  tools: [queryTool, sqlTool, overviewTool, explainTool],
  sources(context) {
    const { data } = context.settings;
    const paths = pathsOf(data);
    // Databases go first and keep their tables' names, since a table that is renamed has to be scanned.
    const databases = [...new Set(data.filter(isAddress))].map((address) => postgresSource(address, context));
    return [...databases, ...(paths.length > 0 ? [fileSource(paths, context)] : [])];
  },
  render({ tool, params, table }, context) {
    if (table && tool === queryTool.name) return renderQuery(params, table, context);
    if (table && tool === explainTool.name) return renderChange(params, table, context);
    return table && tool === overviewTool.name ? renderOverview(params, table, context) : undefined;
  },
};
