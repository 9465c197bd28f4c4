import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { AuditLog } from "../../../../services/waste/audit.js";
import { CellReader } from "../../../../services/waste/import/cells.js";
import { openAssay, scratchFolder } from "../../../support/assay.js";
import { recordsOf, shipment } from "../../../support/store-records.js";
import { auditOf, folderOf, openService } from "../../../support/waste-service.js";
import { stockYard, YARD } from "../../../support/yard.js";

const IMPORTER = { user: "ida", route: "import" };
const YARDS = "id,name,location,type,capacity_tons\nF1,Yard,Aldwick,sorting,40\n";
const HEAD = "id,facility_id,date,status,weight_kg,has_contaminants";

async function importer(settings) {
  const { service, home } = openService(settings);
  const waste = await service.own();
  const run = (files) => waste.import(folderOf({ "facilities.csv": YARDS, ...files }), IMPORTER);
  return { waste, home, run, records: (kind = "shipments") => recordsOf(waste.store, kind) };
}

describe("files as people save them", () => {
  const expected = [
    shipment("007", { date: "2025-03-02", weight_kg: 1250, waste_code: "020107", carrier: "Grün" }),
    shipment("S2", {
      date: "2025-03-14",
      weight_kg: 20.5,
      status: "in_transit",
      has_contaminants: true,
      waste_code: "150101",
    }),
  ];
  const german = `Lieferungen März\r\n\r\nID;Facility ID;Date;Status;Weight (kg);Has Contaminants;Waste Code;Carrier\r
007;F1;02.03.2025;Delivered;1.250;nein;20107;Grün\r\n;;;;;;;\r\nS2;F1;14.03.2025;In transit;20,5;ja;150101;\r\n`;
  const american = `shipmentId\tfacilityId\tdate\tstatus\tweightKg\thasContaminants\twasteCode\tcarrier
="007"\tF1\t3/2/25\tDELIVERED\t1,250 kg\tNo\t020107\t Grün \nS2\tF1\t3/14/25\tin-transit\t20.5 kg\tYes\t150101\tN/A\nTotal\t\t\t\t1,270.5\n`;

  it.each([
    ["semicolons, decimal commas, a title and Windows text", Buffer.from(german, "latin1"), "020107"],
    ["tabs, months first, units, a total and UTF-16", Buffer.from(`\ufeff${american}`, "utf16le"), "totals"],
  ])("reads %s", async (_, content, warning) => {
    const { run, records } = await importer();
    const { warnings } = await run({ "Shipments (2).csv": content });
    expect(await records()).toStrictEqual(expected);
    expect(warnings).toEqual([expect.stringContaining(warning)]);
  });

  it("reads a workbook's sheets, and names a bad row by its sheet and row", async () => {
    const { waste, records } = await importer({ catalogue: { decimalMark: "," } });
    const path = join(scratchFolder(), "book.xlsx");
    const day = { value: new Date("2025-03-01Z"), format: "dd/mm/yyyy" };
    const save = (weight) => {
      const rows = [["March"], [], HEAD.split(","), [7, "F1", day, "delivered", weight, false]];
      const yards = YARDS.split("\n").map((line) => line.split(","));
      const sheets = [
        { sheet: "Shipments", data: rows },
        { sheet: "Facilities", data: yards },
      ];
      return writeXlsxFile(sheets).toFile(path);
    };
    await save(-1);
    await expect(waste.import(path, IMPORTER)).rejects.toThrow("book.xlsx, sheet Shipments, line 4: weight_kg");
    await save(1.125);
    await waste.import(path, IMPORTER);
    expect(await records()).toEqual([shipment("7", { weight_kg: 1.125 })]);
  });

  it("reads lists in several spellings, and coordinates from two columns", async () => {
    const { run, records } = await importer();
    const lists = ['"[""glass"",""a, b""]"', '"glass; a, b"', "\"['glass', 'tin']\"", "glass|tin", "[]", ""];
    const rows = lists.map((list, index) => `F${index},Yard,Aldwick,sorting,40,52.535,0,${list}`);
    await run({
      "facilities.csv": ["id,name,location,type,capacity_tons,Latitude,lon,accepted_waste_types", ...rows].join("\n"),
    });
    const found = await records("facilities");
    const [commas, plain] = [
      ["glass", "a, b"],
      ["glass", "tin"],
    ];
    expect(found.map((each) => each.accepted_waste_types)).toEqual([commas, commas, plain, plain, [], undefined]);
    expect(found[0].coordinates).toEqual({ lat: 52.535, lon: 0 });
  });

  it("reads a row of units that repeats the header's", async () => {
    const { run, records } = await importer();
    await run({ "shipments.csv": `${HEAD}\n,,,,kg,\nS1,F1,2025-03-01,delivered,100,false\n` });
    expect(await records()).toEqual([shipment("S1")]);
  });

  it("refuses a date or number with two readings until a setting settles it", async () => {
    const files = { "shipments.csv": `${HEAD.replaceAll(",", ";")}\nS1;F1;01/03/2025;delivered;1.250;no\n` };
    const { message } = await (await importer()).run(files).catch((error) => error);
    expect(message).toContain('line 2: date "01/03/2025" may be 2025-03-01 or 2025-01-03. Set catalogue.dateOrder');
    expect(message).toContain('weight_kg "1.250" may be 1.25 or 1250. Set catalogue.decimalMark');
    const { run, records } = await importer({ catalogue: { dateOrder: "dmy", decimalMark: "," } });
    await run(files);
    expect(await records()).toEqual([shipment("S1", { weight_kg: 1250 })]);
  });

  it("reads any amount as either convention writes it", () => {
    const conventions = fc.constantFrom(["en-US", "."], ["de-DE", ","], ["fr-FR", ","]);
    const property = fc.property(fc.nat(), conventions, (thousandths, [locale, decimalMark]) => {
      const reader = Object.assign(new CellReader({ delimiter: ";" }, 2025), { spelling: { decimalMark } });
      const cell = (thousandths / 1000).toLocaleString(locale);
      expect(reader.read(cell, { field: "weight_kg", type: "number" })).toBe(thousandths / 1000);
    });
    fc.assert(property, { seed: 4, numRuns: 200 });
  });
});

