import { describe, expect, test } from "vitest";
import { duckdb } from "../../../services/query/sql/duckdb.js";
import { by, count, during, is, link, open, SHOP, sum, table } from "./set-up.js";

const { ask, rows, engine } = open(SHOP, {
  measures: [
    { name: "takings", table: "lines", measure: sum({ left: "quantity", op: "*", right: "price" }) },
    {
      name: "rope rate",
      table: "lines",
      measure: { fn: "percent", left: count({ where: [is("item", "Rope")] }), right: count() },
    },
  ],
});
const names = (filters, more) =>
  rows({ table: "buyers", select: ["name"], filters, ...more }).then((found) => found.flat());

describe("nothing is counted twice", () => {
  test.each([
    ["from the many side", { table: "lines", measures: [sum("orders.amount")] }],
    [
      "under a filter on the many side",
      { table: "orders", measures: [sum("amount")], filters: [{ column: "lines.quantity", op: ">", value: 0 }] },
    ],
    ["beside a measure of the many side", { table: "orders", measures: [sum("amount"), sum("lines.quantity")] }],
  ])("orders of 100, 200 and 400 with 3, 2 and 1 lines total 700 %s", async (_, query) => {
    expect((await rows(query))[0][0]).toBe(700);
  });

  test("an order counts once in each group of its lines, and the answer says that groups overlap", async () => {
    const result = await ask({ table: "orders", measures: [sum("amount")], groupBy: by("lines.item") });
    expect(result.table.rows).toEqual([
      ["Sail", 500],
      ["Rope", 300],
      ["Oar", 200],
    ]);
    expect(result.table.columns[1].additive).toBe(false);
    expect(result.warnings).toContain("One order can be in several groups, so the groups do not add up to a total.");
  });

  test.each(["buyers", "orders", "refunds"])(
    "two tables that share a third give the same alone and combined, from %s",
    async (root) => {
      const measures = [sum("orders.amount"), sum("refunds.amount")];
      const groupBy = by("buyers.name");
      expect(await rows({ table: root, measures, groupBy })).toEqual([
        ["Bram", 400, null],
        ["Ada", 300, 20],
        ["Cleo", null, 30],
      ]);
      expect(await rows({ table: root, measures: [measures[1]], groupBy })).toEqual([
        ["Cleo", 30],
        ["Ada", 20],
      ]);
      expect(await rows({ table: root, measures })).toEqual([[700, 50]]);
    },
  );

  test("exact copies of a row each count", async () => {
    const measures = [count({ where: [is("item", "Rope")] })];
    expect(await rows({ table: "lines", measures, groupBy: by("refunds.buyer_id") })).toEqual([[1, "Ada", 3]]);
  });
});

describe("text values", () => {
  const cities = (size) => [
    ...Array.from({ length: size }, (_, at) => [`Aachen ${at}`]),
    ["Paris"],
    ["paris"],
    ["Zürich"],
  ];
  test.each([200, 8000])("Paris and paris both match among %i values", async (size) => {
    const data = open([table("stops", "city", cities(size))]);
    expect(await data.rows({ table: "stops", measures: [count()], filters: [is("city", "PARIS")] })).toEqual([[2]]);
    expect(await data.rows({ table: "stops", measures: [count()], filters: [is("city", "ZÜRICH")] })).toEqual([[1]]);
    await expect(
      data.ask({ table: "stops", measures: [count()], filters: [is("city", "Pariss")] }),
    ).rejects.toMatchObject({
      code: "unclear",
      message: expect.stringContaining('Did you mean "Paris"'),
    });
  });

  test("quotes, wildcards and keywords stay text", async () => {
    const odd = 'x\'); DROP TABLE "order"; --';
    const data = open([
      table("order", "group select:number", [
        [odd, 1],
        ["50%", 2],
        ["500", 4],
      ]),
    ]);
    const total = (filter) =>
      data.rows({ table: "order", measures: [sum("select", { as: 'a" FROM b' })], filters: [filter] });
    expect(await total(is("group", odd))).toEqual([[1]]);
    expect(await total({ column: "group", op: "contains", value: "0%" })).toEqual([[2]]);
  });

  test("every keyword of DuckDB that cannot be a name is quoted", async () => {
    const words = (
      await engine.run("SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'")
    ).rows.flat();
    expect(words.length).toBeGreaterThan(50);
    expect(words.filter((word) => duckdb.name(word) === word)).toEqual([]);
  });

  test("true means a flag's own word for yes", async () => {
    const data = open([table("doors", "locked", [["Y"], ["N"], ["Y"]])]);
    expect(await data.rows({ table: "doors", measures: [count()], filters: [is("locked", true)] })).toEqual([[2]]);
  });
});

