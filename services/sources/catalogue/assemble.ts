import type { Link, NamedMeasure, TableCorrection, TableInfo, Term } from "../../../state/catalogue.js";
import { AssayError } from "../../../state/errors.js";
import type { SourceContext } from "../../../state/source.js";
import type { Specialist } from "../../../state/specialist.js";
import { snakeCase, wordsOf } from "../../text/words.js";
import { inferSeries } from "../sensors/infer-series.js";
import type { StoredTable } from "../stored-table.js";
import { checkMeasure, correct, demand, demandColumn, lookUp, resolveMeasure, resolveTerm } from "./corrections.js";
import type { Entry } from "./entry.js";
import { settleKey } from "./keys.js";
import { singular } from "./lexicon.js";
import { type Reference, settleLinks } from "./links.js";
import { uniqueName } from "./names.js";
import { settleRowUnits } from "./row-units.js";
import { readTableName, settleLabels } from "./table-names.js";
import { addSynonyms, inferTable } from "./tables.js";

interface Options extends Pick<SourceContext, "settings" | "now"> {
  specialists: Specialist[];
  /** True when the user's tables are not all there, so that a correction may name one that is absent. */
  partial: boolean;
  /** Names of tables whose source is down. No other table may answer to them. */
  reserved: string[];
}

/** The catalogue's tables, measures and terms: what sources state, then what is inferred, under the user's corrections. */
export async function assemble(tables: StoredTable[], { settings, now, specialists, partial, reserved }: Options) {
  const taken = new Set(reserved.map((name) => name.toLowerCase()));
  const named = tables.map((stored) => {
    const header = stored.described.name;
    return { stored, header, name: uniqueName(stored.source.run ? header : snakeCase(header) || "data", taken) };
  });
  const corrections = new Map<StoredTable, TableCorrection>();
  for (const [wanted, correction] of Object.entries(settings.catalogue.tables ?? {})) {
    const table = partial ? lookUp(named, wanted) : demand(named, wanted, "a table");
    if (table && !table.stored.source.sample) corrections.set(table.stored, correction);
  }

  const known = new Set(named.flatMap(({ header }) => wordsOf(header).map(singular)));
  const tableLabels = new Set(
    named.map(({ stored, header }) => stored.described.label ?? readTableName(header, known).label),
  );
  const entries = named.map(({ stored, name }): Entry => {
    const description = correct(statedOf(stored, named), corrections.get(stored) ?? {});
    const source = description.source ?? stored.source.name;
    const info = {
      ...inferTable(description, stored.profile, { known, tableLabels, now: now() }),
      name,
      source,
      specialist: stored.specialist,
    };
    return { info, stored, casts: new Map() };
  });
  const infos = entries.map(({ info }) => info);
  const references = entries.flatMap((entry) => referencesOf(entry, corrections.get(entry.stored), infos, partial));
  for (const entry of entries) {
    await settleKey(entry, { corrected: Boolean(corrections.get(entry.stored)?.key), alone: entries.length === 1 });
    await inferSeries(entry);
  }
  await settleLinks(entries, references);
  settleLabels(entries);
  settleRowUnits(infos);

  const vocabulary = <T extends Term | NamedMeasure>(
    resolve: (definition: T, tables: TableInfo[]) => T,
    ofSpecialist: (specialist: Specialist) => T[] | undefined,
    ofUser: T[] = [],
  ) => [
    ...specialists.flatMap((specialist) =>
      (ofSpecialist(specialist) ?? []).flatMap((definition) => {
        const own = named.find(
          ({ stored, header }) => stored.specialist === specialist.name && header === definition.table,
        );
        return unlessAbsent(() => resolve({ ...definition, table: own?.name ?? definition.table }, infos));
      }),
    ),
    ...ofUser.flatMap((definition) =>
      partial ? unlessAbsent(() => resolve(definition, infos)) : resolve(definition, infos),
    ),
  ];
  const terms = vocabulary(resolveTerm, (specialist) => specialist.vocabulary, settings.catalogue.terms);
  const measures = vocabulary(resolveMeasure, (specialist) => specialist.measures, settings.catalogue.measures);
  for (const { table, column, filter, phrases } of terms) {
    const info = demand(infos, table, "a table");
    if (!filter) addSynonyms(column ? demandColumn(info, column) : info, phrases);
  }
  // The user's measure replaces a specialist's of the same name.
  const byName = new Map(measures.map((measure) => [measure.name, measure]));
  if (!partial) for (const measure of settings.catalogue.measures ?? []) checkMeasure(measure, [...byName.values()]);
  return { entries, terms: terms.filter(({ filter }) => filter), measures: [...byName.values()] };
}

function unlessAbsent<T>(resolve: () => T): T[] {
  try {
    return [resolve()];
  } catch (error) {
    if (error instanceof AssayError) return [];
    throw error;
  }
}

/** The source's description, with the catalogue's names wherever it names a table or column. */
function statedOf(stored: StoredTable, named: { stored: StoredTable; name: string; header: string }[]) {
  const { key, labelColumns, dateColumn, series, links = [] } = stored.description;
  const namesIn = (table: StoredTable, columns: string[]) => columns.flatMap((name) => table.columnName(name) ?? []);
  const renamed = links.flatMap((link): Link[] => {
    const sibling = named.find((other) => other.stored.source === stored.source && other.header === link.table);
    const table = sibling ?? lookUp(named, link.table);
    if (!table) return [];
    const [columns, targets] = [namesIn(stored, link.columns), namesIn(table.stored, link.targets)];
    const whole = columns.length > 0 && columns.length === link.columns.length && columns.length === targets.length;
    return whole ? [{ columns, table: table.name, targets }] : [];
  });
  return {
    ...stored.description,
    key: key && namesIn(stored, key),
    labelColumns: labelColumns && namesIn(stored, labelColumns),
    dateColumn: dateColumn && stored.columnName(dateColumn),
    series: series && {
      ...series,
      time: stored.columnName(series.time) ?? series.time,
      by: namesIn(stored, series.by),
    },
    links: renamed,
  };
}

function referencesOf(entry: Entry, correction: TableCorrection | undefined, tables: TableInfo[], partial: boolean) {
  return Object.entries(correction?.columns ?? {}).flatMap(([wanted, { references }]): Reference[] => {
    if (references === undefined) return [];
    const column = demandColumn(entry.info, wanted).name;
    const [table = "", ...target] = references ? references.split(".") : [];
    if (references === false || (partial && !lookUp(tables, table))) return [{ entry, column }];
    const info = demand(tables, table, "a table");
    const targets = [demandColumn(info, target.join(".") || (info.key[0] ?? "")).name];
    return [{ entry, column, link: { columns: [column], table: info.name, targets } }];
  });
}
