import type { ColumnInfo, TableInfo } from "../../../state/catalogue.js";
import { isCurrency, readUnit } from "../../units/spellings.js";
import { hasAny, wordSet } from "./lexicon.js";
import { MONEY } from "./roles.js";

const UNIT_HEADER =
  /^(?:(.+) )?(?:(currency|curr?|wahrung|devise|moneda)|(uom|unit of measure(?:ment)?)|units?)(?: code| name)?$/;
const PACKS = wordSet("pc pcs piece each ea box case pack pallet bag bottle dozen roll unit");
const PRICES = wordSet("price total balance debit credit net discount betrag preis montant importe");
const QUANTITIES = wordSet("quantity amount value result reading measurement weight volume stock size dose usage");
/** These have a unit of their own, whatever the row's is. */
const RELATIVE = wordSet("percent percentage ratio exchange fx conversion rating score age");

const wordsIn = ({ label }: ColumnInfo) => label.split(" ");

/** The measures of `table` whose unit `column` gives. `Unit` heads departments and flats too, so its values must tell. */
function measuredBy(column: ColumnInfo, table: TableInfo): ColumnInfo[] {
  const [named, subject, currency, measure] = UNIT_HEADER.exec(column.label) ?? [];
  const { values = [] } = column;
  const ofMoney =
    currency || (values.length > 1 && values.every((value) => /^[A-Z]{3}$/.test(value) && isCurrency(value)));
  const known = values.filter(
    (value) => readUnit(value) || /\w\/\w/.test(value) || hasAny([value.toLowerCase()], PACKS),
  );
  const ofAmounts = measure || (named && known.length > 0 && known.length >= values.length / 2);
  if (!ofMoney && !ofAmounts) return [];
  const open = table.columns.filter(
    (each) => each.role === "measure" && !each.unit && !hasAny(wordsIn(each), RELATIVE) && !(ofMoney && each.counts),
  );
  const kinds = ofMoney ? [MONEY, PRICES] : [QUANTITIES];
  const choices = [
    open.filter((each) => subject && ` ${each.label} `.includes(` ${subject} `)),
    open.filter((each) => kinds.some((words) => hasAny(wordsIn(each), words))),
    table.columns.includes(column) ? open : [],
  ];
  return choices.find(({ length }) => length > 0) ?? [];
}

/** Ties each measure to the column that gives its unit row by row, in its own table or in one that it refers to. */
export function settleRowUnits(tables: TableInfo[]): void {
  const byName = new Map(tables.map((table) => [table.name, table]));
  for (const table of tables) {
    const homes = [
      { home: table, path: "" },
      ...table.links.map((link) => ({ home: byName.get(link.table), path: `${link.columns[0]}>${link.table}.` })),
    ];
    for (const { home, path } of homes) {
      const varied = home?.columns.filter(({ role, distinct = 0 }) => role !== "measure" && distinct > 1) ?? [];
      // Where both could, a currency is likelier than a unit to be that of an amount.
      const namesCurrency = ({ label }: ColumnInfo) => Number(UNIT_HEADER.exec(label)?.[2] !== undefined);
      for (const column of varied.toSorted((a, b) => namesCurrency(b) - namesCurrency(a))) {
        for (const measure of measuredBy(column, table)) measure.unitFrom ??= path + column.name;
      }
    }
  }
}
