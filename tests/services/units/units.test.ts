import { describe, expect, it } from "vitest";
import { conversion } from "../../../services/units/convert.js";
import { COUNT_WORDS, readCount } from "../../../services/units/counts.js";
import { readAmountUnit, readUnit, UNIT_SYMBOLS } from "../../../services/units/spellings.js";

describe("readUnit", () => {
  it.each([
    ["KG", "kg"],
    ["Tonnes", "t"],
    ["tons", "t"],
    ["short tons", "short ton"],
    ["lbs", "lb"],
    ["cubic_yds", "yd³"],
    ["kilowatt-hours", "kWh"],
    ["degrees Fahrenheit", "°F"],
    ["ms", "ms"],
    ["mW", "mW"],
    ["MW", "MW"],
    ["mw", "MW"],
    ["per cent", "%"],
    ["€", "EUR"],
  ])("reads %s as %s", (text, symbol) => {
    expect(readUnit(text)?.symbol).toBe(symbol);
  });

  it.each(["", "k", "M", "has", "Mb", "Mg", "ML", "in", "gas", "constructor"])("reads no unit in '%s'", (text) => {
    expect(readUnit(text)).toBeUndefined();
  });

  it.each(["stone", "cups", "C", "newton"])("takes %s for a unit only after a number", (text) => {
    expect(readUnit(text)).toBeUndefined();
    expect(readAmountUnit(text)).toBeDefined();
  });

  it("reads back each symbol that it writes", () => {
    expect(UNIT_SYMBOLS.map((symbol) => readUnit(symbol)?.symbol)).toEqual(UNIT_SYMBOLS);
  });
});

describe("conversion", () => {
  it.each([
    ["ton", "kg", 1000, 0],
    ["short ton", "lb", 2000, 0],
    ["lb", "kg", 0.45359237, 0],
    ["mph", "km/h", 1.609344, 0],
    ["kWh", "MJ", 3.6, 0],
    ["ha", "m²", 10_000, 0],
    ["GiB", "MiB", 1024, 0],
    ["°C", "°F", 1.8, 32],
    ["K", "°C", 1, -273.15],
    ["kg/m^3", "g/L", 1, 0],
    ["crates", "crates", 1, 0],
    ["$", "USD", 1, 0],
  ])("from %s to %s", (from, to, factor, offset) => {
    expect(conversion(from, to)).toEqual({ factor, offset });
  });

  it.each([
    ["kg", "m"],
    ["USD", "EUR"],
    ["%", "ppm"],
    ["crates", "kg"],
    ["", "kg"],
  ])("has none from '%s' to %s", (from, to) => {
    expect(conversion(from, to)).toBeUndefined();
  });

  it("goes there and back between any two units of a kind", () => {
    const units = UNIT_SYMBOLS.map((symbol) => readUnit(symbol)).filter(({ math }) => math);
    for (const from of units) {
      for (const to of units.filter(({ dimension }) => dimension === from.dimension)) {
        const [there, back] = [conversion(from.symbol, to.symbol), conversion(to.symbol, from.symbol)];
        expect((37 * there.factor + there.offset) * back.factor + back.offset).toBeCloseTo(37, 9);
      }
    }
  });
});

it.each([
  ["zero", 0],
  ["Seventeen", 17],
  ["sixty", 60],
  ["twenty-one", 21],
  ["ninety nine", 99],
])("reads the count %s whole", (words, value) => {
  expect(readCount(new RegExp(COUNT_WORDS, "i").exec(words)[0])).toBe(value);
});
