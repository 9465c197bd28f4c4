import type { TableDescription } from "../../../state/source.js";
import { formatNumber } from "../../text/prose.js";
import { fold, wordsOf } from "../../text/words.js";
import { CODES, IDENTIFIERS } from "../catalogue/roles.js";
import { digest } from "../digest.js";
import { asText } from "./column-types.js";
import type { Facts } from "./profile.js";
import type { Table } from "./schema.js";

const NAME_WORDS = 3;
const COMMENT_CHARACTERS = 200;

/** A comment of a few words is another name for the thing. */
function commented(comment?: string) {
  const words = fold(comment ?? "");
  const isName = words !== "" && words.split(" ").length <= NAME_WORDS;
  return { comment: comment?.slice(0, COMMENT_CHARACTERS), synonyms: isName ? [words] : [] };
}

/** Ids too long for a double become text, on both sides of their links, so that no two of them merge. */
export function keepLongIds(tables: Table[], factsOf: (table: Table) => Facts): void {
  const convert = (table: Table | undefined, name = "") => {
    const column = table?.columns.get(name);
    if (!table || column?.type !== "number") return;
    table.columns.set(name, { ...column, ...asText(column.family) });
    for (const other of tables) {
      for (const { columns, table: to, targets } of other.links) {
        if (to === table.name) convert(other, columns[targets.indexOf(name)]);
        if (other !== table) continue;
        const target = tables.find((each) => each.name === to);
        convert(target, targets[columns.indexOf(name)]);
      }
    }
  };
  for (const table of tables) {
    for (const [name, { isLong, whole }] of factsOf(table).columns) {
      const last = wordsOf(name).at(-1) ?? "";
      const isId = table.uniques.flat().includes(name) || IDENTIFIERS.has(last) || CODES.has(last);
      if (isId && whole && isLong) convert(table, name);
    }
  }
}

export function describeTable({ name, comment, key, links, ...table }: Table, facts: Facts): TableDescription {
  const columns = [...table.columns].map(([name, { header, type, role, unit, list, comment, labels = [] }]) => {
    const { unfit = 0, isLong, values, ...known } = facts.columns.get(name) ?? {};
    const warning = `Cells of ${header} that are NaN or infinite count as missing: ${formatNumber(unfit)}.`;
    const listed = values || labels.length > 0 ? [...new Set([...(values ?? []), ...labels])] : undefined;
    const warnings = unfit > 0 ? [warning] : [];
    return { name, header, type, role, unit, list, ...known, ...commented(comment), values: listed, warnings };
  });
  const description = {
    name,
    ...commented(comment),
    rowCount: facts.rowCount,
    copies: facts.copies,
    columns,
    key,
    links,
  };
  return { ...description, version: digest(description) };
}
