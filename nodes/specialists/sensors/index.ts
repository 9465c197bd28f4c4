import type { Specialist } from "../../../state/specialist.js";

export const sensors: Specialist = {
  name: "sensors",
  description: "Readings of sensors over time, from InfluxDB or line-protocol files.",
  tools: [],
};
