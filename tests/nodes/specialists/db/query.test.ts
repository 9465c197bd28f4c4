import { describe, expect, test } from "vitest";
import { queryTool } from "../../../../nodes/specialists/db/query.js";
import { Query } from "../../../../state/query.js";
import { by, count, during, is, open, SHOP, sum, table } from "../../../services/query/set-up.js";

const shop = open(SHOP);
/** A row a day from 1 January to 10 March. */
const days = Array.from({ length: 70 }, (_, day) => [
  new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10),
  day === 40 ? 900 : 10 + (day % 3),
]);
const rain = open([table("gauges", "day:date depth:number:mm", days)]);
const warnings = async (data, query) => (await data.ask(query)).warnings;
const month = { column: "day", part: "month" };

describe("warnings", () => {
  test("there are none when there is nothing to say", async () => {
    expect(
      await warnings(shop, { table: "orders", measures: [sum("amount")], groupBy: by("buyer_id"), limit: 1 }),
    ).toEqual([]);
  });

  test("count the missing cells among the rows that match", async () => {
    const query = { table: "orders", measures: [sum("weight"), { fn: "max", column: "weight" }] };
    const said = ["1 order has no weight and is left out."];
    expect(await warnings(shop, query)).toEqual(said);
    expect(await warnings(shop, { ...query, filters: [is("buyer_id", 2)] })).toEqual([]);
    expect(await warnings(shop, { ...query, groupBy: by("buyer_id"), overGroups: "mean" })).toEqual(said);
    expect(await warnings(shop, { table: "lines", measures: [sum("orders.weight")] })).toEqual(said);
  });

  test("name duplicate rows where they add to a figure", async () => {
    expect(await warnings(shop, { table: "lines", measures: [count()] })).toEqual([
      "The table lines has 1 duplicate row, which counts like any other.",
    ]);
    expect(await warnings(shop, { table: "lines", measures: [{ fn: "max", column: "price" }] })).toEqual([]);
  });

  test("name a tie at the limit, and keep the same row each time", async () => {
    const result = await shop.ask({
      table: "orders",
      measures: [{ fn: "max", column: "lines.price" }],
      groupBy: by("buyers.name"),
      limit: 1,
    });
    expect(result.table.rows).toEqual([["Ada", 40]]);
    expect(result.warnings).toEqual(["There is a tie: Bram ranks the same as Ada."]);
  });

  test("say which groups a ranking leaves out", async () => {
    expect(await warnings(shop, { table: "buyers", measures: [count()], groupBy: by("town"), limit: 1 })).toEqual([
      "Rows with no town are left out.",
    ]);
    const orderBy = [{ measure: count({ table: "orders" }), direction: "asc" }];
    expect(await warnings(shop, { table: "buyers", groupBy: by("id"), orderBy, limit: 1 })).toEqual([
      "Those with no orders at all are left out.",
    ]);
  });

  test("name spellings of one value that a group or a filter keeps apart", async () => {
    const rows = [
      ["Lee's Co", "Oak"],
      ["Lee’s Co.", "OAK"],
      ["Tarn", "Ash"],
    ];
    const visits = open([table("visits", "firm hall", rows)]);
    const counted = (more) => warnings(visits, { table: "visits", measures: [count()], ...more });
    const firms = `Firm values that differ only in punctuation or character width, such as "Lee's Co" and "Lee’s Co.", are kept apart.`;
    expect(await counted({ groupBy: by("firm") })).toEqual([firms]);
    expect(await counted({ filters: [is("firm", "Lee's Co")] })).toEqual([firms]);
    expect(await counted({ filters: [is("firm", ["Lee's Co", "Lee’s Co."]), is("hall", "oak")] })).toEqual([]);
    expect(await counted({ groupBy: by("hall") })).toEqual([expect.stringContaining("differ only in case")]);
  });

  test("name an outlier that drives a mean, and no ordinary extreme", async () => {
    const query = { table: "gauges", measures: [{ fn: "mean", column: "depth" }] };
    expect(await warnings(rain, query)).toEqual([
      "One gauge, with depth 900 mm, drives the average: without it, that is 10.99 mm.",
    ]);
    expect(await warnings(rain, { ...query, filters: [during("day", "2024-01-01", "2024-01-31")] })).toEqual([]);
  });

  test("name the partial periods of a trend", async () => {
    expect(
      await warnings(rain, {
        table: "gauges",
        measures: [count()],
        groupBy: [month],
        filters: [during("day", "2024-01-20")],
      }),
    ).toEqual([
      "January 2024 is a partial month: the period starts within it, on 20 January 2024.",
      "March 2024 is a partial month: the data ends on 10 March 2024.",
    ]);
  });

  test("name the partial or shorter side of a comparison", async () => {
    const change = (from, to) => {
      const [left, right] = [during("day", from, to), during("day", "2024-01-01", "2024-01-31")].map((period) =>
        count({ where: [period] }),
      );
      return warnings(rain, { table: "gauges", measures: [{ fn: "change", left, right }] });
    };
    expect(await change("2024-02-01", "2024-02-29")).toEqual([]);
    expect(await change("2024-02-01", "2024-02-10")).toEqual(["The periods differ in length: 10 and 31 days."]);
    expect(await change("2024-03-01", "2024-03-31")).toEqual([
      "The time in March 2024 is not wholly covered: the data ends on 10 March 2024.",
    ]);
  });

  test("repeat the doubts about the tables and columns that are used", async () => {
    const data = open([
      table(
        "tanks",
        "level:number heat:number",
        [
          [1, "warm"],
          [2, 3],
        ],
        { warnings: ["A total row was dropped."] },
      ),
    ]);
    expect(await warnings(data, { table: "tanks", measures: [{ fn: "max", column: "level" }] })).toEqual([
      "A total row was dropped.",
    ]);
    expect((await warnings(data, { table: "tanks", select: ["heat"] })).join()).toMatch(/heat.*not a number/);
  });
});

