import { Socket } from "node:net";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadSettings } from "../../../services/settings.js";
import { checkPaths } from "../../../services/sources/files/paths.js";
import { withoutPassword } from "../../../services/sources/postgres/address.js";
import { postgresSource } from "../../../services/sources/postgres/index.js";
import { scratchFile } from "../../support/assay.js";

const ADDRESS = "postgres://reader:hush,hush@127.0.0.1:1/shop";

test("an address stands beside paths in the variable and in the config file", () => {
  expect(loadSettings({}, { AGENT_DATA: `a.csv, ${ADDRESS},b@c.csv` }).data).toEqual(["a.csv", ADDRESS, "b@c.csv"]);
  const config = scratchFile("assay.json", JSON.stringify({ data: ["a.csv", ADDRESS] }));
  expect(loadSettings({ config }, {}).data).toEqual([join(dirname(config), "a.csv"), ADDRESS]);
});

test.each([
  "postgres://reader:hush/hush@127.0.0.1/shop",
  "postgres://reader:1/hush@127.0.0.1/shop",
  "postgres://reader:1?hush@127.0.0.1/shop",
  "postgres://reader:1?hush=hush@127.0.0.1/shop",
  "postgres://reader:1#hush@127.0.0.1/shop",
  "postgres:/reader:hush@127.0.0.1/shop",
  "mysql://reader:hush@127.0.0.1/shop",
])("%s is refused without repeating it", async (address) => {
  const error = await checkPaths([address]).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "bad_input", message: expect.stringContaining("postgres://") });
  expect(error.message).not.toContain("hush");
});

test("a faulty config file's error quotes none of it", () => {
  const config = scratchFile("assay.json", '{"data": ["postgres://reader:hush@a/b",]}');
  expect(() => loadSettings({ config }, {})).toThrow(/^Cannot read the config file(?!.*(sh@|a\/b))/);
});

test("an address is shown without its password, wherever that stands", () => {
  expect(withoutPassword(`${ADDRESS}?password=hush&schema=a`)).toBe("postgres://reader@127.0.0.1:1/shop?schema=a");
  expect(withoutPassword("data/a.csv")).toBe("data/a.csv");
});

test.each(["postgres://db.invalid/shop", "postgres://127.0.0.1:1/shop?host=db.invalid"])(
  "offline, %s is not asked",
  async (address) => {
    const connect = vi.spyOn(Socket.prototype, "connect").mockImplementation(() => expect.fail("It connected."));
    onTestFinished(() => connect.mockRestore());
    const source = postgresSource(address, { settings: loadSettings({ offline: true }, {}) });
    await expect(source.version()).rejects.toThrow(/^PostgreSQL .* was not asked, because Assay is offline/);
    await source.close();
  },
);
