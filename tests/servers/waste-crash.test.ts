import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { scratchFile } from "../support/assay.js";
import { facility, idsOf, numbered, recordsOf, shipment } from "../support/store-records.js";
import { AUTHOR, auditOf, folderOf, openService } from "../support/waste-service.js";

const source = (path) => JSON.stringify(new URL(`../../${path}`, import.meta.url).href);

/** Runs `body` in another process, with `waste` open on that home. `die` is a SIGKILL of that process. */
function elsewhere(home, body) {
  const script = `
    import { wasteService } from ${source("services/waste/index.ts")};
    import { Settings } from ${source("state/settings.ts")};
    const settings = Settings.parse({ home: ${JSON.stringify(home)} });
    const waste = await wasteService({ settings, now: () => new Date() }).own();
    const author = ${JSON.stringify(AUTHOR)};
    const die = () => process.kill(process.pid, "SIGKILL");
    ${body}`;
  const child = spawn(process.execPath, ["--import", "tsx", scratchFile("writer.mjs", script)], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  onTestFinished(() => void child.kill());
  return { child, ended: once(child, "exit").then(([code, signal]) => signal ?? code) };
}

const creations = (kind, records) => records.map((fields) => ({ kind, action: "create", fields }));

async function withFacilities(facilities) {
  const { service, home } = openService();
  const waste = await service.own();
  await waste.commit(await waste.prepare(creations("facilities", facilities)), AUTHOR);
  return { waste, home };
}

it("holds nothing of an import that was killed while it wrote, and all of it after another run", async () => {
  const { waste, home } = await withFacilities([facility("F1")]);
  const rows = numbered(60_000, (id) => `${id},F2,2025-03-01,delivered,100,false`);
  const folder = folderOf({
    "facilities.csv": "id,name,location,type,capacity_tons\nF1,New,Aldwick,sorting,9\nF2,Yard,Aldwick,sorting,9\n",
    "shipments.csv": ["id,facility_id,date,status,weight_kg,has_contaminants", ...rows].join("\n"),
  });
  const importing = (onStage) =>
    `await waste.import(${JSON.stringify(folder)}, author, ({ stage }) => { ${onStage} });`;

  expect(await elsewhere(home, importing('if (stage.startsWith("writing record 50,001")) die();')).ended).toBe(
    "SIGKILL",
  );
  expect(await recordsOf(waste.store, "facilities")).toEqual([facility("F1")]);
  expect((await waste.counts()).shipments).toBe(0);

  expect(await elsewhere(home, importing("")).ended).toBe(0);
  expect(await waste.counts()).toMatchObject({ facilities: 2, shipments: 60_000 });
  expect((await auditOf(home)).map(({ action, outcome }) => `${action} ${outcome}`)).toEqual([
    "import done",
    "import interrupted",
    "create done",
  ]);
}, 180_000);

it.each([
  ["before", "die()"],
  ["after", "apply(changes).then(die)"],
])("writes once under a key, when a process is killed just %s the write", async (_, killed) => {
  const { waste, home } = await withFacilities([facility("F1")]);
  const changes = await waste.prepare(creations("shipments", [shipment("S1")]));
  const body = `
    const apply = waste.store.apply.bind(waste.store);
    waste.store.apply = async (changes) => ${killed};
    await waste.commit(${JSON.stringify(changes)}, { ...author, key: "k" });`;
  expect(await elsewhere(home, body).ended).toBe("SIGKILL");
  await waste.commit(changes, { ...AUTHOR, key: "k" });
  expect(await idsOf(waste.store, "shipments")).toEqual(["S1"]);
  expect((await auditOf(home)).filter(({ id, outcome }) => id === "S1" && outcome === "done")).toHaveLength(1);
});

it("leaves no orphan when one process deletes the facilities that another ships to", async () => {
  const facilities = numbered(40, (id) => facility(id));
  const { waste, home } = await withFacilities(facilities);
  const deletions = facilities.map(({ id }) => ({ kind: "facilities", action: "delete", id }));
  const arrivals = creations(
    "shipments",
    facilities.map(({ id }) => shipment(id, { facility_id: id })),
  );
  // Each prepares all its writes before either begins, so only the check at the write can stop one.
  const racers = [deletions, arrivals.toReversed()].map((edits) =>
    elsewhere(
      home,
      `const prepared = await Promise.all(${JSON.stringify(edits)}.map((edit) => waste.prepare([edit])));
      await new Promise((start) => process.once("message", start).send("ready"));
      for (const changes of prepared) {
        await waste.commit(changes, author).catch((error) => { if (error.code !== "conflict") throw error; });
      }
      process.disconnect();`,
    ),
  );
  await Promise.all(racers.map(({ child }) => once(child, "message")));
  for (const { child } of racers) child.send("start");
  expect(await Promise.all(racers.map(({ ended }) => ended))).toEqual([0, 0]);
  expect((await idsOf(waste.store, "facilities")).sort()).toEqual((await idsOf(waste.store, "shipments")).sort());
});