test("says how the query was read, and which amounts it took as given", async () => {
  const filters = [
    during("placed", "2024-01-01", "2024-03-31"),
    { column: "weight", op: ">", value: 2, unit: "t" },
    is("buyer_id", 2),
  ];
  const having = [{ measure: sum("amount"), op: ">", value: 50 }];
  expect(await shop.ask({ table: "orders", filters, groupBy: by("buyers.town"), having })).toMatchObject({
    interpretation:
      "Total amount of orders in Q1 2024 where weight is above 2 t and buyer id is 2, by buyer town, keeping those whose total amount is above 50 EUR",
    constants: [
      { value: 2, unit: "t" },
      { value: 50, unit: "EUR" },
    ],
    source: "memory",
  });
});

test("a name given to a measure may hold no figure but the measure's own", async () => {
  const where = [during("placed", "2024-01-01", "2024-12-31")];
  const measures = [
    sum("amount", { as: "up 35%" }),
    count({ as: "five_million" }),
    count({ as: "ordersIn2024", where }),
  ];
  const { table } = await shop.ask({ table: "orders", measures });
  expect(table.columns.map(({ name }) => name)).toEqual(["total_amount", "order_count", "ordersIn2024"]);
});

test("a value that the data lacks is no zero, also when the check was passed over", async () => {
  const run = (filter) => queryTool.run({ table: "buyers", measures: [count()], filters: [filter] }, shop.tools);
  await expect(run(is("town", "Oslo"))).rejects.toMatchObject({ code: "unclear" });
  expect((await run({ column: "town", op: "in", value: ["Oslo"] })).table.rows).toEqual([[0]]);
});

test("a source that runs queries answers itself, and is scanned for those it declines", async () => {
  const run = async ({ measures }) =>
    measures[0].fn === "count" ? { columns: [{ name: "n" }], rows: [[99]] } : undefined;
  const data = open([table("tanks", "level:number", [[1], [2]])], { run });
  expect(await data.rows({ table: "tanks", measures: [count()] })).toEqual([[99]]);
  expect(await data.rows({ table: "tanks", measures: [sum("level")] })).toEqual([[3]]);
});

test("the example that a model is shown is a valid query", () => {
  expect(Query.safeParse(JSON.parse(/Example: (.*}) /.exec(queryTool.signature)[1])).success).toBe(true);
});
