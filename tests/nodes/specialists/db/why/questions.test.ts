import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createAssay } from "../../../../../src/index.js";
import { openAssay, openWithModel, plan, resultOf, scratchFile } from "../../../../support/assay.js";

/**
 * Twelve bookings a day from January to 10 July 2025, one for each ferry and channel. In March the Puffin's fares halve.
 * In May each booking is made twice. From 11 June all kiosk bookings are cancelled, and before it one a day.
 */
function bookings() {
  const lines = ["booking_id,booked_on,ferry_id,channel,status,cancel_reason,fare_eur"];
  for (let day = 0; day < 191; day++) {
    const date = new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10);
    for (let slot = 0; slot < (date.includes("-05-") ? 24 : 12); slot++) {
      const [ferry, channel] = [(slot % 4) + 1, ["web", "phone", "kiosk"][slot % 3]];
      const cancelled = slot % 12 === day % 12 || (date >= "2025-06-11" && channel === "kiosk");
      const fare = ferry === 2 && date.includes("-03-") ? 20 : 40;
      const outcome = cancelled ? "cancelled,weather" : "sailed,";
      lines.push(`B${lines.length},${date},F${ferry},${channel},${outcome},${fare}`);
    }
  }
  return lines.join("\n");
}
const FERRIES = "ferry_id,name,harbour\nF1,Gannet,Oban\nF2,Puffin,Oban\nF3,Tern,Mallaig\nF4,Skua,Mallaig";

let [assay, folder] = [undefined, ""];
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "assay-test-"));
  const data = Object.entries({ bookings: bookings(), ferries: FERRIES }).map(([name, text]) => {
    writeFileSync(join(folder, `${name}.csv`), text);
    return join(folder, `${name}.csv`);
  });
  assay = await createAssay({
    home: join(folder, "home"),
    data,
    timeZone: "UTC",
    now: () => new Date("2025-07-10T18:00Z"),
  });
});
afterAll(async () => {
  await assay.close();
  rmSync(folder, { recursive: true });
});

/** The answer's text, once every figure is verified and each dimension adds up to the whole. */
async function explained(question, options, on = assay) {
  const answer = await on.ask(question, options);
  expect(answer.status, answer.message).toBe("answered");
  expect(answer.tools_used).toEqual(["explain_change"]);
  expect(answer.quality).toMatchObject({ score: 10, retries: 0 });
  expect(answer.analysis.anomalies).toEqual([]);
  const [whole, ...groups] = resultOf(answer).rows;
  for (const dimension of new Set(groups.map(([name]) => name))) {
    const sum = groups.filter(([name]) => name === dimension).reduce((total, row) => total + row[4], 0);
    expect(sum).toBeCloseTo(whole[3] - whole[2], 8);
  }
  return answer.message;
}

describe("a planted cause is found", () => {
  test.each([
    "Why did the average fare fall in March?",
    "What drove the drop in average fare from February to March?",
    "why was the average fare lower in March than in February",
    "why did the average fare drop in March compared to the previous month",
    "How come the average fare went down so much in March 2025?",
    "Can you explain the decrease in the average fare between February and March?",
  ])("in an average, through a key: %s", async (question) => {
    const message = await explained(question);
    expect(message).toContain("fell: it was €40 in February 2025 and €35 in March 2025.");
    expect(message).toContain("where ferry is Puffin (from €40 to €20) account for 100% of the fall, with 25%");
    expect(message).toContain("association, not cause");
  });

  test("in a total", async () => {
    const message = await explained("What explains the drop in total fare in March compared with January?");
    expect(message).toContain("fell by 12.5%: it was €14,880 in January 2025 and €13,020 in March 2025");
    expect(message).toContain("Puffin (from €3,720 to €1,860) account for 100%");
  });

  test("in a count of outcomes, over the default periods, and not in what restates the outcome", async () => {
    const message = await explained("Why are more bookings being cancelled?");
    expect(message).toContain("50 from 12 May to 10 June 2025 and 140 from 11 June to 10 July 2025");
    expect(message).toContain("The bookings where channel is kiosk");
    expect(message).toContain("8.33% of 600 to 38.89% of 360");
    expect(message).toContain("the last 30 days with the 30 before");
    expect(message).not.toContain("weather");
  });

  test("within a filter", async () => {
    const message = await explained("Why are Oban ferries cancelling more bookings?");
    expect(message).toMatch(/harbour is Oban.* 69 from 11 June.*where channel is kiosk/);
  });

  test("in a rate, with a partial month set against the same days", async () => {
    const message = await explained("Why is the percentage of cancelled bookings up this month?");
    expect(message).toContain("8.33% (of 120 bookings) from 1 to 10 June 2025 and");
    expect(message).toContain("(of 120 bookings) from 1 to 10 July 2025");
    expect(message).toMatch(/channel is kiosk \(from [\d.]+% to 100%\) account for/);
  });

  test("in the figure of the question before", async () => {
    await assay.ask("average fare by month", { thread: "fares" });
    expect(await explained("Why did it fall in March?", { thread: "fares" })).toContain("Puffin");
  });
});