describe("filters", () => {
  test("a missing cell meets no condition, negated or not", async () => {
    expect(await names([{ not: is("town", "Lyon") }])).toEqual(["Bram"]);
    expect(await names([{ not: { column: "town", op: "in", value: [] } }])).toEqual(["Ada", "Bram", "Cleo"]);
    expect(await names([{ column: "town", op: "in", value: [] }])).toEqual([]);
  });

  test("conditions on the many side hold of one row, and related filters each of their own", async () => {
    const [early, large] = [
      during("orders.placed", "2024-01-01", "2024-01-31"),
      { column: "orders.amount", op: ">", value: 150 },
    ];
    expect(await names([early, large])).toEqual([]);
    expect(await names([early, large].map((filter) => ({ related: "orders", where: [filter] })))).toEqual(["Ada"]);
    expect(await names([{ not: { related: "orders" } }])).toEqual(["Cleo", "Dov"]);
  });

  test("a table can refer to itself, in both directions", async () => {
    expect(await names([is("referrer_id>buyers.name", "Ada")])).toEqual(["Bram", "Cleo"]);
    expect(await names([{ related: "referrer_id>buyers", count: { op: ">=", value: 2 } }])).toEqual(["Ada"]);
    expect(await names([{ column: "town", op: "=", other: "referrer_id>buyers.town" }])).toEqual(["Cleo"]);
  });

  test("a value comes from another query", async () => {
    const mean = { table: "orders", measures: [{ fn: "mean", column: "weight", unit: "t" }] };
    expect(
      await rows({ table: "orders", select: ["id"], filters: [{ column: "weight", op: ">", query: mean }] }),
    ).toEqual([[3]]);
    const best = { table: "orders", measures: [count()], groupBy: by("buyer_id"), limit: 1 };
    expect(await names([{ column: "id", op: "=", query: best }])).toEqual(["Ada"]);
    expect(await names([{ column: "id", op: "not_in", query: { table: "buyers", select: ["referrer_id"] } }])).toEqual([
      "Cleo",
      "Dov",
    ]);
    const latest = { table: "orders", measures: [{ fn: "max", column: "placed" }] };
    expect(
      await rows({ table: "orders", select: ["id"], filters: [{ column: "placed", op: "=", query: latest }] }),
    ).toEqual([[3]]);
  });

  const visits = open([
    table("visits", "id:number came:timestamp went:timestamp", [
      [1, "2024-03-01T23:30:00", "2024-03-03T11:30:00"],
      [2, "2024-03-02T00:00:00", "2024-03-02T06:00:00"],
      [3, "2024-03-04T14:00:00", null],
    ]),
  ]);
  test.each([
    [is("came", "2024-03-01"), [1]],
    [{ column: "came", op: ">", value: "2024-03-02" }, [3]],
    [{ column: "came", op: "between", value: ["2024-03-02", "2024-03-04"] }, [2, 3]],
    [during("came", "2024-03-01T23:30", "2024-03-04T14:00"), [1, 2]],
    [{ column: "came", part: "weekday", op: "between", value: ["sat", "Monday"] }, [2, 3]],
    [{ column: "came", part: "month_of_year", op: "=", value: 3 }, [1, 2, 3]],
    [{ column: "came", part: "week", op: "=", value: "2024-03-06" }, [3]],
    [{ column: "came", part: "day", op: "=", other: "went" }, [2]],
    [{ column: { left: "went", op: "-", right: "came" }, op: "=", value: 36, unit: "hours" }, [1]],
  ])("times: %j", async (filter, ids) => {
    expect((await visits.rows({ table: "visits", select: ["id"], filters: [filter] })).flat()).toEqual(ids);
  });
});

