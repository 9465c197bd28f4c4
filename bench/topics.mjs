// Measures the wiki's topics on model-written, model-labelled messages, by pairs: of two facts in one topic, how many
// share a label (precision), and of two that share a label, how many are in one topic (recall).
// Usage: npx tsx bench/topics.mjs [local:Xenova/all-MiniLM-L6-v2]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { topicsOf } from "../services/chat/wiki/index.js";
import { ingest } from "../src/ingest.js";
import { openRuntime } from "../src/open-runtime.js";

const SUBJECTS = `
The Android app crashes on launch for people who skipped the last update.
Crash reports from Android doubled after Tuesday's release went out.
The Play Store rejected our build over a missing privacy declaration.
A null pointer in the camera module is behind most of the crashes.
The hotfix for the Android crash is rolling out to a tenth of phones.
App store ratings fell to 3.9 while the mobile release was broken.

We have four candidates for the senior designer role in the pipeline.
The second interview with the designer candidate went very well overall.
Our recruiter says the salary band is too low for senior applicants.
The offer letter for the designer goes out once references are in.
Two candidates withdrew because our interview process takes five weeks.
The job posting drew ninety applications in its first fortnight.

The office lease ends in March and the landlord wants 12% more rent.
The building on Canal Street has room for sixty desks and a kitchen.
Movers quoted 8000 euros to shift the office over one weekend.
The landlord agreed to repaint the office if we renew the lease.
Rent at Canal Street is lower, but the commute is worse for most of us.
Meeting rooms in the current office are booked solid every afternoon.

The auditors want evidence of quarterly access reviews for SOC 2.
Our SOC 2 audit window opens in July and runs for six months.
The penetration test found two medium issues in the admin console.
Every laptop needs disk encryption before the security audit starts.
Access reviews showed eleven former contractors with live accounts.
The security policy has to be signed by all staff for compliance.

The enterprise plan price goes from 40 to 48 dollars a seat in spring.
Existing customers keep their old price for a year after the increase.
Annual subscriptions get a discount of two months on every plan.
The pricing page confuses visitors about what the free plan includes.
Competitors charge about a third more per seat than our top plan.
Sales wants freedom to discount large deals by up to 20 percent.

Our cloud bill rose by a quarter, mostly from idle GPU instances.
Reserved instances would cut the AWS bill by about 3000 a month.
Log storage in S3 costs more than all of our databases put together.
The staging cluster now shuts down at night to save on cloud costs.
Data transfer between AWS regions is the fastest growing cost we have.
Tagging every instance by owner shows who is spending what on AWS.

The German translation of the help centre is about half complete.
Translators need screenshots, as the strings alone lack any context.
Long German labels overflow the buttons on the settings screen.
French and Spanish translations come after the German one ships.
Dates and currencies still appear in American format in every locale.
The translation agency returns each batch of strings within a week.

The warehouse in Leeds has run out of the large shipping boxes again.
Our courier lost fourteen parcels between Leeds and Glasgow in May.
Parcels packed after 4 pm miss the courier and ship the next day.
A second courier would cover deliveries to the Scottish islands.
Barcode scanners cut picking errors in the warehouse by about half.
Damaged parcels make up most of the returns that reach the warehouse.`;

/** Each belongs with nothing. */
const STRAYS = `My daughter's school play is on, so the afternoon is blocked for me.
Somebody left a blue umbrella and a scarf by the front door.
The ramen place round the corner has started serving lunch.
Marathon training has ruined my knees for the rest of the season.
The keynote about compilers is worth watching on the train.
A heron was standing in the car park for most of the morning.
My keyboard has started typing every letter twice since Sunday.
The book club picked a very long Russian novel for the winter.`;

const labelled = [
  ...SUBJECTS.trim()
    .split("\n\n")
    .flatMap((texts, label) => texts.split("\n").map((text, turn) => ({ text, label, turn }))),
  ...STRAYS.split("\n").map((text, index) => ({ text, label: -1 - index, turn: index % 6 })),
].sort((a, b) => a.turn - b.turn);

const pairsIn = (items) => items.flatMap((one, index) => items.slice(0, index).map((other) => [one, other]));
const alike = (items) => pairsIn(items).filter(([one, other]) => one.label === other.label).length;

async function measure(embedder) {
  const home = mkdtempSync(join(tmpdir(), "assay-topics-"));
  const lines = labelled.map(({ text }, id) => {
    const timestamp = new Date(Date.UTC(2025, 0, 1, id)).toISOString();
    return JSON.stringify({ id: String(id), channel: "all", author: "Ines", timestamp, text });
  });
  writeFileSync(join(home, "chat.jsonl"), lines.join("\n"));
  const runtime = await openRuntime({ home, embedder, timeoutMs: 120_000 });
  try {
    const { warnings } = await ingest(runtime, join(home, "chat.jsonl"), {});
    if (warnings.length) throw new Error(warnings.join(" "));
    const topics = await topicsOf(runtime, undefined);
    const groups = topics.map(({ facts }) => facts.map(({ source }) => labelled[Number(source.message_id)]));
    const right = groups.reduce((sum, group) => sum + alike(group), 0);
    const [precision, recall] = [right / groups.flatMap(pairsIn).length, right / alike(labelled)];
    return { precision: precision.toFixed(2), recall: recall.toFixed(2), titles: topics.map(({ title }) => title) };
  } finally {
    await runtime.close();
    rmSync(home, { recursive: true });
  }
}

console.log("words", await measure());
if (process.argv[2]) console.log(process.argv[2], await measure(process.argv[2]));
