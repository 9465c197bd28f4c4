import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { WASTE_TOOLS } from "../../../../services/waste/tools/index.js";
import { createAssay } from "../../../../src/index.js";
import { openAssay, openWithModel, plan, promptOf, resultOf, scratchFolder } from "../../../support/assay.js";
import { audited, stockYard, stored, withStore, YARD } from "../../../support/yard.js";

async function yard() {
  const home = scratchFolder();
  await stockYard(home);
  return { home, data: [] };
}

let assay;
const home = mkdtempSync(join(tmpdir(), "assay-test-"));
beforeAll(async () => {
  assay = await createAssay({ home, timeZone: "UTC" });
});
afterAll(async () => {
  await assay.close();
  rmSync(home, { recursive: true });
});

/** Restocks the shared store, and asks for a change. `logged` gives the audit entries since. */
async function waiting(question, user?) {
  await stockYard(home);
  const earlier = (await audited(home)).length;
  const { pending } = await assay.ask(question, { thread: "t", user });
  const logged = async () => (await audited(home)).slice(earlier);
  return { pending, logged, reply: (approve) => assay.resume("t", { approve, user }) };
}

const statuses = async (home) => (await stored(home, "shipments")).map(({ status }) => status);
const AS_STOCKED = YARD.shipments.map(({ status }) => status);

const alter = (home, kind, index, fields) => {
  const record = YARD[kind][index];
  return withStore(home, (store) => store.apply([{ kind, id: record.id, after: fields && { ...record, ...fields } }]));
};

describe("a write", () => {
  test("waits with the exact change, is made once approved, and is logged with its user and key", async () => {
    const { logged, pending, reply } = await waiting("Mark shipment S12 as rejected", "ada");
    expect(pending.preview).toContain("Update 1 record:\n- Shipment S12, status: pending -> rejected\n");
    expect(await statuses(home)).toEqual(AS_STOCKED);
    const message = "Updated shipment S12: its status is now rejected (was pending).";
    expect(await reply(true)).toMatchObject({ status: "answered", message });
    expect(await logged()).toMatchObject([{ id: "S12", user: "ada", route: "question", key: pending.id }]);
    expect(resultOf(await assay.ask("how many shipments are rejected")).rows).toEqual([[1]]);
    for (const question of ["again", "show me again", "do it again"]) {
      expect((await assay.ask(question, { thread: "t", user: "ada" })).metadata.steps).toEqual([]);
    }
  });

  test("that is refused changes nothing", async () => {
    const { logged, reply } = await waiting("reject S12");
    expect((await reply(false)).status).toBe("declined");
    expect([await statuses(home), await logged()]).toEqual([AS_STOCKED, []]);
  });

  test("counts only the records that it changes, and a question after it sees them", async () => {
    const { pending, reply } = await waiting("mark S12, S13 and S15 as delivered, then count delivered shipments");
    expect(pending.preview).toMatch(/^Update 2 records:.*in_transit -> delivered\nAlready so, and left alone: S15/s);
    const answer = await reply(true);
    expect(answer.message).toMatch(/^Updated 2 shipment records: S12 and S13\./);
    expect(resultOf(answer).rows).toEqual([[3]]);
    expect(await statuses(home)).toEqual(["delivered", "delivered", "pending", "delivered"]);
  });

  test.each([
    ["a field that it does not touch", { origin: "Hull" }],
    ["that field, to the same value", { status: "delivered" }],
    ["being deleted", null],
  ])("is refused whole if one record changed meanwhile by %s", async (_, fields) => {
    const { logged, reply } = await waiting("mark S12, S13 and S14 as delivered");
    await alter(home, "shipments", 2, fields);
    expect(await reply(true)).toMatchObject({ status: "declined", message: expect.stringContaining("data changed") });
    expect([(await statuses(home)).slice(0, 2), await logged()]).toEqual([AS_STOCKED.slice(0, 2), []]);
  });

  test("is made although another record changed", async () => {
    const { reply } = await waiting("change the capacity of F2 to 1,500 tons");
    await alter(home, "facilities", 0, { name: "Elm Yard" });
    expect((await reply(true)).message).toBe("Updated facility F2: its capacity is now 1,500 t (was 1,200 t).");
  });

  test("shows the record that it deletes", async () => {
    const { pending, reply } = await waiting("delete contaminant C3");
    expect(pending.preview).toMatch(/^Delete 1 record:\n- Contaminant C3, .*type: Tar/);
    expect((await reply(true)).message).toBe("Deleted contaminant C3.");
    expect(await stored(home, "contaminants")).toMatchObject([{ id: "C4" }]);
  });

  test("that cannot be made is declined without asking for approval", async () => {
    await stockYard(home);
    const reasons = {
      "delete facility F1": "refers to it",
      "delete load L1": "not deleted",
      "deliver S15": "already so",
    };
    for (const [question, reason] of Object.entries(reasons)) {
      expect(await assay.ask(question)).toMatchObject({ status: "declined", message: expect.stringContaining(reason) });
    }
  });

  test("to the sample says so, and leaves the user's own store empty", async () => {
    const home = scratchFolder();
    const assay = await openAssay({ home, data: [] });
    const [[id]] = resultOf(await assay.ask("list shipments")).rows;
    const { pending } = await assay.ask(`set the carrier of shipment ${id} to Otter`, { thread: "t" });
    expect(pending.preview).toContain("in the bundled sample");
    expect((await assay.resume("t", { approve: true })).message).toContain("made to the bundled sample");
    expect(await stored(home, "shipments")).toEqual([]);
  });
});

