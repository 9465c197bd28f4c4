import { resultOf } from "./assay.js";

export const PEOPLE = `name,manager
Olga Petrov,
José García,Olga Petrov
Ann Lee,Olga Petrov
Ben Cole,Olga Petrov
Dev Rao,Olga Petrov
Eve Stone,Olga Petrov
Ann Roy,Ben Cole
Finn Ward,Ben Cole
`;

/** No name is spelt as the team list has it, one person has two rows, and "Ann" could be either Ann. */
export const FOOD = [
  ["GARCIA, JOSE", "Vegan", null],
  ["Ann", "omnivore", "sesame"],
  ["ben cole", "omnivore", "Prawns"],
  ["Cole, Ben", null, "kiwi"],
  ["Dev", "no pork", "none"],
  ["Finn Ward", "pescatarian", "lentils"],
];

export const OLGAS_TEAM = [
  ["Ann Lee", "ambiguous", null, null],
  ["Ben Cole", "found", "omnivore", "Prawns; kiwi"],
  ["Dev Rao", "found", "no pork", "none"],
  ["Eve Stone", "no record", null, null],
  ["José García", "found", "Vegan", "none recorded"],
];

export function column(answer, name) {
  const { columns, rows } = resultOf(answer);
  return rows.map((row) => row[columns.findIndex((each) => each.name === name)]);
}

/** Name, record, diet and allergies. */
export const dinersIn = (answer) =>
  answer.data
    .find(({ tool }) => tool === "food_preferences")
    .rows.map((row) => row.slice(0, 4))
    .sort(([a], [b]) => a.localeCompare(b));

export const mealsIn = (answer) =>
  column(answer, "name").filter((_, at) => ["lunch", "dinner"].includes(column(answer, "time")[at]));
