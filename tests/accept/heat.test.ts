import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openAssay, resultOf } from "../support/assay.js";
import { expectTraced, recordsOf } from "../support/heat.js";

const shared = (path) => fileURLToPath(new URL(`../../../shared/accept/${path}`, import.meta.url));
const suite = JSON.parse(readFileSync(shared("suites/lab.json"), "utf8"));
const notes = readFileSync(shared("data/lab/README.md"), "utf8").replace(/(?<!\||\n)\n(?!\||\n)/g, " ");
const numbersIn = (text) => text.match(/\d[\d,]*(?:\.\d+)?/g).map((digits) => Number(digits.replaceAll(",", "")));

const [, room, period] = /the people in (.+?) gave off (from .+? \d{4})/.exec(notes);
const [, sizes] = /The loss is for (a room of .+? air change an hour)/.exec(notes);
const [, coefficient] = /= ([\d.]+ W\/K)/.exec(notes);
const rows = notes.match(/^\| (?:\d+ \w+|\*\*All\*\*) \|.*/gm).map((row) => numbersIn(row.replace(/^\|[^|]+/, "")));
const QUESTION = `Estimate the heat generation produced by users in ${room} ${period}. Assume working hours between 08:00 and 18:00 on weekdays.`;

const open = () =>
  openAssay({
    data: suite.data.map((file) => shared(`data/${file}`)),
    timeZone: suite.timeZone,
    now: () => new Date(suite.now),
  });

test.each([`Use ${coefficient}.`, `It is ${sizes}.`])(
  "gives the worked figures, by day and in all: %s",
  async (building) => {
    const answer = await (await open()).ask(`${QUESTION} ${building}`);
    const total = answer.data.find(({ columns }) => columns.some(({ name }) => name === "highest_hour"));
    const figures = [resultOf(answer), total].flatMap(recordsOf);
    const expected = rows.map(([indoor, outdoor, difference, degreeHours, power, energy]) => ({
      indoor: expect.closeTo(indoor, 2),
      outdoor: expect.closeTo(outdoor, 2),
      difference: expect.closeTo(difference, 2),
      degree_hours: expect.closeTo(degreeHours, 1.9),
      power: expect.closeTo(power, 0),
      energy: expect.closeTo(energy, 2),
    }));
    expect(figures).toMatchObject(expected);
    expect(answer.status).toBe("answered");
    expectTraced(answer);
  },
);

test("gives the worked figures without the holiday", async () => {
  const [, holiday, figures] = /That (\d+ \w+) counts as a weekday.*?Without it: (.+?kWh)/.exec(notes);
  const [hours, , power, energy] = figures.split(", ");
  const assay = await open();
  await assay.ask(`${QUESTION} Use ${coefficient}.`, { thread: "t" });
  const { message } = await assay.ask(`excluding ${holiday}`, { thread: "t" });
  for (const words of [hours.replace("hours", "h"), power, energy]) expect(message).toContain(words);
});
