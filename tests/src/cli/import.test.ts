import { expect, it } from "vitest";
import { scratchFolder } from "../../support/assay.js";
import { AUTHOR, folderOf, openService } from "../../support/waste-service.js";
import { run } from "./run.js";

const yards = (...rows) =>
  folderOf({ "facilities.csv": ["id,name,location,type,capacity_tons,owner", ...rows].join("\n") });

it("prints every bad row of an import, and exits 1", async () => {
  const rows = Array.from({ length: 8 }, (_, index) => `F${index},Yard,Aldwick,sorting,0`);
  const { code, out, err } = await run(["import", yards(...rows), "--home", scratchFolder()]);
  expect([code, out]).toEqual([1, ""]);
  expect(err.match(/facilities.csv, line \d: capacity_tons must be above 0/g)).toHaveLength(8);
  expect(err).toContain("Nothing was imported: 8 problems");
});

it("prints an import's counts and warnings, and lists it and later writes in the audit log", async () => {
  const { service, home } = openService();
  const flags = ["--home", home, "--time-zone", "Asia/Tokyo"];
  expect((await run(["audit", ...flags])).out).toContain("No writes are logged");
  const imported = await run(["import", yards("F1,Yard,Aldwick,sorting,40,Oda"), ...flags]);
  expect(imported.out).toMatch(/facilities +1 +0 +0\n\nWarnings .*"owner" is left out/);

  const waste = await service.own();
  const edit = { kind: "facilities", action: "update", id: "F1", fields: { type: "disposal", current_load_tons: 0 } };
  await waste.commit(await waste.prepare([edit]), AUTHOR);
  expect((await run(["audit", "F1", ...flags])).out).toBe(`2025-11-03 21:00:00 Asia/Tokyo  update facility F1
  by ida via rest, in waste.sqlite
  type: "sorting" → "disposal", current_load_tons: none → 0
`);
  expect((await run(["audit", ...flags])).out).toContain("created: facilities 1");
  const { out, err } = await run(["audit", "--json", "--limit", "1", ...flags]);
  expect(JSON.parse(out)).toMatchObject([{ before: { type: "sorting" }, after: { type: "disposal" } }]);
  expect(err).toContain("There are earlier entries");
});

it("shows what an import overwrote, and never calls an imported record untouched", async () => {
  const flags = ["--home", scratchFolder()];
  await run(["import", yards("F1,Yard,Aldwick,sorting,40,"), ...flags]);
  expect((await run(["audit", "F1", ...flags])).out).toContain("An import may have created F1");
  expect((await run(["import", yards("F1,Yard,Aldwick,sorting,50,"), ...flags])).out).toContain(
    "Updated: facility F1.",
  );
  expect((await run(["audit", "F1", ...flags])).out).toMatch(/update facility F1 from .*capacity_tons: 40 → 50/s);
});