describe("measures", () => {
  test("units convert in filters and results", async () => {
    const filters = [{ column: "weight", op: ">=", value: 1.5, unit: "tonnes" }];
    const result = await ask({ table: "orders", measures: [sum("weight", { unit: "tonnes" })], filters });
    expect(result.table).toMatchObject({
      rows: [[4]],
      columns: [{ name: "total_weight", unit: "t", role: "measure", additive: true }],
    });
    const air = open([table("samples", "warmth:number:°C", [[10], [30]])]);
    const measures = ["mean", "stddev"].map((fn) => ({ fn, column: "warmth", unit: "fahrenheit" }));
    expect(await air.rows({ table: "samples", measures })).toEqual([
      [expect.closeTo(68), expect.closeTo(18 * Math.SQRT2)],
    ]);
  });

  test.each([
    ["ratio", [2, 400, 200]],
    ["percent", [200, 400, 200]],
    ["difference", [200, 400, 200]],
    ["change", [100, 400, 200]],
    ["add", [600, 400, 200]],
  ])("%s shows both of its sides", async (fn, row) => {
    const [left, right] = [3, 2].map((id) => sum("amount", { where: [is("id", id)] }));
    expect(await rows({ table: "orders", measures: [{ fn, left, right }] })).toEqual([row]);
  });

  test("a division by nothing is unknown", async () => {
    const none = count({ where: [is("id", 9)] });
    expect(await rows({ table: "orders", measures: [{ fn: "ratio", left: count(), right: none }] })).toEqual([
      [null, 3, 0],
    ]);
  });

  test("a share is of all groups, the blank one too, before a limit", async () => {
    const query = { table: "buyers", measures: [{ fn: "share", of: count() }], groupBy: by("town") };
    expect(await rows(query)).toEqual([
      ["Lyon", 50, 2],
      ["Ghent", 25, 1],
      [null, 25, 1],
    ]);
    expect(await rows({ ...query, limit: 3 })).toEqual([
      ["Lyon", 50, 2],
      ["Ghent", 25, 1],
    ]);
  });

  test("a named measure runs on its own table, under further conditions", async () => {
    const measures = [
      { fn: "named", name: "takings" },
      { fn: "named", name: "rope_rate", where: [is("orders.id", 2)] },
    ];
    expect(await rows({ table: "buyers", measures, groupBy: by("town") })).toEqual([
      ["Ghent", 400, null, 0, 0],
      ["Lyon", 300, 50, 1, 2],
    ]);
  });

  test("a column may be summed over the rows of another table", async () => {
    expect(await rows({ table: "orders", measures: [sum("amount", { table: "lines" })] })).toEqual([[1100]]);
  });

  test("a correlation is unknown where a column is constant", async () => {
    const measures = [{ fn: "correlation", column: "quantity", with: "order_id" }];
    expect(await rows({ table: "lines", measures, groupBy: by("price") })).toEqual([
      [expect.any(Number), expect.closeTo(1)],
      [expect.any(Number), expect.closeTo(1)],
      [20, null],
    ]);
  });
});

describe("groups", () => {
  test("a key brings its labels, and the measure that ranks is shown", async () => {
    const orderBy = [{ measure: sum("amount"), direction: "asc" }];
    const { table } = await ask({ table: "orders", groupBy: by("buyer_id"), orderBy });
    expect(table.columns.map(({ name }) => name)).toEqual(["buyer_id", "buyer_name", "total_amount"]);
    expect(table.rows).toEqual([
      [1, "Ada", 300],
      [2, "Bram", 400],
    ]);
  });

  test("a test on a count sees the groups that have none", async () => {
    const having = [{ measure: count({ table: "orders" }), op: "<", value: 2 }];
    expect(await rows({ table: "buyers", groupBy: by("name"), having })).toEqual([
      ["Bram", 1],
      ["Cleo", 0],
      ["Dov", 0],
    ]);
  });

  test("overall weighs every row, and average every group", async () => {
    const above = (value) =>
      rows({
        table: "lines",
        groupBy: by("item"),
        having: [{ measure: { fn: "median", column: "price" }, op: ">", value }],
      });
    expect([await above("overall"), await above("average")]).toEqual([
      [
        ["Sail", 40],
        ["Oar", 20],
      ],
      [["Sail", 40]],
    ]);
  });

  test("a limit applies within groups, and before a statistic over them", async () => {
    const query = { table: "lines", measures: [sum("quantity")], groupBy: by("order_id", "item"), limit: 1 };
    expect(await rows({ ...query, limitPer: by("order_id") })).toEqual([
      [1, "Rope", 2],
      [2, "Oar", 8],
      [3, "Sail", 10],
    ]);
    expect(await rows({ ...query, limit: 2, overGroups: "sum" })).toEqual([[18]]);
    const orderBy = [{ column: "amount", direction: "desc" }];
    expect(await rows({ table: "orders", select: ["id"], orderBy, limit: 1, limitPer: by("buyer_id") })).toEqual([
      [2, 1, 200],
      [3, 2, 400],
    ]);
  });

  test("days of the week and months keep their own order", async () => {
    const labels = async (part) =>
      (await rows({ table: "orders", measures: [count()], groupBy: by({ column: "placed", part }) })).map(
        ([label]) => label,
      );
    expect(await labels("weekday")).toEqual(["Monday", "Saturday", "Sunday"]);
    expect(await labels("month_of_year")).toEqual(["January", "February", "March"]);
  });
});

