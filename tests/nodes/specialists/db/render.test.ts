import { expect, test } from "vitest";
import { db } from "../../../../nodes/specialists/db/index.js";
import { toDraft } from "../../../../nodes/summarizer/to-draft.js";
import { checkClaim } from "../../../../nodes/verifier/check-claim.js";
import { findFigures } from "../../../../nodes/verifier/figures/index.js";
import { by, count, during, is, open, SHOP, sum, table } from "../../../services/query/set-up.js";

const shop = open(SHOP);
const month = { column: "placed", part: "month" };
const largest = [{ column: "amount", direction: "desc" }];
const inMonth = (number, last) =>
  sum("amount", { where: [during("placed", `2024-0${number}-01`, `2024-0${number}-${last}`)] });

/** The answer's words, once the verifier has found every figure in them claimed and true. */
async function say(params, { data = shop, tool = "query", tone = "professional", items = 6 } = {}) {
  const result = await data.call(
    db.tools.find(({ name }) => name === tool),
    params,
  );
  const table = { ...result.table, id: "t", row_count: result.table.rows.length };
  const sentences = db.render(
    { tool, params, table, passages: [] },
    { catalogue: await data.data.catalogue(), tone, items },
  );
  const { text, claims } = toDraft(sentences.map((sentence, index) => [index > 0 ? " " : "", sentence]));
  const figures = claims.flatMap((claim) => checkClaim(claim, text, { results: [{ table }], assumptions: [] }));
  expect(figures.filter(({ supported }) => !supported)).toEqual([]);
  expect(
    findFigures(text).filter(({ start }) => !claims.some((claim) => claim.start <= start + 1 && start < claim.end)),
  ).toEqual([]);
  return text;
}

test.each([
  [{ measures: [count()] }, "There are 3 orders."],
  [{ measures: [count()], filters: [is("buyers.town", "ghent")] }, "There is 1 order where buyer town is Ghent."],
  [{ measures: [count()], filters: [during("placed", "2020-01-01", "2020-12-31")] }, "There are no orders in 2020."],
  [
    { measures: [sum("amount")], filters: [during("placed", "2020-01-01", "2020-12-31")] },
    "There are no orders in 2020, so there is no total amount.",
  ],
  [{ filters: [{ column: "amount", op: ">", value: 1000 }] }, "There are no orders where amount is above 1,000 EUR."],
  [{ measures: [{ fn: "distinct", column: "buyer_id" }] }, "There are 2 different buyers."],
  [{ measures: [{ fn: "mean", column: "amount", as: "up by half" }] }, "The average amount is €233.33."],
  [
    { measures: [sum("weight"), { fn: "min", column: "placed" }] },
    "The total weight is 4,000 kg and the earliest placed is 1 January 2024.",
  ],
  [
    { measures: [{ fn: "percent", left: count({ where: [is("buyers.name", "Ada")] }), right: count() }] },
    "The percentage of orders where buyer name is Ada is 66.67% (2 of 3).",
  ],
  [
    { measures: [{ fn: "change", left: inMonth(2, 29), right: inMonth(1, 31) }] },
    "The total amount rose by 100%, from €100 in January 2024 to €200 in February 2024.",
  ],
  [
    { measures: [{ fn: "difference", left: inMonth(1, 31), right: inMonth(3, 31) }] },
    "The total amount is €100 in January 2024, which is €300 less than the €400 in March 2024.",
  ],
  [{ measures: [sum("amount")], groupBy: by("buyer_id") }, "Total amount, by buyer: Bram (€400) and Ada (€300)."],
  [{ measures: [count()], groupBy: by("buyer_id"), limit: 1 }, "The buyer with the most orders is Ada, at 2."],
  [{ groupBy: by("buyers.town") }, "There are 2 different buyer towns: Ghent and Lyon."],
  [
    { groupBy: by("buyer_id"), having: [{ measure: count(), op: ">", value: 5 }] },
    "There are no buyers whose number of orders is above 5.",
  ],
  [
    { measures: [sum("amount")], groupBy: [month] },
    "The total amount is €700 over 3 months, and by month it rose from €100 in January 2024 to €400 in March 2024.",
  ],
  [
    { measures: [count()], groupBy: by("buyer_id"), overGroups: "mean" },
    "The average number of orders per buyer is 1.5, over buyers that have orders.",
  ],
  [{ orderBy: largest, limit: 2 }, "The 2 orders with the highest amount are id 3 (€400) and id 2 (€200)."],
  [
    { select: ["buyers.name", "weight"], orderBy: largest, limit: 1 },
    "The order with the highest amount is Bram, with amount €400 and weight 2,500 kg.",
  ],
])("words %j", async (query, text) => {
  expect(await say({ table: "orders", ...query })).toBe(text);
});

test("a long list states its length, and names as many rows as fit", async () => {
  expect(await say({ table: "buyers" }, { items: 1, tone: "casual" })).toBe(
    "I found 4 buyers, starting with Ada (id 1, town Lyon, referrer id unknown).",
  );
});

test("the direction of a trend rests on whole periods, and on more than its ends", async () => {
  const day = (index) => new Date(Date.UTC(2024, 0, 1 + index)).toISOString().slice(0, 10);
  const trend = (values, part) => {
    const data = open([
      table(
        "sales",
        "day:date crates:number",
        values.map((value, index) => [day(index), value]),
      ),
    ]);
    return say({ table: "sales", measures: [sum("crates")], groupBy: [{ column: "day", part }] }, { data });
  };
  expect(
    await trend(
      Array.from({ length: 15 }, (_, index) => index),
      "week",
    ),
  ).toBe(
    "The total number of crates is 105 over 3 weeks, and by whole week it rose from 21 in the week of 1 January 2024 to 70 in the week of 8 January 2024.",
  );
  expect(await trend([5, 1, 2, 6, 8, 9, 5], "day")).toContain(
    "rose on the whole, although it began with 5 on 1 January 2024 and ended with 5 on 7 January 2024",
  );
  expect(await trend([5, 4, 3, 6, 3, 9, 5], "day")).toContain("no clear direction");
  expect(await trend([4, 9, 1, 9, 1, 9, 5], "day")).toContain("no clear direction");
});

test("the overview names the tables or a table's columns, and suggests questions", async () => {
  expect(await say({}, { tool: "overview" })).toMatch(
    /^I have 4 tables: orders \(3 rows, 1 January 2024 to 31 March 2024\), .* You could ask ".+"\.$/,
  );
  expect(await say({ table: "Refunds" }, { tool: "overview" })).toMatch(
    /^The table refunds has 3 columns: id, buyer id and amount\. You could ask/,
  );
});

test("a group is called by its name, or by its key where that refers to no row", async () => {
  const data = open([
    SHOP[0],
    {
      ...SHOP[3],
      rows: [
        [1, 1, 5],
        [2, 9, 3],
      ],
    },
  ]);
  expect(await say({ table: "refunds", measures: [sum("amount")], groupBy: by("buyer_id") }, { data })).toBe(
    "Total amount, by buyer: Ada (€5) and buyer id 9 (€3).",
  );
});
