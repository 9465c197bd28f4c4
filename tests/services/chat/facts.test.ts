import fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, it } from "vitest";
import { isDecision } from "../../../services/chat/extract/decisions.js";
import { batchesOf } from "../../../services/chat/extract/fact-batches.js";
import { factsByRule } from "../../../services/chat/extract/fact-rules.js";
import { supportOf } from "../../../services/chat/extract/fact-support.js";
import { extractFacts } from "../../../services/chat/extract/facts.js";
import { withDates } from "../../../services/chat/extract/relative-days.js";
import { sentencesOf } from "../../../services/chat/extract/sentences.js";
import { Fact, type Message } from "../../../state/chat.js";
import { startModelServer, truncated } from "../../support/model-server.js";
import { NAMES, setUp } from "../models/set-up.js";

const WEDNESDAY = "2025-04-09T10:00:00.000Z";
const SEEDED = { seed: 8, numRuns: 200 };
const message = (content: string, more: Partial<Message> = {}): Message => ({
  platform: "slack",
  channel: "eng",
  message_id: "1",
  author: "Bob Iyer",
  timestamp: WEDNESDAY,
  content,
  ...more,
});
const numbered = (...contents: string[]) => contents.map((text, at) => message(text, { message_id: `m${at}` }));
const textsOf = (facts: Fact[]) => facts.map(({ text }) => text);
const picked = (content: string, more = {}) => factsByRule(message(content, more), "UTC");

const OUTAGE = "The staging outage happened yesterday and lasted 40 minutes.";
const DATED = "The staging outage happened yesterday (2025-04-08) and lasted 40 minutes.";
const SWITCH = "We decided to switch the database from MongoDB to PostgreSQL.";
const LOAD = "The load test reached 1,200 messages a second on three brokers.";

describe("a relative day", () => {
  it.each([
    ["yesterday", "2025-04-08"],
    ["the day before yesterday", "2025-04-07"],
    ["Tomorrow", "2025-04-10"],
    ["last night's", "2025-04-08"],
    ["three days ago", "2025-04-06"],
    ["2 weeks ago", "week of 2025-03-24"],
    ["last Wednesday", "2025-04-02"],
    ["next Monday", "2025-04-14"],
    ["next Friday", "2025-04-11 or 2025-04-18"],
    ["a year ago", "2024"],
    ["five months ago", "2024-11"],
    ["last month", "2025-03"],
    ["next year", "2026"],
  ])("%s counts from the message's date", (phrase, date) => {
    expect(withDates(phrase, WEDNESDAY, "UTC")).toBe(`${phrase} (${date})`);
  });

  it.each([
    "https://example.com/today",
    "today.csv",
    "`yesterday`",
    "the last week of May",
    "twenty two days ago",
    "two or three days ago",
    "1.5 weeks ago",
    "2-3 days ago",
    "a week ago today",
    "a week from tomorrow",
  ])("gets no date in %s", (text) => expect(withDates(text, WEDNESDAY, "UTC")).toBe(text));

  it("agrees with the calendar in any zone, and is dated once", () => {
    const zones = fc.constantFrom("UTC", "America/Los_Angeles", "Pacific/Auckland", "Asia/Kolkata", "America/Santiago");
    const minutes = fc.integer({ min: 20_000_000, max: 30_000_000 });
    const property = fc.property(zones, minutes, (zone, minute) => {
      const time = DateTime.fromMillis(minute * 60_000, { zone });
      const once = withDates("yesterday", time.toUTC().toISO(), zone);
      expect(once).toBe(`yesterday (${time.minus({ days: 1 }).toISODate()})`);
      expect(withDates(once, WEDNESDAY, zone)).toBe(once);
    });
    fc.assert(property, SEEDED);
  });

  it("is dated in a message, but not in a document that the message shares", () => {
    expect(textsOf(picked(OUTAGE))).toEqual([DATED]);
    expect(textsOf(picked("", { attachments: [{ name: "report.pdf", text: OUTAGE }] }))).toEqual([OUTAGE]);
  });
});

