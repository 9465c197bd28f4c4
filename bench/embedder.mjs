// Measures the floor of search by meaning with a real model, on model-written pairs, and fails if it serves badly.
// Usage: npx tsx bench/embedder.mjs local:Xenova/all-MiniLM-L6-v2 [home]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Resilience } from "../services/resilience.js";
import { searchIndex } from "../services/search/index.js";
import { Settings } from "../state/settings.js";

/** An entry, and a search for it in other words. */
const PAIRS = [
  ["How many trucks arrived late?", "delayed lorries"],
  ["Which invoices are overdue?", "unpaid bills"],
  ["Will it rain in Bremen tomorrow?", "weather forecast"],
  ["Who reports to the head of sales?", "commercial director's staff"],
  ["Total revenue by country", "income per nation"],
  ["Which shipments were rejected?", "refused deliveries"],
  ["Average temperature in the lab", "how warm is the laboratory"],
  ["Plan a trip to Goa", "holiday itinerary in India"],
  ["Who is vegetarian?", "people that eat no meat"],
  ["Find papers on battery recycling", "research about reusing lithium cells"],
  ["Which facility is near capacity?", "plants that are almost full"],
  ["Top five customers by spending", "biggest buyers"],
  ["We decided to move to PostgreSQL", "database choice"],
  ["Loads contaminated with mercury", "toxic metal pollution"],
  ["How much electricity did we use in May?", "power consumption"],
  ["Employees hired last year", "new recruits"],
  ["The login page is broken", "cannot sign in"],
  ["Best selling albums", "most popular music records"],
  ["CO2 level in the meeting room", "indoor air quality"],
  ["When does the contract expire?", "end date of the agreement"],
];
const UNRELATED = `football scores,my passport photo,Roman emperors,dentist appointment,dog training,knitting patterns,
  wedding speech,parking fines,French grammar,yoga classes`.split(/,\s*/);

const [embedder, given] = process.argv.slice(2);
const home = given ?? mkdtempSync(join(tmpdir(), "assay-embedder-"));

async function measure(more) {
  const settings = Settings.parse({ home, timeoutMs: 120_000, ...more });
  const index = searchIndex({ settings, resilience: new Resilience(settings) });
  const space = index.space("pairs");
  await space.put(PAIRS.map(([text]) => ({ id: text, text })));
  await space.embed();
  const figures = { first: 0, found: 0, others: 0, unrelated: 0 };
  for (const [wanted, text] of [...PAIRS, ...UNRELATED.map((search) => [undefined, search])]) {
    const { hits, warnings } = await space.search({ text, limit: 5 });
    if (warnings.length) throw new Error(warnings.join(" "));
    const others = hits.filter(({ id }) => id !== wanted).length;
    figures.first += Number(hits.length > 0 && hits[0].id === wanted);
    figures.found += hits.length - others;
    figures[wanted ? "others" : "unrelated"] += others;
  }
  await index.close();
  return figures;
}

const table = { keywords: await measure({}), "fitted floor": await measure({ embedder }) };
for (const minSimilarity of [0.2, 0.3, 0.4, 0.5])
  table[`floor ${minSimilarity}`] = await measure({ embedder, minSimilarity });
console.table(table);
if (!given) rmSync(home, { recursive: true });
const { first, unrelated } = table["fitted floor"];
if (first < 16 || unrelated > 1) process.exitCode = 1;
