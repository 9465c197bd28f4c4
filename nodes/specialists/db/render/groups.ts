import { describeConditions } from "../../../../services/query/words/conditions.js";
import { pluralOf } from "../../../../services/query/words/measures.js";
import {
  describeHaving,
  describeOutput,
  describeScope,
  describeSort,
  groupNames,
} from "../../../../services/query/words/query.js";
import { rowsOf } from "../../../../services/query/words/values.js";
import { rowCount, series } from "../../../../services/text/prose.js";
import { capitalize, listOf } from "../../../../services/text/words.js";
import type { Prose } from "../../../../state/evidence.js";
import { namingColumns } from "../label.js";
import { countsOf, sidesOf, thereAre } from "./figures.js";
import { factsOf } from "./rows.js";
import type { Sheet } from "./sheet.js";

const MOST_MEASURES = 3;

export function renderGroups(sheet: Sheet): Prose[] {
  const { query, table, asked, context } = sheet;
  const names = groupNames(query);
  const noun = names.length === 1 ? listOf(names) : `combination of ${listOf(names)}`;
  const shown = table.rows.slice(0, table.row_count <= context.items + 1 ? undefined : context.items);
  const starting = shown.length < table.row_count ? ", starting with " : ": ";
  const where = describeConditions(query.conditions);
  const among = where && ` among ${rowsOf(query.table)}${where}`;
  const [first] = asked;
  if (!first) {
    const which =
      query.limit === undefined
        ? thereAre(sheet, table.row_count, rowCount(table), `different ${noun}`, among)
        : ["The first ", sheet.words(pluralOf(noun) + among)];
    return [[which, starting, series(shown.map((_, row) => sheet.label(row))), "."]];
  }

  const [sort] = query.order;
  const ranked = query.limit !== undefined && query.limitPer.length === 0 && sort;
  const having = describeHaving(query);
  if (table.row_count === 1) {
    const more = query.values.filter((output) => output.implied && !namingColumns(query).includes(output));
    if (ranked && query.limit === 1 && sort.output.measure) {
      const rest = factsOf(sheet, 0, [...asked.filter((output) => output !== sort.output), ...more]);
      const best = sheet.words(`${describeSort(sort)}${describeScope(sheet.query)}${having && `, of those${having}`}`);
      const figure = [sheet.cell(0, sort.output), sidesOf(sheet, 0, sort.output)];
      return [
        [
          "The ",
          sheet.words(noun),
          " with the ",
          best,
          " is ",
          sheet.label(0),
          ", at ",
          figure,
          rest.length > 0 ? ["; ", series(rest)] : "",
          ".",
        ],
      ];
    }
    const only = query.limit === 1 ? "" : having ? sheet.words(`, the only ${noun}${having}`) : "";
    return [
      [
        "For ",
        sheet.label(0),
        only,
        sheet.words(among && `,${among}`),
        ", ",
        series(factsOf(sheet, 0, [...asked, ...more])),
        ".",
      ],
    ];
  }

  const measures = asked.slice(0, MOST_MEASURES);
  const items = shown.map((_, row): Prose => {
    const figures = measures.map((output, index) => [
      index > 0 ? "; " : "",
      sheet.cell(row, output),
      countsOf(sheet, row, output, [", ", ""]),
    ]);
    return [sheet.label(row), " (", figures, ")"];
  });
  const measured = listOf(measures.map(describeOutput));
  if (ranked) {
    const showing = measures.length === 1 && first === sort.output ? "" : `, with their ${measured}`;
    const best = `${pluralOf(noun)} with the ${describeSort(sort)}${describeScope(sheet.query)}${having && `, of those${having}`}${showing}`;
    return [
      [
        "The ",
        rowCount(table),
        " ",
        sheet.words(best),
        shown.length < table.row_count ? " start with " : " are ",
        series(items),
        ".",
      ],
    ];
  }
  if (having) {
    const which = thereAre(sheet, table.row_count, rowCount(table), noun, `${having}${among && `,${among}`}`);
    return [
      [
        which,
        measures.length === 1 && first === query.having[0]?.output ? "" : sheet.words(`, with their ${measured}`),
        starting,
        series(items),
        ".",
      ],
    ];
  }
  const each =
    query.limitPer.length > 0 && sort
      ? `, keeping the ${query.limit} with the ${describeSort(sort)} for each ${listOf(groupNames({ values: query.limitPer }))}`
      : "";
  const heading = sheet.words(capitalize(`${measured}${describeScope(sheet.query)}, by ${listOf(names)}${each}`));
  const size = shown.length < table.row_count ? [", in ", rowCount(table), " groups"] : "";
  return [[heading, size, starting, series(items), "."]];
}
