import { wordsOf } from "../../../../../services/text/words.js";
import { readUnit } from "../../../../../services/units/spellings.js";
import type { Catalogue, TableInfo } from "../../../../../state/catalogue.js";
import { fieldOf, isAmount, isDate, placesOf, type Schema, unitOf } from "../schema.js";
import type { Meaning, Place } from "../tokens.js";
import { namesSide, ownUnits, wordsForReadings } from "./sensors.js";

/** Everyday words for a quantity, and how to tell its column. */
interface Concept {
  nouns?: string;
  /** The words mean a total, not one row's amount. */
  total?: boolean;
  /** Comparatives and superlatives: more, less, most, least. */
  degrees?: [string, string, string, string];
  /**
   * Tried in order until a table has such a column: words of its name, `@dimension` of its unit, `date:` and words
   * of a date's name, `main date`, `line total`, `sum due`, `takings`, `air temperature`, or `quantity × price`. A leading `-` means that more of it is a smaller value.
   */
  columns: string[];
  /** A column with which a smaller value no longer means more: the shortest journey need not be the fastest. */
  notInverseWith?: string;
}

const CONCEPTS: Concept[] = [
  {
    nouns: "weight,weigh,weighs,weighed,weighing,mass,tonnage,how heavy",
    degrees: ["heavier", "lighter", "heaviest", "lightest"],
    columns: ["weight mass", "@mass"],
  },
  {
    nouns: "duration,length,how long,lasted,lasting",
    degrees: ["longer", "shorter", "longest", "shortest"],
    columns: ["duration length runtime", "@time", "@length"],
  },
  { degrees: ["longer,thicker", "shorter,thinner", "longest,thickest", "shortest,thinnest"], columns: ["pages"] },
  {
    nouns: "distance,how far",
    degrees: ["farther,further,longer", "shorter", "farthest,furthest,longest", "shortest"],
    columns: ["distance"],
  },
  { nouns: "how thick", degrees: ["thicker", "thinner", "thickest", "thinnest"], columns: ["thickness"] },
  { nouns: "how deep", degrees: ["deeper", "shallower", "deepest", "shallowest"], columns: ["depth"] },
  { nouns: "how wide", degrees: ["wider", "narrower", "", ""], columns: ["width"] },
  { nouns: "how tall", degrees: ["taller", "", "tallest", ""], columns: ["height"] },
  {
    nouns: "speed,how fast",
    degrees: ["faster,quicker", "slower", "fastest,quickest", "slowest"],
    columns: ["speed", "@speed", "-duration", "-@time"],
    notInverseWith: "distance",
  },
  {
    nouns: "temperature,temp,how warm,how hot,how cold,how cool",
    degrees: ["warmer,hotter", "colder,cooler", "warmest,hottest", "coldest,coolest"],
    columns: ["temperature temp", "@temperature"],
  },
  { nouns: "air temperature,air temp", columns: ["air temperature"] },
  {
    nouns: "humidity,relative humidity,rh,how humid,how dry,how damp",
    degrees: ["more humid,damper", "less humid", "most humid,dampest", "least humid"],
    columns: ["=humidity", "humidity rh"],
  },
  { degrees: ["", "drier", "", "driest"], columns: ["=humidity", "humidity rh", "rain rainfall precipitation"] },
  { degrees: ["wetter soil", "drier soil", "wettest soil", "driest soil"], columns: ["moisture"] },
  {
    nouns: "light,illuminance,brightness,how bright,how dark",
    degrees: ["brighter", "darker", "brightest", "darkest"],
    columns: ["@illuminance", "light brightness illuminance"],
  },
  {
    nouns: "co2,carbon dioxide,co2 concentration,carbon dioxide concentration",
    degrees: ["stuffier", "", "stuffiest", ""],
    columns: ["co2"],
  },
  { nouns: "pm2 5,pm 2 5,pm25,fine particles,fine dust", columns: ["pm25"] },
  { nouns: "power,power draw,power consumption,power usage,power demand,wattage", columns: ["@power"] },
  {
    nouns: "noise,sound,how loud,how noisy",
    degrees: ["louder,noisier", "", "loudest,noisiest", ""],
    columns: ["noise sound"],
  },
  { nouns: "square footage,floor space", columns: ["@area"] },
  { nouns: "size,how big,how large", columns: ["size", "@data"] },
  { nouns: "energy,consumption,usage", columns: ["energy consumption usage", "@energy"] },
  { nouns: "price,priced,cost,costs,costing,charge,charged", columns: ["price cost fee fare charge"] },
  {
    degrees: [
      "more expensive,pricier,costlier",
      "cheaper,less expensive",
      "most expensive,priciest,costliest",
      "cheapest,least expensive",
    ],
    columns: ["price cost fee fare charge", "sum due"],
  },
  {
    total: true,
    nouns: "revenue,revenues,sales,turnover,takings",
    columns: ["revenue sales turnover", "=total =amount", "line total", "quantity × price"],
  },
  {
    total: true,
    nouns: "spend,spends,spent,spending",
    columns: ["spend spending", "=total =amount", "line total", "quantity × price", "cost"],
  },
  { total: true, nouns: "value,worth", columns: ["=total =amount", "line total", "quantity × price"] },
  { total: true, nouns: "money", columns: ["=total =amount", "line total", "@money", "takings"] },
  { nouns: "amount", columns: ["=total"] },
  { nouns: "units,units sold", columns: ["quantity qty"] },
  {
    nouns: "pay,earn,earns,earned,earning,earnings,salary,wage,wages",
    degrees: ["better paid", "", "highest paid,best paid,top paid", "lowest paid,worst paid"],
    columns: ["salary wage pay"],
  },
  {
    nouns: "rated,star",
    degrees: ["", "", "best rated,top rated,highest rated", "worst rated,lowest rated"],
    columns: ["rating stars"],
  },
  {
    nouns: "how old,aged",
    degrees: ["older", "younger", "oldest", "youngest"],
    columns: ["age", "-date:birth born dob", "-main date"],
  },
  { degrees: ["", "", "latest,most recent,most recently,newest,last", "earliest,first"], columns: ["main date"] },
  {
    nouns: "rain,rainfall,precipitation",
    degrees: ["wetter,rainier", "", "wettest,rainiest", ""],
    columns: ["rain rainfall precipitation"],
  },
  { nouns: "wind speed,how windy", degrees: ["windier", "calmer", "windiest", "calmest"], columns: ["wind"] },
  { nouns: "born", columns: ["date:birth dob"] },
];