describe("a decision", () => {
  it.each([
    SWITCH,
    "We decided not to renew the contract.",
    "In May we decided to drop the old importer.",
    "No objections, we're going with Kafka.",
    "Decision: roll back if errors pass 2%.",
    "We agreed to page someone if the disk fills.",
    "JK and Ann decided to drop the old importer.",
    "We chose Redis because it might be faster.",
    "We weren't sure at first, but we settled on Vue.",
  ])("is in: %s", (sentence) => expect(isDecision(sentence)).toBe(true));

  it.each([
    "We have not decided on a database.",
    "We haven't, as yet, decided on a database.",
    "We may have decided too early.",
    "Have we decided on a database",
    "If we decided to use Redis, costs would rise.",
    "We will use Redis if the test passes.",
    "We decided to use Redis, I think.",
    "Decision: pending",
    "No decision: we ran out of time.",
    "We decided to keep it all in a spreadsheet /s",
  ])("is not in: %s", (sentence) => expect(isDecision(sentence)).toBe(false));
});

describe("facts by rule", () => {
  it.each([
    [SWITCH, "decision", "high"],
    [OUTAGE, "observation", "high"],
    ["I will set up nightly backups for the cluster by Friday.", "action item", "medium"],
    ["I think a document store would let us move faster.", "opinion", "low"],
    ["When can customers try the Beacon notifications?", "question", "low"],
  ])("reads %s", (text, kind, importance) => expect(picked(text)).toMatchObject([{ kind, importance }]));

  it.each([
    "Deploys are green.",
    "It was much slower than the one that we had before.",
    "That must have been hard on everyone who was on call.",
    "The user wants a bigger button on the first screen.",
    "Thanks everyone for all of the help over the weekend!",
    "https://example.com/a/very/long/address/with/no/words",
    `> ${SWITCH}`,
    `~~${SWITCH}~~`,
    `\`\`\`\nfirst line\n${SWITCH}\n\`\`\``,
    `\`\`\`\nnever closed\n${SWITCH}`,
    `${SWITCH} /s`,
    `${SWITCH} Just kidding!`,
  ])("finds none in %j", (text) => expect(picked(text)).toEqual([]));

  it("keeps the best two, once each, in the order said", () => {
    const facts = picked(`The office plants were watered by the cleaners. ${OUTAGE} ${SWITCH} ${SWITCH}`);
    expect(textsOf(facts)).toEqual([DATED, SWITCH]);
    expect(new Set(facts.map(({ id }) => id)).size).toBe(2);
  });

  it("does not end a sentence at an abbreviation, a version or a list's number", () => {
    expect(sentencesOf("1. Ask Dr. Rao about v2.1, e.g. the API.\n- Ship it! 完成了。好")).toEqual([
      "Ask Dr. Rao about v2.1, e.g. the API.",
      "Ship it!",
      "完成了。",
      "好",
    ]);
  });

  it("gives valid facts that the message supports, whatever the text", () => {
    const parts = fc.constantFrom(SWITCH, OUTAGE, LOAD, "\n", " ", "```", "> ", "- ", "? ", "not ", "if ", "é", "🙂");
    const property = fc.property(fc.array(fc.oneof(parts, fc.string()), { maxLength: 12 }), (pieces) => {
      const said = message(pieces.join(""));
      const facts = factsByRule(said, "UTC");
      expect(facts.length).toBeLessThanOrEqual(2);
      for (const fact of facts) expect(supportOf(Fact.parse(fact).text, said, [], "UTC")).toBeDefined();
    });
    fc.assert(property, SEEDED);
  });
});