test("the SQL reads as a person would write it", async () => {
  const filters = [during("placed", "2024-01-01", "2024-03-31")];
  expect((await ask({ table: "orders", measures: [sum("amount")], filters, groupBy: by("buyers.town") })).query).toBe(
    `SELECT buyers.town AS buyer_town, sum(orders.amount) AS total_amount
FROM orders
LEFT JOIN buyers ON buyers.id = orders.buyer_id
WHERE orders.placed >= DATE '2024-01-01' AND orders.placed < DATE '2024-04-01'
GROUP BY buyers.town
ORDER BY total_amount DESC NULLS LAST, buyer_town`,
  );
});

describe("the check", () => {
  test.each([
    ["unclear", /no table "ordres".*orders/, { table: "ordres" }],
    ["unclear", /no column "wieght".*nearest are weight/, { measures: [sum("wieght")] }],
    [
      "unclear",
      /No buyer town is "Oslo". Its values are "Ghent" and "Lyon"/,
      { filters: [{ not: is("buyers.town", "Oslo") }] },
    ],
    ["unclear", /value of item in lines/, { filters: [{ related: "buyers", where: [is("town", "Rope")] }] }],
    ["unclear", /no time of day/, { filters: [{ column: "placed", hours: { from: "08:00", to: "09:00" } }] }],
    ["unclear", /does not say what unit/, { measures: [sum("lines.quantity", { unit: "kg" })] }],
    ["unclear", /no measure "margin"/, { measures: [{ fn: "named", name: "margin" }] }],
    ["declined", /between kg and km/, { measures: [sum("weight", { unit: "km" })] }],
    ["bad_query", /no column "town".*buyers\.town/, { groupBy: by("town") }],
    ["bad_query", /needs a column/, { measures: [{ fn: "sum" }] }],
    ["bad_query", /no such date/, { filters: [during("placed", "2023-02-29")] }],
    ["bad_query", /ends before/, { filters: [during("placed", "2024-02-02", "2024-02-01")] }],
    ["bad_query", /use a period/, { filters: [is("placed", "2024-02")] }],
    ["bad_query", /Use a number/, { filters: [is("amount", "lots")] }],
    ["bad_query", /lower end first/, { filters: [{ column: "amount", op: "between", value: [9, 1] }] }],
    [
      "bad_query",
      /gives one row/,
      { filters: [{ column: "amount", op: ">", query: { table: "refunds", select: ["amount"] } }] },
    ],
    ["bad_query", /one unit/, { measures: [{ fn: "difference", left: sum("amount"), right: sum("weight") }] }],
    [
      "bad_query",
      /does not add up/,
      { measures: [{ fn: "share", of: { fn: "mean", column: "amount" } }], groupBy: by("id") },
    ],
    ["bad_query", /need groupBy/, { measures: [count()], overGroups: "mean" }],
    ["bad_query", /many values/, { orderBy: [{ column: "lines.price", direction: "asc" }] }],
    ["bad_query", /many values/, { measures: [count()], groupBy: by("buyer_id"), select: ["placed"] }],
  ])("gives %s with %s", async (code, message, query) => {
    await expect(ask({ table: "orders", ...query })).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test("asks which of two keys is meant, and takes a key that nothing refers to as a true zero", async () => {
    const data = open([
      table(
        "ports",
        "code name",
        [
          ["AAA", "Arden"],
          ["BBB", "Brill"],
          ["CCC", "Colm"],
        ],
        { key: ["code"] },
      ),
      table("trips", "origin destination", [["AAA", "BBB"]], {
        links: [link("origin", "ports", "code"), link("destination", "ports", "code")],
      }),
    ]);
    const counted = (filter) => data.rows({ table: "trips", measures: [count()], filters: [filter] });
    await expect(counted(is("ports.name", "Brill"))).rejects.toMatchObject({ code: "unclear" });
    expect(await counted(is("destination>ports.name", "Brill"))).toEqual([[1]]);
    expect(await counted(is("origin", "CCC"))).toEqual([[0]]);
  });
});
