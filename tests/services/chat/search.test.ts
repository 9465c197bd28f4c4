import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { searchMessages } from "../../../services/chat/search/index.js";
import { readQuery } from "../../../services/chat/search/query.js";
import { termsOf } from "../../../services/search/terms.js";
import { ingest } from "../../../src/ingest.js";
import { openRuntime } from "../../../src/open-runtime.js";
import { scratchFile, scratchFolder } from "../../support/assay.js";
import { TopicEmbeddings } from "../../support/search-conformance.js";

const NOW = new Date("2025-11-03T12:00:00Z");

/** Messages lie a day apart, so that none is the conversation of another, unless they say when they were written. */
async function workspace(messages, options = {}) {
  const runtime = await openRuntime({
    home: scratchFolder(),
    timeZone: "UTC",
    now: () => NOW,
    backoffMs: 1,
    breakerFailures: 100,
    ...options,
  });
  onTestFinished(() => runtime.close());
  const lines = messages.map(([id, text, more], index) => {
    const timestamp = new Date(Date.UTC(2024, 0, 1 + index)).toISOString();
    return JSON.stringify({ id, text, channel: "eng", author: "Ada Okafor", timestamp, ...more });
  });
  const summary = lines.length ? await ingest(runtime, scratchFile("chat.jsonl", lines.join("\n")), {}) : undefined;
  const search = (text, more = {}) => searchMessages(runtime, { text, limit: 10, ...more });
  const ids = async (text, more) => (await search(text, more)).hits.map(({ message_id }) => message_id);
  return { runtime, summary, search, ids };
}

const at = (timestamp, more = {}) => ({ timestamp: `${timestamp}Z`, ...more });
const many = (count, text, more) => Array.from({ length: count }, (_, index) => [`${text} ${index}`, text, more]);

