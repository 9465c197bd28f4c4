import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Schema } from "../schema.js";

/** Things that are made of lines, whatever those are called. */
export const BASKET = /^(order|invoice|sale|transaction|basket|receipt|purchase)( id| number)?$/;
const LINE = /(line|item|detail)$/;

/** True when the rows of `lines` are the parts of a `whole`, whose amounts are then their totals. */
export const areLinesOf = (lines: TableInfo, whole: TableInfo): boolean =>
  lines !== whole &&
  lines.links.some((link) => link.table === whole.name) &&
  (BASKET.test(whole.label) || (LINE.test(lines.label) && lines.label.startsWith(`${whole.label} `)));

export const linesOf = (whole: TableInfo, { catalogue }: Schema): TableInfo[] =>
  catalogue.tables.filter((lines) => areLinesOf(lines, whole));
