import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../../services/settings.js";
import { scratchFile } from "../support/assay.js";

test("code outranks variables, which outrank the config file", () => {
  const config = scratchFile("assay.json", '{"tone": "casual", "maxRetries": 5, "maxLength": 99, "data": ["a.csv"]}');
  const settings = loadSettings({ config, maxRetries: 0 }, { AGENT_MAX_RETRIES: "1", AGENT_TONE: "technical" });
  expect(settings).toMatchObject({ maxRetries: 0, tone: "technical", maxLength: 99, qualityThreshold: 7 });
  expect(settings.data).toEqual([join(dirname(config), "a.csv")]);
});

test("variables are read as their setting's type", () => {
  const env = { AGENT_FAIL_FAST: "true", AGENT_TEMPERATURE: "0.2", AGENT_DATA: "a.csv, b.csv", AGENT_HOME: "7" };
  expect(loadSettings({}, env)).toMatchObject({
    failFast: true,
    temperature: 0.2,
    data: ["a.csv", "b.csv"],
    home: "7",
  });
});

test.each([
  [{}, { AGENT_MAX_RETRYS: "1" }, /AGENT_MAX_RETRYS.*nearest is AGENT_MAX_RETRIES/],
  [{}, { AGENT_QUALITY_THRESHOLD: "11" }, /AGENT_QUALITY_THRESHOLD is not valid/],
  [{ timezone: "UTC" }, {}, /nearest is timeZone/],
  [{ timeZone: "Mars/Base" }, {}, /such as Europe\/Berlin/],
  [{ config: "absent.json" }, {}, /Cannot read the config file absent.json/],
])("a bad setting is named with its fix: %j %j", (given, env, message) => {
  expect(() => loadSettings(given, env)).toThrow(message);
});

test.each([
  [{ AGENT_SERVE_KEYS: "ada:admin:0123456789abcdef" }, "USER:read:KEY"],
  [{ AGENT_ALLOWED_HOSTS: "https://assay.example" }, "no https://"],
])("a fault in one entry of a list is named: %j", (env, advice) => {
  expect(() => loadSettings({}, env)).toThrow(advice);
});