/** Words in the name of a temperature that leave it the air's. Any other may say that it is of water, soil or an engine. */
const OF_AIR = /^(temp|temperature|air|ambient|room|(min|max)(imum)?|mean|average|high|low|daily|value|degrees?|.)$/;

/** Names that show an amount to be money, although no currency is given. */
const TAKINGS = /^((amount|price|fees?|fare) paid|(paid|payment|sales?) amount|paid|payment|revenue|income|takings)$/;

/** True for an everyday word for a sum of money, whether or not the data has one. */
export const namesTotal = (word: string): boolean =>
  CONCEPTS.some(({ total, nouns }) => total && nouns?.split(",").includes(word.toLowerCase()));

type Column = Extract<Meaning, { kind: "column" }>;

function named(place: Place, words: string): boolean {
  const own = wordsOf(place.column.label);
  const whole = own.filter((word) => !wordsOf(place.table.label).includes(word)).join(" ");
  return words.split(" ").some((word) => (word.startsWith("=") ? whole === word.slice(1) : own.includes(word)));
}

export function columnsFor(table: TableInfo, test: string): Omit<Column, "kind">[] {
  const places = placesOf(table);
  const amounts = places.filter(({ column }) => isAmount(column));
  if (test === "main date")
    return places.filter(({ column }) =>
      table.dateColumn ? column.name === table.dateColumn : column.calendar === "year",
    );
  if (test === "line total")
    return amounts.filter(({ column }) =>
      /^(total (price|amount|value|paid)|(line|grand|price) total)$/.test(column.label),
    );
  if (test === "takings") return amounts.filter(({ column }) => !unitOf(column) && TAKINGS.test(column.label));
  if (test === "sum due") return columnsFor(table, "=total =amount").filter(({ column }) => Number(column.min) >= 0);
  if (test === "air temperature")
    return amounts.filter(
      (place) =>
        (named(place, "temperature temp") || unitOf(place.column)?.dimension === "temperature") &&
        wordsOf(place.column.label).every((word) => OF_AIR.test(word) || namesSide(word) || readUnit(word)),
    );
  if (test.startsWith("date:"))
    return places.filter(
      (place) => (isDate(place.column) || place.column.calendar === "year") && named(place, test.slice(5)),
    );
  if (test.startsWith("@")) return amounts.filter(({ column }) => unitOf(column)?.dimension === test.slice(1));
  if (test !== "quantity × price") {
    // An "amount" in kilograms is not money.
    const money = ({ column }: Place) =>
      !test.includes("=amount") || (unitOf(column)?.dimension ?? "money") === "money";
    return amounts.filter((place) => named(place, test) && money(place));
  }
  const [quantity, ...otherQuantities] = columnsFor(table, "quantity qty units");
  const [price, ...otherPrices] = columnsFor(table, "price");
  if (!quantity || !price || price.column.additive || otherQuantities.length + otherPrices.length > 0) return [];
  const column = { ...price.column, label: `${quantity.column.label} × ${price.column.label}`, additive: true };
  return [{ table, column, operand: { left: fieldOf(price), op: "*", right: fieldOf(quantity) } }];
}