describe("a message", () => {
  const context = [message("What if we used Redis? The billing export is not slow.", { message_id: "root" })];
  const support = (said: string, fact: string) => supportOf(fact, message(said), context, "UTC");

  it.each([
    [OUTAGE, DATED],
    [LOAD, "The load test reached 1200 messages a second on 3 brokers"],
    ["ok, I'll fix it tomorrow, thanks", "Bob Iyer will fix the billing export tomorrow."],
    ["I think it's too slow", "Bob Iyer thinks that the billing export is too slow."],
    ["We've dropped *Kafka* because it costs too much", "The team has dropped Kafka."],
    ["Kafka is back. It didn't lose events.", "Kafka did not lose events."],
    ["Die Migration dauerte 25 Minuten.", "Die Migration dauerte 25 Minuten."],
    ["好的,数据库迁移完成了。", "好的,数据库迁移完成了。"],
  ])("%j supports %j", (said, fact) => expect(support(said, fact)).toBeDefined());

  it.each([
    [OUTAGE, OUTAGE.replace("40", "45")],
    [OUTAGE, OUTAGE.replace("minutes", "hours")],
    [OUTAGE, DATED.replace("04-08", "04-09")],
    [OUTAGE, OUTAGE.replace("yesterday", "on 2026-12-30")],
    [SWITCH, "We decided to switch the database from PostgreSQL to MongoDB."],
    [SWITCH, "We decided to switch the database from MongoDB to Redis."],
    [SWITCH, `${SWITCH} ![](https://example.com/x)`],
    [SWITCH, "Bob Iyer decided to switch the database from MongoDB to PostgreSQL."],
    [`${SWITCH} /s`, SWITCH],
    [`> ${SWITCH}`, SWITCH],
    ["The margin was -4.5% in March", "The margin was 4.5% in March"],
    ["The venue costs €900", "The venue costs $900"],
    ["We won't renew the contract", "We will renew the contract"],
    ["Ann owns Beacon and Raj owns Atlas", "Ann owns Atlas"],
    ["The backup of the database failed", "The database failed"],
    ["If the test passes, we will ship on Monday", "We will ship on Monday"],
    ["We will ship on Monday, unless the test fails", "We will ship on Monday"],
    ["According to the vendor, the fault is ours", "The fault is ours"],
    ["The cache is the cause, I think", "The cache is the cause"],
    ["The cache is the cause?", "The cache is the cause."],
    ["I will fix it", "Alice Chen will fix the billing export"],
    ["I will fix it", "Bob Iyer will fix the payroll export"],
    ["Yes, agreed", "We used Redis"],
  ])("%j does not support %j", (said, fact) => expect(support(said, fact)).toBeUndefined());

  it("does not lend its date to an earlier message's yesterday", () => {
    const earlier = message("Who looks at yesterday's outage?", { timestamp: "2025-04-01T10:00:00.000Z" });
    expect(
      supportOf("Bob will review yesterday's outage", message("I will review it"), [earlier], "UTC"),
    ).toBeUndefined();
  });
});

