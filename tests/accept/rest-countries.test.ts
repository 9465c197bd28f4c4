import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { openAssay } from "../support/assay.js";
import { COUNTRIES_KEY, startTravelServer } from "../support/travel-server.js";

const SAMPLE = new URL("../../../shared/reference/replies/rest-countries/v3.1-deprecated.json", import.meta.url);

it.each([200, 410])("says that the API's version is closed, when that comes with HTTP %i", async (status) => {
  const server = await startTravelServer();
  server.fail({ status, body: readFileSync(SAMPLE, "utf8") });
  const assay = await openAssay({ ...server.settings, restCountriesKey: COUNTRIES_KEY });
  const answer = await assay.ask("What is the capital of Peru?");
  expect(answer.status).toBe("partial");
  expect(answer.message).toMatch(/is Lima.*has closed that version.*bundled facts stand in/s);
});