describe("by words", () => {
  test("an answer is found by its question, but not across a pause or a channel", async () => {
    const { ids } = await workspace([
      ["old", "Good night all", at("2025-03-01T22:00:00")],
      ["asks", "Which port does the gateway use?", at("2025-03-02T09:00:00")],
      ["elsewhere", "Lunch is here", at("2025-03-02T09:00:30", { channel: "random" })],
      ["answers", "8443", at("2025-03-02T09:01:00", { author: "Ben Reyes" })],
      ["later", "Morning", at("2025-03-03T09:00:00")],
    ]);
    expect(await ids("gateway port")).toEqual(["asks", "answers"]);
    expect((await ids("What did Ben say about the gateway port?"))[0]).toBe("answers");
  });

  test("a thread is one conversation however slow, and what lies between is not part of it", async () => {
    const { ids } = await workspace([
      ["root", "Who renews the certificate?"],
      ["between", "Lunch is here"],
      ["reply", "That is mine", { thread_id: "root" }],
    ]);
    expect(await ids("certificate")).toEqual(["root", "reply"]);
  });

  test("a word that shares its stem with a word of asking is still a subject", async () => {
    const { ids } = await workspace([
      ["a", "Conversion went up"],
      ["b", "The tax rate changed"],
    ]);
    expect(await ids("What was said about the conversion rate?")).toContain("a");
  });

  test("a name, a date or a word of asking finds nothing of another subject", async () => {
    const { ids } = await workspace([["a", "Ada did say that January 2024 was cold"]]);
    expect(await ids("What did Ada say about unicorns in January 2024?")).toEqual([]);
    expect(await ids("what is the")).toEqual([]);
  });

  test("a full name is one person, a first name is each, and a word is no name after an article", async () => {
    const { ids } = await workspace([
      ["chen", "The audit is fine", { author: "Alice Chen" }],
      ["novak", "The audit is fine", { author: "Alice Novak" }],
      ["ward", "The audit is fine", { author: "Bill Ward" }],
      ["bill", "That bill is overdue"],
    ]);
    expect((await ids("What does Alice Chen think of the audit?"))[0]).toBe("chen");
    expect((await ids("@alice.novak audit"))[0]).toBe("novak");
    expect(await ids("Alice's audit")).toEqual(["novak", "chen", "ward"]);
    expect(await ids("Who has the bill?")).toEqual(["bill"]);
  });

  test("a speaker, a period and a subject are not crowded out of a long history", async () => {
    const { ids } = await workspace([
      ["spoken", "I doubt that the invoice will be ready for anyone soon", { author: "Cleo Moreau" }],
      ["dated", "There is one more invoice to go through for them", at("2023-05-09T10:00:00")],
      ...many(250, "invoice"),
      ...many(120, "Thanks Dev Tanaka"),
      ["own", "Hello", { author: "Dev Tanaka" }],
    ]);
    expect(await ids("What did Cleo say about the invoice?")).toContain("spoken");
    expect((await ids("the invoice in May 2023"))[0]).toBe("dated");
    const found = await ids("Did Dev Tanaka get an invoice?");
    expect(found.filter((id) => id.startsWith("invoice"))).toHaveLength(10);
  });

  test("a message that names the period counts as one written in it", async () => {
    const { ids } = await workspace([
      ["names", "The Q3 budget is approved", at("2025-05-09T10:00:00")],
      ["within", "The party budget is spent", at("2025-08-09T10:00:00")],
      ["neither", "The budget sheet has moved", at("2025-10-29T10:00:00")],
    ]);
    expect(await ids("the Q3 budget")).toEqual(["names", "within", "neither"]);
  });

  test("with no subject it lists the speaker, day or channel, the newest first, in the user's time zone", async () => {
    const { ids } = await workspace(
      [
        ["before", "One", at("2025-11-01T14:00:00")],
        ["early", "Two", at("2025-11-01T16:00:00")],
        ["ben", "Three", at("2025-11-02T08:00:00", { author: "Ben Reyes", channel: "ops" })],
        ["late", "Four", at("2025-11-02T14:00:00")],
        ["today", "Five", at("2025-11-02T16:00:00")],
      ],
      { timeZone: "Asia/Tokyo" },
    );
    expect(await ids("What did Ada say yesterday?")).toEqual(["late", "early"]);
    expect(await ids("What happened yesterday?")).toEqual(["late", "ben", "early"]);
    expect(await ids("What was said in #ops?")).toEqual(["ben"]);
  });

  test("irregular forms match, and a question of when prefers a message with a time", async () => {
    const { ids } = await workspace([
      ["timed", "We bought a plotter on Friday"],
      ["plain", "We bought a plotter on credit"],
    ]);
    expect(await ids("What did we buy?")).toEqual(["plain", "timed"]);
    expect(await ids("When did we buy it?")).toEqual(["timed", "plain"]);
  });

  test("age counts only when the present is asked for, and less against a decision", async () => {
    const { ids } = await workspace([
      ["old", "The forecast is red, a red forecast", at("2023-01-05T10:00:00")],
      ["new", "The forecast is green for all of us", at("2025-11-01T10:00:00")],
      ["decided", "We decided to use Redis for the session cache in production.", at("2024-01-05T10:00:00")],
      ["remark", "Somebody left the session cache on a whiteboard upstairs.", at("2024-03-05T10:00:00")],
    ]);
    expect(await ids("the forecast")).toEqual(["old", "new"]);
    expect(await ids("the latest forecast")).toEqual(["new", "old"]);
    expect(await ids("What is currently the session cache?")).toEqual(["decided", "remark"]);
  });

  test("channels and bounds hold for hits and their neighbours, whatever the text names", async () => {
    const { ids } = await workspace([
      ["first", "The budget is tight", at("2025-03-02T09:00:00")],
      ["second", "Very", at("2025-03-02T09:05:00")],
      ["secret", "The budget is 18000", at("2025-03-02T09:01:00", { channel: "leads", author: "Zoe Park" })],
    ]);
    expect(await ids("budget in #leads")).toEqual(["secret"]);
    for (const text of ["budget in #leads", "Zoe's budget"]) {
      expect(await ids(text, { channels: ["eng"] })).toEqual(["first", "second"]);
    }
    expect(await ids("What did Zoe say?", { channels: ["eng"] })).toEqual([]);
    expect(await ids("budget", { channels: [] })).toEqual([]);
    expect(await ids("budget", { channels: ["eng"], to: Date.parse("2025-03-02T09:05:00Z") })).toEqual(["first"]);
    expect(await ids("budget", { limit: 1 })).toHaveLength(1);
    for (const limit of [0, -1, Number.NaN]) expect(await ids("budget", { limit })).toEqual([]);
  });
});

