import { expect, it, onTestFinished } from "vitest";
import { columnOf, openWeather } from "../nodes/specialists/weather/open.js";
import { startInfluxd } from "../support/influxdb.js";

it("reads the outdoor series in InfluxDB when the weather service fails", async () => {
  const influx = await startInfluxd();
  onTestFinished(() => influx.stop());
  const lines = Array.from({ length: 48 }, (_, half) => {
    const time = `${Date.UTC(2024, 0, 9, 0, 30 * half)}000000`;
    return [`air,zone=Outside temp_f=${32 + 1.8 * half} ${time}`, `air,zone=Hall temp_f=70 ${time}`];
  });
  const { assay, server } = await openWeather({ data: [], ...(await influx.load("site", lines.flat())) });
  server.fail("quota");
  const answer = await assay.ask("hourly outdoor temperature in Porto on 9 January 2024");
  const means = Array.from({ length: 24 }, (_, hour) => expect.closeTo(2 * hour + 0.5, 6));
  expect(columnOf(answer, "temperature")).toEqual(means);
  expect(answer.message).toMatch(/zone Outside.*not known to be for Porto.*daily limit/s);
});
