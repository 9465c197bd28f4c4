import { expect, test } from "vitest";
import { openAssay, scratchFile } from "../../../support/assay.js";

const CLINIC = {
  staff: "staff_id,full_name,hire_date,is_senior\n1,Ada Roe,2020-03-01,1\n2,Bram Poe,2023-05-02,0\n",
  regimens: "regimen_id,staff_id,pH\nR1,1,7\nR2,1,8\nR3,2,6\n",
  dose_checks: "dose_check_id,regimen_id,check_result\n1,R1,Clear\n2,R2,Cloudy\n3,R2,Clear\n",
};
const open = (tables) =>
  openAssay({ data: Object.entries(tables).map(([name, text]) => scratchFile(`${name}.csv`, text)) });

test.each([
  ["How many regimens are there?", "There are 3 regimens."],
  ["How many staff are senior?", "There is 1 staff member where"],
  ["How many different dose check ids are there?", "There are 3 dose checks."],
  ["Average pH", "The average pH is 7."],
  ["How many staff are senior?", "where senior is yes"],
  ["How many staff in 2020?", "in 2020 (by hire date)"],
  ["Number of dose checks by regimen", "by regimen: R2"],
  ["How many regimens have a cloudy dose check?", "where dose check result is Cloudy"],
])("words %s", async (question, words) => {
  expect((await (await open(CLINIC)).ask(question)).message).toContain(words);
});

test("a linked row is called by the part that it plays", async () => {
  const flights = "flight_id,pilot_id\n1,1\n2,1\n3,2\n";
  const data = [scratchFile("staff.csv", CLINIC.staff), scratchFile("flights.csv", flights)];
  const catalogue = { tables: { flights: { columns: { pilot_id: { references: "staff.staff_id" } } } } };
  const { message } = await (await openAssay({ data, catalogue })).ask("How many flights for Ada Roe?");
  expect(message).toContain("where pilot full name is Ada Roe");
});

test("says that a table has no rows at all", async () => {
  const { warnings } = await (await open({ ...CLINIC, visits: "visit_id,room\n" })).ask("How many visits are there?");
  expect(warnings).toContain("The table visits has no rows at all.");
});

const monthly = (values) => ({
  sales: `date,weight_kg\n${values.map((value, index) => `2025-0${index + 1}-15,${value}\n`).join("")}`,
});

test("a trend names each period that ties for the highest", async () => {
  const { message } = await (await open(monthly([5, 9, 2, 9, 6]))).ask("Total weight by month");
  expect(message).toContain("highest at 9 kg in February 2025 and April 2025, and lowest at 2 kg in March 2025");
});

test.each([
  [[10, 20, 30, 40, 50, 60], "rises steadily"],
  [[10, 24, 22, 40, 55, 52], "rises on the whole"],
])("the trend of %j %s", async (values, words) => {
  expect((await (await open(monthly(values))).ask("Total weight by month")).message).toContain(words);
});

test.each([
  ["Number of different guests per month", 110, /by whole month .* 28 in February 2025 .* 31 in March 2025/],
  ["Number of visits per month", 70, /^Number of visits, by month: /],
])("%s takes no direction from partial months", async (question, end, words) => {
  const days = Array.from({ length: end - 20 }, (_, index) => new Date(Date.UTC(2025, 0, 20 + index)));
  const visits = `date,guest\n${days.map((day, index) => `${day.toISOString().slice(0, 10)},g${index % 40}\n`).join("")}`;
  expect((await (await open({ visits })).ask(question)).message).toMatch(words);
});

test("a row's facts say no word twice, and a date is a noun after the earliest", async () => {
  const shops = "shop_name,zone,opened_on\nAsh,Zone 2,2020-01-05\nElm,Zone 2,2021-01-05\nOak,Zone 1,2022-01-05\n";
  const { message } = await (await open({ shops })).ask("Which shop opened first?");
  expect(message).toContain("the earliest opened date is Ash");
  expect(message).not.toContain("zone Zone");
});

test("says that a period leaves out rows whose main date is blank", async () => {
  const { warnings } = await (await open({ sales: "date,kg\n2025-01-05,1\n,2\n" })).ask("How many sales in 2025?");
  expect(warnings).toContain("Rows with no date are left out.");
});

test("gives no count of blank rows where a row is in several groups", async () => {
  const assay = await open({
    vans: "van_id,van_name\n1,Ash\n2,Elm\n",
    repairs: "repair_id,van_id,cost\n1,1,5\n2,1,\n3,2,7\n",
    trips: "trip_id,van_id,town\n1,1,Ayr\n2,1,Ely\n3,2,Ely\n",
  });
  expect((await assay.ask("Total cost by town")).warnings).toContain("Any repair with no cost is left out.");
});

test("the earliest of some years is written as a year", async () => {
  const pipes = "pipe_id,install_year,length_m\nP1,1920,5\nP2,1987,7\nP3,2004,6\n";
  const { message, status } = await (await open({ pipes })).ask("What is the oldest install year?");
  expect([status, message]).toEqual(["answered", expect.stringContaining("is 1920.")]);
});
