import { dirname } from "node:path";
import { expect, test } from "vitest";
import { openAssay, resultOf, scratchFile } from "../../../support/assay.js";

test("the sample answers until there are records, and not again once they are removed", async () => {
  const assay = await openAssay({ data: [] });
  const count = async () => {
    const answer = await assay.ask("How many facilities are there?");
    return [resultOf(answer).rows[0][0], answer.message.includes("bundled sample")];
  };
  expect(await count()).toEqual([expect.any(Number), true]);
  const file = scratchFile("facilities.csv", "id,name,location,type,capacity_tons\nA1,Quay,Hull,sorting,90\n");
  await assay.importWaste(dirname(file));
  expect(await count()).toEqual([1, false]);
  await assay.ask("Reset the database", { thread: "t" });
  await assay.resume("t", { approve: true });
  expect(await count()).toEqual([0, false]);
});