describe("an import", () => {
  it("reports every bad row by file and line, and writes nothing", async () => {
    const { waste, home, run } = await importer();
    const error = await run({
      "shipments.csv": `${HEAD},carrier
S1,F1,2025-03-01,delivered,100,false,"Two
lines"

S2,F9,2025-03-01,delivered,100,false,
S3,F1,2025-02-30,lost,2 t,perhaps,
S1,F1,2025-03-01,delivered,7,false,
S4,F1,2025-03-01,delivered,100,false,Haul, Sons
,F1,2025-03-01,delivered,100,false,`,
      "contaminants.csv": "id,shipment_id,type,concentration_ppm,risk_level,detected_at\nC1,S3,Tar,0,low,2025-03-01\n",
      "inspections.csv": "id,shipment_id,facility_id,date,status,inspecter\n",
    }).catch((error) => error);
    expect(error.code).toBe("bad_input");
    expect(error.problems.map(({ file, line, message }) => `${file}:${line} ${message}`)).toEqual([
      expect.stringMatching(/^inspections.csv:undefined no column is headed inspector .*"inspecter"/),
      expect.stringMatching(/^shipments.csv:5 facility_id "F9" names no facility/),
      expect.stringMatching(/^shipments.csv:6 date must .*status must .*weight_kg must .*has_contaminants must/),
      expect.stringMatching(/^shipments.csv:7 id "S1" is also on line 2/),
      expect.stringMatching(/^shipments.csv:8 "Sons" is under no header/),
      "shipments.csv:9 id is missing",
    ]);
    expect([(await waste.counts()).facilities, await auditOf(home)]).toEqual([0, []]);
  });

  it("can be repeated, updates by id, and keeps a field that has no column", async () => {
    const { waste, home, run, records } = await importer();
    const files = { "shipments.csv": `${HEAD},carrier,origin\nS1,F1,2025-03-01,delivered,100,false,Haul,Quay\n` };
    expect((await run(files)).created).toMatchObject({ facilities: 1, shipments: 1 });
    const position = await waste.store.position();
    expect((await run(files)).unchanged).toMatchObject({ facilities: 1, shipments: 1 });
    expect(await waste.store.position()).toBe(position);
    const folder = folderOf({ "export.csv": `${HEAD},origin\nS1,F1,2025-03-01,delivered,5,false,\n` });
    await waste.import(join(folder, "export.csv"), IMPORTER);
    expect(await records()).toStrictEqual([shipment("S1", { weight_kg: 5, carrier: "Haul" })]);
    const entries = await auditOf(home);
    expect(entries).toHaveLength(3);
    expect(entries[0]).toMatchObject({ action: "import", outcome: "done", updated: { shipments: 1 } });
  });

  it("logs what it overwrites under the record's id, and names the first such records", async () => {
    const { home, run } = await importer();
    const rows = (weight) => Array.from({ length: 12 }, (_, at) => `S${at},F1,2025-03-01,delivered,${weight},false`);
    await run({ "shipments.csv": [HEAD, ...rows(100)].join("\n") });
    const { first_updated } = await run({ "shipments.csv": [HEAD, ...rows(5)].join("\n") });
    expect([first_updated.length, first_updated[0]]).toEqual([10, { kind: "shipments", id: "S0" }]);
    const log = new AuditLog(home);
    expect(await log.find({ record_id: "S11" }).finally(() => log.close())).toMatchObject([
      { action: "update", route: "import", outcome: "done", before: { weight_kg: 100 }, after: { weight_kg: 5 } },
    ]);
  });

  it("leaves alone a record that another program changes meanwhile", async () => {
    const { waste, run, records } = await importer();
    await run({ "shipments.csv": `${HEAD}\nS1,F1,2025-03-01,delivered,100,false\n` });
    const apply = waste.store.apply.bind(waste.store);
    const theirs = shipment("S1", { carrier: "Haul" });
    waste.store.apply = async (changes) => {
      await apply([{ kind: "shipments", id: "S1", after: theirs }]);
      await apply(changes);
    };
    const again = run({ "shipments.csv": `${HEAD}\nS1,F1,2025-03-01,delivered,5,false\n` });
    await expect(again).rejects.toMatchObject({ code: "conflict" });
    expect(await records()).toEqual([theirs]);
  });

  it("refuses a short row only if it would erase a stored field", async () => {
    const { run, records } = await importer();
    const file = (end) => ({ "shipments.csv": `${HEAD},origin,carrier\nS1,F1,2025-03-01,delivered,100,false${end}\n` });
    await run(file(""));
    await run(file(",Quay"));
    await expect(run(file(""))).rejects.toThrow("line 2: the row ends early, which would erase the stored origin.");
    expect(await records()).toEqual([shipment("S1", { origin: "Quay" })]);
    await run(file(",,"));
    expect(await records()).toEqual([shipment("S1")]);
  });

  it("takes no row with an id of its own for totals", async () => {
    const { run } = await importer();
    const file = (row) => ({ "shipments.csv": `carrier,${HEAD}\nHaul,S1,F1,2025-03-01,delivered,9,false\n${row}\n` });
    await expect(run(file("Total,S2,F1,2025-03-01,lost,9,false"))).rejects.toThrow("line 3: status must be");
    expect((await run(file("Total,,,,,9,"))).warnings).toEqual([expect.stringContaining("holds totals")]);
  });

  it("warns of names that differ only in punctuation", async () => {
    const { run } = await importer();
    const lines = ["Lee's Co", "Lee’s Co."].map((name, index) => `S${index},F1,2025-03-01,pending,9,false,${name}`);
    const { warnings } = await run({ "shipments.csv": [`${HEAD},carrier`, ...lines].join("\n") });
    expect(warnings).toEqual([expect.stringContaining("line 3) differ only in punctuation or character width")]);
  });

  it("warns of dates over a year ahead, and of names that differ only in case", async () => {
    const { run } = await importer();
    const warningsOf = async (...rows) => {
      const lines = rows.map(([id, date, carrier]) => `${id},F1,${date},pending,9,false,${carrier}`);
      return (await run({ "shipments.csv": [`${HEAD},carrier`, ...lines].join("\n") })).warnings;
    };
    expect(await warningsOf(["S1", "2026-11-03", "Haul"], ["S2", "2052-03-01", "HAUL"])).toEqual([
      expect.stringContaining("more than a year ahead: 1, such as date 2052-03-01 on line 3"),
      expect.stringContaining('carrier "Haul" (shipments.csv, line 2) and "HAUL" (shipments.csv, line 3) differ'),
    ]);
    expect(await warningsOf(["S2", "2025-03-01", "Haul"])).toEqual([]);
    expect(await warningsOf(["S3", "2025-03-01", "haul"])).toEqual([expect.stringContaining('"Haul" (stored in S1)')]);
  });

  it("names each file, folder and column that it leaves out", async () => {
    const { waste, records } = await importer();
    const shipments = `${HEAD},carier\nS1,F1,2025-03-01,delivered,100,false,Haul\n`;
    const old = shipments.replace("S1", "S0");
    const folder = folderOf({
      "facilities.csv": YARDS,
      "shipments.csv": shipments,
      "old copy.csv": old,
      "plan.pdf": "%PDF",
    });
    mkdirSync(join(folder, "archive"));
    writeFileSync(join(folder, "archive", "shipments.csv"), old);
    const { warnings } = await waste.import(folder, IMPORTER);
    const named = [/^archive is left/, /^plan.pdf is left/, /^old copy.csv is left/, /"carier" is left out.* carrier/];
    expect(warnings).toEqual(named.map((pattern) => expect.stringMatching(pattern)));
    expect(await records()).toEqual([shipment("S1")]);
  });

  it("refuses a path with no waste records", async () => {
    const { waste } = await importer();
    await expect(waste.import(folderOf({ "a.csv": "x,y\n1,2\n" }), IMPORTER)).rejects.toThrow("holds no waste records");
    await expect(waste.import(join(scratchFolder(), "gone"), IMPORTER)).rejects.toThrow("does not exist");
  });

  it("runs from importWaste, as its user and with progress", async () => {
    const [home, events] = [scratchFolder(), []];
    const assay = await openAssay({ home });
    await assay.importWaste(folderOf({ "facilities.csv": YARDS }), {
      user: "ole",
      onProgress: (event) => events.push(event),
    });
    expect([events[0].stage, events.at(-1).done]).toEqual(["checking facilities.csv", true]);
    expect(await auditOf(home)).toMatchObject([{ user: "ole", route: "import", created: { facilities: 1 } }]);
  });
});

describe("the store of another home", () => {
  it("is copied exactly, and replaces a record whole", async () => {
    const from = scratchFolder();
    await stockYard(from);
    const { waste, records } = await importer();
    await waste.store.apply([{ kind: "facilities", id: "F1", after: { ...YARD.facilities[0], contact_phone: "1" } }]);
    const summary = await waste.import(join(from, "waste.sqlite"), IMPORTER);
    expect(summary).toMatchObject({ created: { shipments: 4 }, updated: { facilities: 1 }, warnings: [] });
    for (const [kind, all] of Object.entries(YARD)) expect(await records(kind)).toEqual(all);
  });

  it.each([
    ["is missing", {}],
    ["is no database", { "waste.sqlite": YARDS }],
    ["has no records", { "waste.sqlite": "" }],
  ])("is refused if it %s", async (_, files) => {
    const { waste } = await importer();
    await expect(waste.import(join(folderOf(files), "waste.sqlite"), IMPORTER)).rejects.toThrow("as a waste store");
  });
});
