import { expect, test } from "vitest";
import { sqlTool } from "../../../../nodes/specialists/db/sql.js";
import { open, SHOP } from "../../../services/query/set-up.js";

const { call, tools, engine } = open(SHOP);
const run = (sql) => call(sqlTool, { sql });

test("runs one SELECT and says that a model wrote it", async () => {
  const sql =
    "WITH ranked AS (SELECT id, sum(amount) OVER (ORDER BY id) AS so_far FROM Orders) SELECT * FROM ranked ORDER BY 1;";
  expect(await run(sql)).toMatchObject({
    table: {
      rows: [
        [1, 100],
        [2, 300],
        [3, 700],
      ],
    },
    interpretation: "Model-written SQL on orders",
    query: sql,
    constants: [],
  });
});

test.each([
  "DROP VIEW orders",
  "DELETE FROM orders",
  "SELECT 1; SELECT 2",
  "SELECT 1; DROP VIEW orders",
  "SELECT 1\0; DROP VIEW orders",
  "COPY orders TO 'orders.csv'",
  "SET threads = 1",
  "DESCRIBE orders",
  "SELECT * FROM (SUMMARIZE orders)",
  "SELECT * FROM 'orders.csv'",
  "SELECT * FROM read_text('orders.csv')",
  "SELECT * FROM query('SELECT 1')",
  "SELECT * FROM orders, LATERAL range(3)",
  "SELECT (SELECT count(*) FROM duckdb_tables())",
  "SELECT id FROM orders UNION SELECT 1 FROM duckdb_views",
  "SELECT id FROM orders ORDER BY (SELECT 1 FROM private)",
  "SELECT * FROM private PIVOT (count(*) FOR note IN ('a'))",
  "SELECT * FROM information_schema.tables",
  "SELECT * FROM other.orders",
  "WITH private AS (SELECT * FROM private) SELECT * FROM private",
  "WITH a AS (SELECT * FROM private), private AS (SELECT 1) SELECT * FROM a",
  "WITH private AS (SELECT 1) SELECT * FROM main.private",
  "SELECT * FROM (WITH private AS (SELECT 1) SELECT * FROM private), private",
  "WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n) SELECT * FROM n",
  "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone",
  "SELECT current_setting('temp_directory')",
  "SELECT id FROM orders WHERE placed > current_date",
  "SELEC 1",
])("refuses %j before it runs", async (sql) => {
  await engine.run("CREATE TABLE IF NOT EXISTS private AS SELECT 'a' AS note");
  await expect(sqlTool.check({ sql }, tools)).rejects.toMatchObject({ code: "bad_query" });
  await expect(sqlTool.run({ sql }, tools)).rejects.toMatchObject({ code: "bad_query" });
});

test("a statement that fails is a faulty query, in one line", async () => {
  await expect(run("SELECT colour FROM orders")).rejects.toMatchObject({
    code: "bad_query",
    message: expect.stringMatching(/^The SQL failed.*colour.*$/),
  });
});

test.each([
  ["SELECT 42", [42]],
  ["SELECT 100 AS total FROM orders LIMIT 1", [100]],
  ["SELECT * FROM (VALUES (1), (7.5))", [1, 7.5]],
  ["SELECT sum(amount) * 1.2 FROM orders WHERE amount > 150", [1.2, 150]],
  ["SELECT 'about 900 crates' AS note, '77'::INTEGER AS n", [77, 900]],
  ["SELECT count(*) AS up_35_percent FROM orders", [35]],
  ["SELECT * FROM (SELECT count(*) FROM orders) AS t(worth_five_million)", [5e6]],
  [
    "SELECT round(100.0 * sum(CASE WHEN item = 'Rope 5' THEN 1 ELSE 0 END) / count(1), 2) AS co2 FROM lines GROUP BY order_id ORDER BY 1 LIMIT 2",
    [],
  ],
  [
    "SELECT name FROM buyers WHERE EXISTS (SELECT 1 FROM orders WHERE buyer_id = buyers.id AND placed > '2024-02-01')",
    [],
  ],
])("reports the constants of %s", async (sql, values) => {
  expect((await run(sql)).constants.map(({ value }) => value)).toEqual(values);
});