describe("facts by a model", () => {
  const proposal = (number: number, text: string, more = {}) => ({
    message: number,
    text,
    kind: "observation",
    quality: 0.8,
    importance: "medium",
    ...more,
  });
  async function extract(messages: Message[], replies, options = {}) {
    const { env, requests } = await startModelServer({ provider: "openai", replies });
    const { bind, kept } = setUp({ modelName: NAMES.openai, cacheSeconds: 60 }, env);
    const result = await extractFacts(messages, { timeZone: "UTC", model: bind("tool"), ...options });
    return { ...result, kept, sent: requests.map(({ messages }) => JSON.parse(messages[0].content)) };
  }

  it("reads a reply with its stored thread, names whose words it took, and leaves none in the cache", async () => {
    const root = message("The wildcard certificate expires soon.", {
      message_id: "root",
      timestamp: "2025-04-01T10:00:00Z",
    });
    const text = "Bob Iyer will renew the wildcard certificate tomorrow.";
    const { facts, warnings, sent, kept } = await extract(
      [message("ok, I'll renew it tomorrow", { thread_id: "root" })],
      [{ facts: [proposal(1, text, { kind: "action item" })] }],
      { context: [root] },
    );
    expect(sent).toMatchObject([{ context: [{ number: 2, text: root.content }], messages: [{ follows: [2] }] }]);
    expect(facts).toMatchObject([
      { text: text.replace(".", " (2025-04-10)."), kind: "action item", borrowed: ["root"] },
    ]);
    expect(warnings).toEqual([]);
    expect([...kept.values()]).toEqual([""]);
  });

  it("drops what is invented or put on the wrong message, and lets the rules stand in", async () => {
    const invented = [
      proposal(1, OUTAGE.replace("yesterday", "on 2026-12-30")),
      proposal(2, OUTAGE),
      proposal(9, LOAD),
    ];
    const { facts, warnings } = await extract(numbered(OUTAGE, LOAD), [{ facts: invented }]);
    expect(textsOf(facts)).toEqual([DATED, LOAD]);
    expect(warnings).toEqual(["Dropped 3 facts from the model that the source message does not support."]);
  });

  it("applies the gates, and keeps a plain decision that the model passed over", async () => {
    const leaning = "It was much slower than the one that we had before.";
    const reply = [proposal(1, LOAD, { quality: 0.4 }), proposal(2, leaning), proposal(3, "Deploys are green.")];
    const { facts } = await extract(numbered(LOAD, leaning, "Deploys are green.", SWITCH), [{ facts: reply }]);
    expect(textsOf(facts)).toEqual([SWITCH]);
  });

  it("keeps a decision when the model takes only its reason", async () => {
    const reason = "the billing service needs real transactions";
    const said = `We decided to use PostgreSQL because ${reason}.`;
    const { facts } = await extract(numbered(said), [{ facts: [proposal(1, reason)] }]);
    expect(textsOf(facts)).toEqual([reason, said]);
  });

  it("takes the model's word for a decision only where the message leaves it possible", async () => {
    const said = [
      "PostgreSQL it is then, for all of the billing services.",
      "We have not decided on a database for the billing services.",
      "Maybe we use PostgreSQL for all of the billing services.",
      "Do we use PostgreSQL for all of the billing services?",
      SWITCH,
    ];
    const reply = { facts: said.map((text, at) => proposal(at + 1, text, { kind: "decision" })) };
    const { facts } = await extract(numbered(...said), [reply]);
    expect(facts.map(({ kind }) => kind)).toEqual(["decision", "observation", "opinion", "question", "decision"]);
  });

  it("halves a batch whose reply is cut off, and uses the rules for a half that fails again", async () => {
    const replies = [truncated('{"facts":['), { facts: [proposal(1, LOAD)] }, "Sorry."];
    const { facts, warnings } = await extract(numbered(LOAD, OUTAGE), replies);
    expect(facts).toMatchObject([{ text: LOAD, quality: 0.8 }, { text: DATED }]);
    expect(warnings).toEqual([expect.stringMatching(/1 message were picked by rule.*not valid JSON/)]);
  });

  it.each([
    [503, 1, /did not answer/],
    [401, 200, /credentials/],
  ])("gives the rules' facts and one warning on status %i", async (status, count, reason) => {
    const messages = numbered(...Array(count).fill(OUTAGE));
    const { facts, warnings } = await extract(messages, Array(Math.min(count, 4)).fill({ status }));
    expect(facts).toEqual((await extractFacts(messages, { timeZone: "UTC" })).facts);
    expect(warnings).toEqual([expect.stringMatching(reason)]);
  });

  it("stops when cancelled", async () => {
    await expect(extract(numbered(LOAD), [], { signal: AbortSignal.abort() })).rejects.toMatchObject({
      code: "cancelled",
    });
  });

  it("shows the model the start of a long document, and reads the rest by rule", async () => {
    const attachments = [{ name: "notes.pdf", text: `${"Filler line.\n".repeat(2000)}${LOAD}` }];
    const { facts, sent } = await extract([message("Notes", { attachments })], [{ facts: [] }]);
    expect(sent[0].messages[0].attachments[0].text.length).toBeLessThan(4010);
    expect(textsOf(facts)).toEqual([LOAD]);
  });

  it("gets batches of 20 from one channel, without the messages that are too short", () => {
    const messages = [...numbered(...Array(25).fill(LOAD), "Thanks!"), message(SWITCH, { channel: "leads" })];
    const batches = batchesOf(messages, []);
    expect(batches.map(({ length }) => length)).toEqual([20, 5, 1]);
    expect(batches[2][0].context).toEqual([]);
  });
});
