import type { Catalogue } from "../../../../state/catalogue.js";

const OVER_TIME =
  /\b(?:align|correlat|regress|fit\b|slope|integra|degree.(?:hour|day)|heat|warmer|colder|cooler|outdoor|outside|weather|series|kwh)/i;
const COMPARES = /\b(?:differ|minus|against|versus|vs\b|relat|depend|energy|hours|how long)/i;

export const bearsOnSeries = (topic: string, { tables }: Catalogue): boolean =>
  OVER_TIME.test(topic) || (COMPARES.test(topic) && tables.some((table) => table.series));
