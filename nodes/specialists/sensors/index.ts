import { fileSource } from "../../../services/sources/files/index.js";
import { influxSource } from "../../../services/sources/influx/index.js";
import { labSample } from "../../../services/sources/sensors/sample.js";
import type { Specialist } from "../../../state/specialist.js";
import { heat } from "./heat/index.js";

export const sensors: Specialist = {
  name: "sensors",
  description: "Readings of sensors over time, from InfluxDB or line-protocol files.",
  tools: [],
  workflows: [heat],
  sources: (context) => [
    ...(context.settings.data.length > 0 ? [fileSource(context.settings.data, context, "points")] : []),
    ...(context.settings.influxUrl ? [influxSource(context)] : []),
    labSample(context),
  ],
};
