import { describe, expect, it } from "vitest";
import { catalogueOf, cells, cycle, ids } from "../set-up.js";

const refs = (count) => cycle(20, ids(count));
const guests = { id: ids(5), name: ["Al", "Bo", "Cy", "Di", "Ed"] };
const CITIES = ["Oslo", "Bern", "Rome"];

describe("an undeclared link", () => {
  it.each([
    ["a table's name", { guests, stays: { guest_id: refs(5) } }, "stays.guest_id > guests.id"],
    [
      "a short, run-together name",
      { customers: { custno: ids(5) }, sales: { CUSTNO: refs(5) } },
      "sales.custno > customers.custno",
    ],
    ["a role", { guests, stays: { paying_guest_id: refs(5) } }, "stays.paying_guest_id > guests.id"],
    [
      "a table's last word",
      { food_vendors: guests, bills: { vendor_id: refs(5) } },
      "bills.vendor_id > food_vendors.id",
    ],
    ["a bare name", { rooms: { room: ids(5) }, stays: { room: refs(5) } }, "stays.room > rooms.room"],
    ["a label", { guests, stays: { guest: cycle(20, guests.name) } }, "stays.guest > guests.name"],
    [
      "a named kind of id",
      { books: { isbn: ids(5) }, loans: { isbn: refs(5), days: refs(3) } },
      "loans.isbn > books.isbn",
    ],
    [
      "codes",
      { ports: { locode: ["NOOSL", "DEHAM", "NLRTM"] }, trips: { origin: cycle(9, ["NOOSL", "DEHAM", "NLRTM"]) } },
      "trips.origin > ports.locode",
    ],
    ["a superior", { staff: { id: ids(5), Supervisor: [null, 1, 1, 2, 2] } }, "staff.supervisor > staff.id"],
    ["a parent", { folders: { id: ids(3), parent_id: [null, 1, 1] } }, "folders.parent_id > folders.id"],
    [
      "one row each",
      { guests, passports: { guest_id: ids(5), fee: ids(5), issuer: cycle(5, CITIES) } },
      "passports.guest_id > guests.id",
    ],
  ])("is found by %s", async (_, tables, link) => {
    expect((await catalogueOf(tables)).links).toEqual([link]);
  });

  it.each([
    ["two tables' own ids", { guests, rooms: { id: ids(5) } }],
    ["a target that repeats", { guests: { id: [1, 2, 2, 3] }, stays: { guest_id: refs(3) } }],
    ["values that do not match", { guests, stays: { guest_id: refs(20) } }],
    ["a count", { guests, stays: { guests: refs(5), guest_count: refs(5) } }],
    ["a measure named as a table is", { ratings: { id: ids(5) }, films: { rating: refs(5) } }],
    ["a sort order", { orders: { id: ids(5) }, menus: { order: refs(5) } }],
    ["small numbers among many keys", { levels: { id: ids(90) }, floors: { id: ids(90) }, rooms: { floor: refs(4) } }],
    ["another system's id", { guests, stays: { legacy_guest_id: refs(5) } }],
    ["another table's kinds", { room_types: guests, payments: { type_id: refs(5) } }],
    [
      "a column unique by chance",
      { shops: { id: ids(3), city: CITIES }, guests: { ...guests, city: cycle(5, CITIES) } },
    ],
    ["a manager of something else", { shops: { id: ids(5), manager_id: [1, 1, 2, 2, 3] } }],
    ["two exports of one kind", { north: { sale_id: ids(5), fee: ids(5) }, south: { sale_id: ids(9), fee: ids(9) } }],
    ["two equally good targets", { guests_2023: guests, guests_2024: guests, stays: { guest_id: refs(5) } }],
  ])("is not made of %s", async (_, tables) => {
    expect((await catalogueOf(tables)).links).toEqual([]);
  });

  it("counts the rows that find no match", async () => {
    const { column } = await catalogueOf({ guests, stays: { guest_id: [1, 2, 3, 9, null] } });
    expect(column("stays", "guest_id").warnings).toEqual(["In 1 of 4 rows of stays, guest_id has no match in guests."]);
  });

  it("joins numbers to ids that kept their zeros", async () => {
    const { data } = await catalogueOf({ guests: { id: ["007", "012"] }, stays: { guest_id: [7, 7, 12] } });
    const joined = await data.select("SELECT count(*) FROM stays JOIN guests ON guest_id = id", ["stays", "guests"]);
    expect(joined.rows).toEqual([[3]]);
  });

  it("is refused when one of very many keys repeats", async () => {
    const tables = (last) => ({
      guests: { id: [...ids(21_000), last] },
      stays: { guest_id: cells(50, (row) => row + 1) },
    });
    expect((await catalogueOf(tables(21_001))).links).toHaveLength(1);
    expect((await catalogueOf(tables(5))).links).toEqual([]);
  });
});

describe("a declared link", () => {
  const stated = { Stays: { links: [{ columns: ["Who"], table: "Guests", targets: ["id"] }] } };

  it("is kept under the catalogue's names", async () => {
    const { links, column } = await catalogueOf({ Guests: guests, Stays: { Who: refs(5) } }, {}, stated);
    expect(links).toEqual(["stays.who > guests.id"]);
    expect(column("stays", "Who").role).toBe("key");
  });

  it("is dropped when it would count rows twice", async () => {
    expect((await catalogueOf({ Guests: { id: [1, 1] }, Stays: { Who: [1] } }, {}, stated)).links).toEqual([]);
  });
});