test("a false premise is contradicted first", async () => {
  expect(await explained("Why did the average fare rise in March?")).toMatch(
    /^It did not rise\. The average fare fell/,
  );
  expect(await explained("Why did the average fare drop in February?")).toMatch(/^It did not fall\. .* €40 .* €40 /);
});

test("an even change names no group", async () => {
  expect(await explained("Why did bookings increase in May?")).toMatch(
    /360 in April.*744 in May.*spread fairly evenly/,
  );
});

test("a fall that is only a shorter month says so", async () => {
  expect(await explained("Why were there fewer bookings in February?")).toContain("31 and 28 days, and per day");
});

test("few rows are called few, and widen the default periods", async () => {
  const message = await explained("Why are cancelled web bookings on the Tern changing?");
  expect(message).toContain("the last 90 days with the 90 before");
  expect(message).toContain("The numbers are small");
});

test.each([
  ["Why did the passenger cancel?", "clarify", "not why"],
  ["Why were bookings declined?", "clarify", "not why"],
  ["Why didn't bookings rise in May?", "clarify", "not why"],
  ["Why did bookings rise by 20% in May?", "clarify", ""],
  ["Why did the booking change?", "clarify", "one count"],
  ["Why did overdue bookings rise in May?", "clarify", '"overdue"'],
  ["Why is the average fare higher in Oban?", "clarify", "change over time"],
  ["Why is the average fare higher in Oban than Mallaig in March?", "clarify", ""],
  ["Why did bookings rise in May and fall in June?", "clarify", "two periods"],
  ["Why did bookings rise in May compared with Q1?", "clarify", "differ in length"],
  ["Why did bookings fall in January?", "declined", "the data starts on 1 January 2025"],
  ["Why did bookings fall in August 2025?", "declined", "today is 10 July 2025"],
  ["Why are bookings down today?", "declined", "not over"],
  ["Why did the median fare fall in March?", "declined", "cannot be split exactly"],
])("%s is not answered", async (question, status, words) => {
  expect(await assay.ask(question)).toMatchObject({ status, message: expect.stringContaining(words) });
});

test("monthly rows are compared by whole months", async () => {
  const rows = ["01-31", "02-28", "03-31"].flatMap((end, at) => [
    `2025-${end},Mill,50`,
    `2025-${end},Forge,${50 - 10 * at}`,
  ]);
  const own = await openAssay({ data: [scratchFile("meters.csv", ["read_on,site,energy_kwh", ...rows].join("\n"))] });
  const message = await explained("Why is energy falling?", {}, own);
  expect(message).toMatch(/90 kWh in February 2025 and 80 kWh in March 2025.*Forge/);
});

test("a table that two keys lead to is split by once, and moves that cancel out get no share", async () => {
  const rows = [
    ["05", 100, 100],
    ["06", 190, 20],
  ].flatMap(([month, ...litres]) =>
    ["01", "30"].flatMap((day) => litres.map((amount, at) => `2025-${month}-${day},D${at},T${at},${amount}`)),
  );
  const data = [
    scratchFile("fills.csv", ["filled_on,depot_id,tank_id,volume_litres", ...rows].join("\n")),
    scratchFile("tanks.csv", "tank_id,depot_id\nT0,D0\nT1,D1"),
    scratchFile("depots.csv", "depot_id,name\nD0,Quay\nD1,Ridge"),
  ];
  const own = await openAssay({ data });
  const question = "Why did total volume rise in June?";
  expect(await explained(question, {}, own)).toMatch(/moves in both directions\. .* depot is Quay \([^)]+\)\. This/);
});

test("a model planner can call the tool", async () => {
  const period = { from: "2025-10-01", to: "2025-10-31" };
  const params = { table: "harvest", measure: { fn: "sum", column: "weight_kg" }, period, claim: "down" };
  const { assay: own } = await openWithModel([plan([["explain_change", params]])]);
  expect(await explained("How come we picked so little?", {}, own)).toContain(
    "400 kg from 1 to 6 September 2025 and 100 kg",
  );
});
