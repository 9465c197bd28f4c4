import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { setUp } from "../sources/files/set-up.js";

describe("the engine", () => {
  it("gives plain cells, with instants in its zone", async () => {
    const { rows } = await setUp().engine.run(
      "SELECT 3::BIGINT, 1.5::DECIMAL(3, 1), TIMESTAMPTZ '2024-07-25 12:30:00+00', $1",
      { params: ["a"] },
    );
    expect(rows).toEqual([[3, 1.5, "2024-07-25T14:30:00", "a"]]);
  });

  it("says when it cut a result short", async () => {
    const { engine } = setUp();
    expect(await engine.run("FROM range(3)", { maxRows: 2 })).toMatchObject({ rows: [[0], [1]], complete: false });
    expect((await engine.run("FROM range(2)", { maxRows: 2 })).complete).toBe(true);
  });

  it("cannot write when read-only, leave its folders, or change that", async () => {
    const { engine, root } = setUp();
    await expect(engine.run("CREATE TABLE t (a INT)", { readOnly: true })).rejects.toThrow(/read-only/);
    await expect(engine.run(`COPY (SELECT 1) TO '${join(root, "out.csv")}'`)).rejects.toThrow(/Permission/);
    await expect(engine.run("SET enable_external_access = true")).rejects.toThrow(/locked/);
  });

  it("stops a query that is aborted just as it starts", async () => {
    const { engine } = setUp();
    for (let round = 0; round < 20; round++) {
      const signal = AbortSignal.timeout(round % 4);
      await expect(engine.run("SELECT sum(hash(range)) FROM range(1000000000000)", { signal })).rejects.toThrow();
    }
  });

  it("stops a query when its signal aborts, and goes on working", async () => {
    const { engine } = setUp();
    await expect(
      engine.run("SELECT sum(hash(range)) FROM range(1e12::BIGINT)", { signal: AbortSignal.timeout(50) }),
    ).rejects.toThrow();
    expect((await engine.run("SELECT 1")).rows).toEqual([[1]]);
  });

  it("appends cells as text", async () => {
    const { engine } = setUp();
    await engine.run("CREATE TABLE t (a VARCHAR, b VARCHAR)");
    expect(await engine.append("t", [[1, { x: 1 }], [null]])).toBe(2);
    expect((await engine.run("FROM t")).rows).toEqual([
      ["1", '{"x":1}'],
      [null, null],
    ]);
  });

  it("removes its scratch folder on close", async () => {
    const { engine } = setUp();
    const scratch = await engine.scratch();
    await engine.close();
    expect(existsSync(scratch)).toBe(false);
  });
});