/** The one table of dated events that refers to this one, as visits refer to visitors. */
export function eventsOf(table: TableInfo, { tables }: Catalogue): TableInfo | undefined {
  const events = tables.filter(
    (each) => each !== table && each.dateColumn && each.links.some((link) => link.table === table.name),
  );
  return events.length > 1 ? events.find(({ main }) => main) : events[0];
}

/** True for a table whose rows record something being sold. */
export const recordsSales = (table: TableInfo): boolean =>
  table.links.length > 0 && (columnsFor(table, "quantity qty").length > 0 || /\b(sale|order)\b/.test(table.label));

/** Amounts that a row either incurs or does not, so that 0 and an empty cell both mean none. */
export const INCURRED = /\b(fine|fee|penalty|surcharge|tip|discount|bonus|refund)s?\b/;

const PEOPLE =
  /\b(customer|client|employee|staff|user|person|people|member|student|pupil|patient|player|agent|driver|author|rep|salesperson|owner|manager|supervisor|boss|mentor|coach|teacher|doctor|donor|guest|buyer|seller|inspector|passenger|operator|technician|engineer|mechanic|nurse|worker|assignee)s?( name)?$|^name$/;

export const namesPeople = (label: string): boolean => PEOPLE.test(label);

export const isPeople = (table: TableInfo): boolean => table.labelColumns.length > 1 || namesPeople(table.label);

/** Words that people use for one another. */
const ALIKE = ["employee,staff,staff member,worker", "customer,client", "supplier,vendor", "student,pupil"].map(
  (words) => words.split(","),
);
const SEXES = { "woman,women,female": /^(female|f)$/i, "man,men,male": /^(male|m)$/i };
/** Tables whose rows are sums of money, so that "total payments" adds them up. */
const MONEY_ROWS = /\b(sale|payment|expense|donation|refund|fee|charge|cost|deposit)$/;