describe("by meaning", () => {
  const MESSAGES = [
    ["lorry", "The lorry is late"],
    ["rain", "Drizzle again"],
  ];

  test("finds other words for the subject, and nothing unrelated", async () => {
    const { ids } = await workspace(MESSAGES, { embedder: new TopicEmbeddings() });
    expect(await ids("Where is the truck?")).toEqual(["lorry"]);
    expect(await ids("unicorns")).toEqual([]);
    expect(await ids("truck", { channels: ["other"] })).toEqual([]);
  });

  test("while the embedder is down keywords serve, and afterwards the messages are embedded", async () => {
    const embedder = new TopicEmbeddings();
    embedder.before = () => Promise.reject(new Error("connection refused"));
    const { summary, search } = await workspace(MESSAGES, { embedder });
    expect(summary.warnings.join(" ")).toMatch(/keyword.*connection refused/);
    expect(await search("lorry")).toMatchObject({
      hits: [{ message_id: "lorry" }],
      warnings: [expect.stringContaining("keyword alone")],
    });
    embedder.before = async () => {};
    expect(await search("truck")).toMatchObject({ hits: [{ message_id: "lorry" }], warnings: [] });
  });

  test("a changed embedder embeds every message again, and mixes no vectors", async () => {
    const home = scratchFolder();
    await workspace(MESSAGES, { home, embedder: new TopicEmbeddings() });
    // This one puts trucks where the first put rain.
    const embedder = new TopicEmbeddings({ shift: 1 });
    const { ids } = await workspace([], { home, embedder });
    expect(await ids("truck")).toEqual(["lorry"]);
    expect(embedder.seen).toEqual(expect.arrayContaining(MESSAGES.map(([, text]) => text)));
  });
});

test("any text is read as a search, within the channels that may be read", () => {
  const readable = [{ name: "eng", authors: ["Ada Okafor", "Will", "李雷", "", "🙂"] }];
  const pieces = fc.constantFrom("Ada", "Will", "'s", "in #eng", "in #x", "since May", "31 February", "went", "李雷");
  const texts = fc.array(fc.oneof(pieces, fc.string({ unit: "binary", maxLength: 6 }))).map((all) => all.join(" "));
  const reads = fc.property(texts, (text) => {
    const { subject, words, channels = [], periods } = readQuery(text, readable, { now: NOW, timeZone: "UTC" });
    expect(channels.filter((name) => name !== "eng")).toEqual([]);
    expect(periods.filter(({ from, to }) => !(from < to))).toEqual([]);
    for (const asked of subject.values()) expect(subject.get(asked)).toBe(asked);
    expect(words.length).toBeLessThan(5000);
  });
  fc.assert(reads, { seed: 8, numRuns: 200 });
});

test("plain ASCII gives the terms that it gives beside other scripts", () => {
  const texts = fc.array(fc.oneof(fc.string(), fc.constantFrom("8,000", "1,23", "the", "Running", "x".repeat(50))));
  const same = fc.property(texts, (parts) => {
    expect(termsOf(`${parts.join("")} ж`)).toEqual([...termsOf(parts.join("")), "ж"]);
  });
  fc.assert(same, { seed: 8, numRuns: 300 });
});
