import { AssayError, Unsettled } from "../../../state/errors.js";
import { defineTool } from "../../../state/specialist.js";
import { fromOwnSeries } from "./from-own-series.js";
import { fromService } from "./from-service.js";
import { WeatherInput } from "./input.js";

const TOPIC =
  /\b(weather|forecast|outdoors?|outside|climate|temperatures?|rain\w*|snow\w*|wind[sy]?|humid\w*|cloud[sy]?|sunny|storm\w*|frost|freez\w+|(cold|warm|hott?)(er|est)?|heat(ing)?|degree.(days?|hours?)|umbrella)\b/i;

const outdoorSeriesTool = defineTool({
  name: "outdoor_series",
  description: "The user's own outdoor readings, which stand in for the weather service.",
  input: WeatherInput,
  effect: "read",
  analyses: true,
  suits: () => false,
  async run(input, context) {
    const own = input.compared ? undefined : await fromOwnSeries(input, context);
    if (own) return own;
    throw new AssayError("declined", "Your data has no single outdoor series for that place and period.");
  },
});

const weatherTool = defineTool({
  name: "weather",
  description:
    "Outdoor weather at a town, from 1940 to 15 days ahead. Gives `time`, a column named for each variable (temperature in °C; by day also temperature_min, temperature_max) and `kind`. With no place: the user's own site.",
  input: WeatherInput,
  signature:
    '{ place?: "town, country", from: date, to: date, every: "hour"|"day"|"month"|"period", variables?: ("temperature"|"humidity"|"precipitation"|"precipitation_chance"|"snowfall"|"wind"|"cloud"|"conditions")[], statistic?: "mean"|"min"|"max", hours?: { from: "HH:MM", to }, days?: "weekdays"|"weekends", fahrenheit?: true }',
  effect: "read",
  callsServices: true,
  analyses: true,
  suits: (topic) => TOPIC.test(topic),
  standIn: (params) => ({ tool: outdoorSeriesTool.name, params }),
  async run(input, context) {
    const place = input.place ?? context.settings.place;
    const result = place ? await fromService(place, input, context) : await fromOwnSeries(input, context);
    if (result) return result;
    const message = "For which place do you want the weather? Name a town, or set AGENT_PLACE.";
    throw new Unsettled(message, { options: [], lead: "in" });
  },
});

export const tools = [weatherTool, outdoorSeriesTool];