function wordsForRows(table: TableInfo): [string, Meaning[]][] {
  const rows: Meaning = { kind: "table", table };
  const count: Meaning = { kind: "word", tag: "count" };
  const common: Meaning = { kind: "word", tag: "common" };
  const names = [...(ALIKE.find((words) => words.includes(table.label)) ?? []), ...(isPeople(table) ? ["people"] : [])];
  const words = names.map((name): [string, Meaning[]] => [name, [rows]]);
  if (isPeople(table)) words.push(["headcount", [count, rows]]);
  for (const place of columnsFor(table, "=nights")) {
    const length: Meaning = { kind: "column", ...place, implied: true };
    words.push(
      ["longest stay", [{ kind: "extreme", direction: "desc" }, length, rows]],
      ["shortest stay", [{ kind: "extreme", direction: "asc" }, length, rows]],
      ["length of stay", [{ ...length, implied: false }]],
    );
  }
  if (table.dateColumn)
    words.push(
      ["busiest", [{ kind: "extreme", direction: "desc" }, common]],
      ["quietest", [{ kind: "extreme", direction: "asc" }, common]],
    );
  for (const place of MONEY_ROWS.test(table.label) ? columnsFor(table, "=total =amount") : [])
    words.push([table.label, [{ kind: "column", ...place, total: true }]]);
  for (const place of placesOf(table).filter(({ column }) => /^(gender|sex)$/.test(column.label))) {
    for (const [phrases, pattern] of Object.entries(SEXES)) {
      const values = place.column.values?.filter((value) => pattern.test(value)) ?? [];
      if (values.length > 0)
        words.push(
          ...phrases.split(",").map((phrase): [string, Meaning[]] => [phrase, [{ kind: "value", ...place, values }]]),
        );
    }
  }
  return words;
}

/** Columns that tell one account from another, each of which has a balance of its own. */
const HOLDERS = /\b(account|card|wallet|fund|bank|currency|holder|owner)\b/;

/** "Degrees" where all temperatures share a scale, and "current balance" where the rows are those of one account. */
function wordsForAmounts(table: TableInfo): [string, Meaning[]][] {
  const words = placesOf(table).flatMap(ownUnits);
  const [unit, ...others] = columnsFor(table, "@temperature").flatMap(({ column }) => unitOf(column) ?? []);
  if (unit && others.every(({ symbol }) => symbol === unit.symbol)) words.push(["degrees", [{ kind: "unit", unit }]]);
  for (const place of placesOf(table).filter(({ column }) => isAmount(column) && column.synonyms.includes("full"))) {
    const column: Meaning = { kind: "column", ...place, implied: true };
    for (const phrase of ["fullest", "closest to full"])
      words.push([phrase, [{ kind: "extreme", direction: "desc" }, column]]);
    words.push(["emptiest", [{ kind: "extreme", direction: "asc" }, column]]);
  }
  const [[date], [balance]] = [columnsFor(table, "main date"), columnsFor(table, "=balance")];
  const several =
    table.links.length > 0 || table.columns.some(({ label }) => HOLDERS.test(label) || namesPeople(label));
  if (date && balance && !several)
    words.push([
      "current balance",
      [
        { kind: "extreme", direction: "desc" },
        { kind: "column", ...date, implied: true },
        { kind: "column", ...balance },
      ],
    ]);
  return words;
}

/** Each everyday phrase that has a column in the table, with the tokens that it stands for. */
export function everydayWords(table: TableInfo, schema: Schema): [string, Meaning[]][] {
  const holders = (test: string) =>
    columnsFor(table, test.replace(/^-/, "")).filter((each) => !schema.onlyLimits(each));
  const quantities = CONCEPTS.flatMap(({ nouns = "", total, degrees = ["", "", "", ""], columns, notInverseWith }) => {
    const test = columns.find((each) => holders(each).length > 0);
    if (!test) return [];
    const inverse = test.startsWith("-");
    if (inverse && notInverseWith && columnsFor(table, notInverseWith).some(({ column }) => column.min !== column.max))
      return [];
    return holders(test).flatMap((place) => {
      const column: Column = { kind: "column", ...place, implied: true };
      const forms: [string, Meaning[]][] = [
        [inverse ? "" : nouns, [{ ...column, implied: false, total }]],
        [inverse ? "" : degrees[0], [column, { kind: "compare", op: ">" }]],
        [inverse ? "" : degrees[1], [column, { kind: "compare", op: "<" }]],
        [degrees[2], [{ kind: "extreme", direction: inverse ? "asc" : "desc" }, column]],
        [degrees[3], [{ kind: "extreme", direction: inverse ? "desc" : "asc" }, column]],
      ];
      return forms.flatMap(([phrases, meanings]) =>
        phrases
          .split(",")
          .filter(Boolean)
          .map((phrase): [string, Meaning[]] => [phrase, meanings]),
      );
    });
  });
  return [...quantities, ...wordsForRows(table), ...wordsForAmounts(table), ...wordsForReadings(table)];
}