describe("a reset", () => {
  test("says how many records go, and does not call them the sample afterwards", async () => {
    const { logged, pending, reply } = await waiting("reset the database");
    expect(pending.preview).toMatch(
      /^Delete ALL waste data, 15 records:.*- shipments: 4\n.*cannot be undone.*confirm/s,
    );
    expect((await reply(true)).message).toBe("Deleted all 15 waste records.");
    expect([await statuses(home), await logged()]).toMatchObject([[], [{ action: "reset", key: pending.id }]]);
  });

  test("is refused after any write, even one that keeps the counts", async () => {
    const { reply } = await waiting("wipe all waste data");
    await alter(home, "facilities", 0, { name: "Elm Yard" });
    expect((await reply(true)).status).toBe("declined");
    expect(await statuses(home)).toEqual(AS_STOCKED);
  });
});

describe("with a model", () => {
  /** An Assay whose model plans each of the calls in turn. */
  async function planning(...calls) {
    const replies = calls.map((call) => plan([call]));
    const { assay } = await openWithModel(replies, { ...(await yard()), writer: "template" });
    return () => assay.ask("Do it");
  }

  test("every read gives a table that is worded with traced figures", async () => {
    const reads = WASTE_TOOLS.filter(({ effect }) => effect === "read");
    const paramsOf = ({ name, kind, input }) => {
      const [key] = Object.keys(input.shape);
      return name.includes("_list") || !key?.endsWith("id") ? {} : { [key]: YARD[kind][0].id };
    };
    const next = await planning(...reads.map((tool) => [tool.name, paramsOf(tool)]));
    for (const { name } of reads) {
      const answer = await next();
      expect(answer, name).toMatchObject({ status: "answered", tools_used: [name], warnings: [] });
      expect(resultOf(answer).row_count, name).toBeGreaterThan(0);
      expect(answer.message, name).not.toMatch(/\[object|undefined|null/);
    }
  });

  test("a cut list is partial, numbers carry units, and related records get a row each", async () => {
    const next = await planning(["shipments_list", { limit: 2 }], ["shipments_get_detailed", { id: "S12" }]);
    const cut = await next();
    expect(cut).toMatchObject({ status: "partial", message: expect.stringMatching(/^The first 2 shipment records/) });
    expect(resultOf(cut).complete).toBe(false);
    expect(resultOf(cut).columns).toContainEqual({ name: "weight_kg", unit: "kg" });
    const related = resultOf(await next()).rows.map(([record, id]) => `${record} ${id}`);
    expect(related.sort()).toEqual([
      "contaminant C3",
      "contaminant C4",
      "facility F1",
      "inspection I4",
      "shipment S12",
    ]);
  });

  test("a new record waits with all its fields, and a bad foreign key asks back", async () => {
    const record = { ...YARD.shipments[1], id: "S16" };
    const next = await planning(["shipments_create", record], ["shipments_create", { ...record, facility_id: "F9" }]);
    expect((await next()).pending.preview).toMatch(/^Create 1 record:.*has_contaminants: false/s);
    expect((await next()).status).toBe("clarify");
  });

  test.each([
    [
      "those that a request calls for",
      yard,
      {
        "Which carrier is slowest?": [],
        "Is anyone in breach?": ["shipments_validate_against_contract", "producers_get_compliance_report"],
        "Amend whatever is late": ["records_update"],
      },
    ],
    ["none without waste tables", () => ({}), { "Delete the shipment, check compliance and reset": [] }],
  ])("of the waste tools, the planner is shown %s", async (_, options, cases) => {
    const replies = Object.keys(cases).map(() => ({ kind: "decline" }));
    const { assay, requests } = await openWithModel(replies, await options());
    const names = ["records_update", "records_delete", ...WASTE_TOOLS.map(({ name }) => name)];
    for (const [question, expected] of Object.entries(cases)) {
      await assay.ask(question);
      const shown = [...promptOf(requests.at(-1)).matchAll(/^## (\w+)/gm)].map(([, name]) => name);
      expect(shown).toEqual(expect.arrayContaining(["query", "calculate"]));
      expect(shown.filter((name) => names.includes(name))).toEqual(expected);
    }
  });
});
