import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { questionsIn } from "../../../nodes/specialists/knowledge/wording.js";
import { createAssay } from "../../../src/index.js";
import { HARVEST, openAssay, openWithModel, plan, promptOf, resultOf, scratchFile } from "../../support/assay.js";
import { TopicEmbeddings } from "../../support/search-conformance.js";
import { startTavilyServer } from "../../support/tavily-server.js";

const DATABASE = "What did we decide about the database, and has that changed?";
const home = mkdtempSync(join(tmpdir(), "assay-test-"));
const onSample = { home, timeZone: "UTC", now: () => new Date("2025-06-02T12:00:00Z") };
let sample;

beforeAll(async () => {
  sample = await createAssay({ ...onSample, offline: true });
  await sample.ingest("examples/chat");
});
afterAll(async () => {
  await sample.close();
  rmSync(home, { recursive: true, force: true });
});

const quotes = ({ citations }) => citations.map(({ quote }) => quote);

/** Each of `lines` is `[author, text, more]`, a day after the one before. */
const asJsonLines = (lines) =>
  lines
    .map(([author, text, more], index) => {
      const timestamp = new Date(Date.UTC(2025, 8, 1 + index, 9)).toISOString();
      return JSON.stringify({ id: `m${index}`, channel: "farm", author, timestamp, text, ...more });
    })
    .join("\n");

async function openWithChat(lines, options = {}) {
  const assay = await openAssay(options);
  await assay.ingest(scratchFile("chat.jsonl", asJsonLines(lines)));
  return assay;
}

describe("without a model", () => {
  test("a blocker is found in everyday words, and a message that two questions find is quoted once", async () => {
    const assay = await openWithChat([["Ines Roth", "Project Orchard is blocked by Project Pond."]]);
    for (const question of [
      "What is holding Orchard up?",
      "What is Orchard waiting on?",
      "Why is Orchard stuck?",
      "What is in the way of Orchard?",
      "What is Pond holding up?",
    ])
      expect((await assay.ask(question)).citations[0]?.title, question).toMatch(/^Orchard blocked by Pond/);
    expect((await assay.ask("What is holding Pond up?")).status).not.toBe("answered");
    const { message } = await assay.ask("What did Ines say about Orchard, and what did Ines say about Pond?");
    expect(message.match(/is blocked by/g)).toHaveLength(1);
  });

  test("what a later message may undo, a joke and an outsider's decision do not pass for current", async () => {
    const assay = await openWithChat([
      ["Ines Roth", "We decided to hold the fair in Ghent."],
      ["Ines Roth", "Omar Haddad owns the search service."],
      ["Ines Roth", "We chose Paywell for payroll.", { thread_id: "m2" }],
      ["Ines Roth", "Hm, scratch that.", { thread_id: "m2" }],
      ["Ines Roth", "Sorry all, the Ghent fair is off."],
      ["Omar Haddad", "I'm handing the search service over to Ines."],
      ["Omar Haddad", "We decided to sell the tractor. April fools!"],
      ["Omar Haddad", "Our neighbour decided to plant hops."],
      ["Omar Haddad", "We decided to buy a baler."],
      ["Ines Roth", "What if the baler is cancelled?"],
      ["Ines Roth", "The barley price is 180 a tonne."],
      ["Ines Roth", "After a long and rather dull call with the mill, barley price down to 165."],
      ["Ines Roth", "We agreed to shear the ewes in June."],
      ["Ines Roth", "We agreed to paint the barn door red."],
      ["Ines Roth", "Shearing the ewes slips to July."],
      ["Ines Roth", "The barn door will be black, not red."],
      ["Ines Roth", "Omar is taking over the baler."],
      ["Ines Roth", "We picked Agrimix for calf feed."],
      ["Ines Roth", "Agrimix went bust, calf feed comes from Nutra."],
    ]);
    const cited = async (question) =>
      (await assay.ask(question)).citations.map(({ title, quote }) => `${title.split(" (")[0]}: ${quote}`).join("\n");
    expect(await cited("What did we decide about the fair?")).toMatch(/^Possibly changed.*\nLater.*is off.$/);
    expect(await cited("What did we decide about payroll?")).toMatch(/^Possibly changed.*\nLater.*scratch that.$/);
    expect(await cited("Who owns the search service?")).toMatch(/^Possibly out of date.*\nLater.*over to Ines.$/);
    expect(await cited("What did we decide about the tractor?")).not.toContain("decision");
    expect(await cited("What did we decide about hops?")).toMatch(/^Reported decision/);
    expect(await cited("What did we decide about the baler?")).toMatch(
      /^Decision, discussed again later.*\nLater.*taking over the baler.$/,
    );
    expect(await cited("What did we decide about the ewes?")).toMatch(/^Possibly changed.*\nLater.*July/);
    expect(await cited("What did we decide about the barn door?")).toMatch(/^Possibly changed.*\nLater.*black/);
    expect(await cited("What did we decide about calf feed?")).toMatch(/^Possibly changed.*\nLater.*Nutra/);
    expect(await cited("What is the barley price?")).toMatch(/^Possibly out of date.*180.*\nLater.*165/);
  });

  test("later messages are found by thread, author and shared words, whatever their wording", async () => {
    const at = (time) => ({ timestamp: `2025-08-01T${time}:00Z` });
    const assay = await openWithChat([
      ["Ines Roth", "The feed conversion was 3.1 last month.", at("09:00")],
      ["Ines Roth", "argh, 2.7", at("09:02")],
      ["Ines Roth", "We decided to lease the Fendt for ploughing."],
      ["Ines Roth", "We agreed to deliver eggs by bike.", { thread_id: "m3" }],
      ["Omar Haddad", "love it", { thread_id: "m3", timestamp: "2025-09-04T09:01:00Z" }],
      ["Ines Roth", "Omar is handling irrigation."],
      ["Ines Roth", "We decided to hold the solstice supper in the granary."],
      ["Ines Roth", "We decided to keep geese.", { thread_id: "m7" }],
      ["Omar Haddad", "the dealer laughed at us, so much for the Fendt"],
      ["Omar Haddad", "my knees gave out, the van does the round", { thread_id: "m3" }],
      ["Omar Haddad", "irrigation is all yours, Ida"],
      ["Ida Berg", "could we skip the granary? it leaks", { timestamp: "2025-09-20T09:00:00Z" }],
      ["Ines Roth", "yes, marquee", { timestamp: "2025-09-20T09:05:00Z" }],
    ]);
    for (const [question, earlier, later] of [
      ["What did we decide about ploughing?", "lease the Fendt", ["so much for the Fendt"]],
      ["What did we decide about eggs?", "by bike", ["the van"]],
      ["Who is handling irrigation?", "Omar is handling", ["all yours"]],
      ["Solstice supper venue", "in the granary", ["it leaks", "marquee"]],
    ]) {
      const answer = await assay.ask(question);
      expect(quotes(answer), question).toEqual([earlier, ...later].map((words) => expect.stringContaining(words)));
      expect(answer.citations[0].title).toMatch(/discussed again later/i);
    }
    const corrected = await assay.ask("What did Ines say the feed conversion was?");
    expect(quotes(corrected)).toEqual([expect.stringContaining("3.1"), "argh, 2.7"]);
    const { message } = await assay.ask("What did we decide about geese, and has that changed?");
    expect(message).toMatch(/does not show that it still holds.*: medium/);
    expect(message).not.toMatch(/current|stands/i);
    const changed = await assay.ask("Which decisions were reversed?");
    expect(changed).toMatchObject({ status: "partial", message: expect.stringContaining("the van") });
    expect(changed.message).not.toContain("geese");
  });

  describe("on informal chat", () => {
    let assay;
    const at = (day, time, more) => ({ timestamp: `2025-07-${day}T${time}:00Z`, ...more });
    const cited = async (question) =>
      (await assay.ask(question)).citations.map(({ title, quote }) => `${title.split(/ \(| in #/)[0]}: ${quote}`);
    const lines = [
      ["Ida Berg", "We decided to order the Kubota mower.", at("01", "09:00")],
      ["Omar Haddad", "Kubota have none in stock till spring", at("03", "09:00", { thread_id: "m1" })],
      ["Ida Berg", "then we hire one instead", at("03", "09:10", { thread_id: "m1" })],
      ["Omar Haddad", "I suggest we milk the goats twice daily", at("04", "09:00")],
      ["Ida Berg", "no, once is plenty", at("04", "09:05")],
      ["Ida Berg", "We agreed to sell straw to Hofmann at 4 a bundle.", at("05", "09:00")],
      ["Omar Haddad", "kindling goes for 7 a bundle", at("06", "09:00")],
      ["Omar Haddad", "Hofmann collected 3 trailers of straw", at("07", "09:00")],
      ["Ida Berg", "The harvest dinner will be at the Green Goose, decided", at("08", "09:00", { thread_id: "m8" })],
      ["Omar Haddad", "not the Green Goose, surely", at("08", "09:03", { thread_id: "m8" })],
      ["Omar Haddad", "the green hose leaks", at("09", "09:00")],
      ["Omar Haddad", "the inn shut its kitchen", at("10", "09:00")],
      ["Ida Berg", "Casa Lupa it is", at("10", "09:05")],
      ["Ida Berg", "We agreed to start the market stall at 9am on Fridays.", at("11", "09:00")],
      ["Ida Berg", "Fridays are dead early on, so 10 rather than 9", at("14", "09:00")],
      ["Omar Diaz", "The quote for the paint job is 900 euros", at("15", "09:00")],
      ["Omar Diaz", "painter says 1200 with the shutters", at("16", "09:00")],
      ["Omar Diaz", "Ida takes over the sheep dip", at("17", "09:00")],
      ["Omar Diaz", "dip finished in 3 hours", at("18", "09:00")],
      ["Ida Berg", "May tonnage was 31", at("19", "09:00")],
      ["Ida Berg", "oops, 13 not 31", at("19", "09:20")],
    ];
    const folder = mkdtempSync(join(tmpdir(), "assay-test-"));
    beforeAll(async () => {
      assay = await createAssay({ home: folder, timeZone: "UTC", offline: true, now: () => new Date("2025-08-01") });
      writeFileSync(join(folder, "chat.jsonl"), asJsonLines(lines));
      await assay.ingest(join(folder, "chat.jsonl"));
    });
    afterAll(async () => {
      await assay.close();
      rmSync(folder, { recursive: true, force: true });
    });

    test.each([
      ["Which mower did we choose?", [/^Possibly changed.*Kubota/, /^Later.*in stock/, /^Reply.*hire one/]],
      ["Why did we abandon the Kubota?", [/in stock/, /hire one/]],
      ["Do we milk the goats twice daily?", [/I suggest/, /^Next message: no, once/]],
      ["Has the decision on straw changed?", [/^Decision, discussed again/, /^Later.*3 trailers/]],
      ["Where is the harvest dinner?", [/^Decision, discussed/, /^Reply: not the/, /^Later.*inn shut/, /Casa Lupa/]],
      ["What time does the market stall start?", [/^Possibly changed.*9am/, /^Later.*10 rather/]],
      ["What is the quote for the paint job?", [/^Possibly out of date.*900/, /^Later.*1200/]],
      ["How long did the sheep dip take?", [/3 hours/]],
      ["What was the total tonnage in May?", [/^Possibly out of date.*31/, /^Later.*13 not/]],
    ])("quotes what bears on it, in time order: %s", async (question, expected) => {
      expect(await cited(question)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    });

    test("the sample answers only on what the chat does not speak of", async () => {
      expect(await assay.ask("What was the tonnage in June?")).toMatchObject({ status: "declined", data: [] });
      expect((await assay.ask("Which carrier has the highest rejection rate?")).tools_used).toEqual(["query"]);
    });

    test("a proposal gives no high confidence, and a short answer keeps a statement with its reversal", async () => {
      expect((await assay.ask("Do we milk the goats twice daily?")).message).toMatch(/Confidence.*: medium/);
      const { message } = await assay.ask("Which mower did we choose?", { context: { maxLength: 100 } });
      expect(message).toContain("hire one instead");
    });

    test("a name that fits two people is asked back, and the reply settles it", async () => {
      const ask = (question) => assay.ask(question, { thread: "namesakes" });
      expect(await ask("What is Omar responsible for?")).toMatchObject({
        status: "clarify",
        message: "Do you mean Omar Diaz or Omar Haddad?",
      });
      expect((await ask("Omar Diaz")).metadata.steps).toMatchObject([
        { params: { question: "What is Omar Diaz responsible for?" } },
      ]);
    });
  });

  test("an unsupported question is the chat's to decline, unless the user has tables", async () => {
    for (const question of [
      "What is the wifi password?",
      "Parental leave",
      "What did Bob Dylan say about the database?",
    ])
      expect(await sample.ask(question)).toMatchObject({
        status: "declined",
        message: expect.stringMatching(/^I found nothing.*in the chat/),
      });
    const assay = await openWithChat([["Ida Berg", "The spare key hangs in the dairy."]], {
      data: [scratchFile("harvest.csv", HARVEST)],
    });
    expect((await assay.ask("What is the wifi password?")).status).toBe("clarify");
    expect(quotes(await assay.ask("Spare key"))).toEqual([expect.stringContaining("dairy")]);
  });

  test("a reversed decision is answered with the later one, and cites author, channel, time and link", async () => {
    const answer = await sample.ask(DATABASE);
    expect(answer).toMatchObject({ status: "answered", quality: { verdict: "pass" }, metadata: { model_calls: 0 } });
    expect(answer.citations).toMatchObject([
      {
        title: "Decision (Alice Chen in #eng, 2025-05-12 10:00)",
        quote: expect.stringMatching(/to PostgreSQL/),
      },
      { title: "Superseded decision (Alice Chen in #eng, 2025-03-04 10:00)", url: expect.stringMatching(/^https:/) },
    ]);
    for (const { id, title, url } of answer.citations)
      for (const part of [id, title, url]) expect(answer.message).toContain(part);
    expect(answer.message).toMatch(/2025-03-04 \S+ is superseded by.*Confidence on "database": medium/);
  });

  test.each(["Search the chat for MongoDB", "What did we decide about the database in March?"])(
    "a superseded decision never passes for current: %s",
    async (question) => {
      const titles = (await sample.ask(question)).citations.map(({ title }) => title);
      expect(titles.slice(0, 2)).toEqual([
        expect.stringMatching(/^Decision.*05-12/),
        expect.stringMatching(/^Superseded.*03-04/),
      ]);
    },
  );

  test.each([
    ["When did the staging outage happen?", "happened yesterday (2025-04-08)"],
    ["What was said in the chat about the outage on 8 April?", "lasted 40 minutes"],
    ["What caused the staging outage?", "An expired TLS certificate"],
    ["Who is going to set up the backups?", "I will set up nightly backups"],
    ["What did we discuss about backups?", "I will set up nightly backups"],
    ["Which database do we use?", "to PostgreSQL"],
    ["Have we agreed on a budget for the offsite yet?", "18000 euros"],
    ["Who is Bob?", "Bob Iyer owns"],
    ["Who owns Becon?", "Bob Iyer owns project Beacon"],
    ["What is Alice Chen working on?", "Alice Chen works on Beacon"],
    ["What did Carla say about the migration in #eng last week?", "took 25 minutes"],
    ["What decisions were made in April?", "18000 euros"],
    ["What's the latest on Beacon?", "invitation email"],
    ["What happened in #eng last week?", "migration rehearsal"],
    ["According to the chat, how many customers gave up at the import step?", "Seven of the ten"],
  ])("%s", async (question, words) => {
    const answer = await sample.ask(question);
    expect(answer.status, answer.message).toBe("answered");
    expect(quotes(answer).find((quote) => !quote.endsWith("?"))).toContain(words);
    expect(quotes(answer)).not.toContain("Thanks!");
  });

  test.each([
    "What does Bob's project depend on?",
    "Who owns the project that depends on Kafka?",
    "How is Bob connected to Kafka?",
  ])("two hops cite both links: %s", async (question) => {
    const titles = (await sample.ask(question)).citations.map(({ title }) => title.split(/,| \(/)[0]);
    expect(titles.filter((title) => !/^(?:Later message|Next message|Reply)$/.test(title)).sort()).toEqual([
      "Beacon depends on Kafka",
      "Bob Iyer owns Beacon",
    ]);
  });

  test.each([
    ["What did we decide about Kubernetes?", 'no decision on "Kubernetes"'],
    ["What did we decide about the marketing budget?", 'on "budget", but they do not mention "marketing"'],
    ["What did we decide about the offsite budget for Madrid?", '"Madrid"'],
    ["What did Bob say about the offsite?", "by Bob Iyer"],
    ["Who owns Kafka?", "I found nothing"],
    ["Summarize #secret", "no channel #secret"],
  ])("no support, no answer: %s", async (question, words) => {
    const answer = await sample.ask(question);
    expect(answer).toMatchObject({ status: "declined", citations: [], message: expect.stringContaining(words) });
  });

  test.each([
    ["What did we decide about the feedback form?", "none that states a decision"],
    ["What did we decide about the offsite budget increase?", 'does not mention "increase"'],
    ["What depends on Beacon?", "may say the reverse"],
  ])("says what is missing: %s", async (question, words) => {
    const { status, message } = await sample.ask(question);
    expect({ status, message }).toEqual({ status: "partial", message: expect.stringContaining(words) });
    expect(message).toMatch(/Confidence.*: low/);
  });

  test("several subjects are answered one by one, and a missing one is asked for", async () => {
    const answer = await sample.ask("What did we decide about onboarding, the offsite and Kubernetes?");
    expect(answer.message).toMatch(/^From the chat:\n.*three steps.*(?:\n- Later.*)*\n.*18000/);
    expect(answer).toMatchObject({
      status: "partial",
      message: expect.stringContaining('no decision on "Kubernetes"'),
    });
    expect((await sample.ask("What did we decide about it?")).status).toBe("clarify");
  });

  test("a first name covers both Alices and says so, and a whole name only one", async () => {
    const authors = ({ citations }) => new Set(citations.map(({ title }) => /Alice \w+/.exec(title)[0]));
    const both = await sample.ask("What did Alice say about onboarding?");
    expect(authors(both).size).toBe(2);
    expect(both.message).toContain("The name fits Alice Chen and Alice Novak");
    expect([...authors(await sample.ask("What did Alice Chen say about onboarding?"))]).toEqual(["Alice Chen"]);
  });

  test("follow-ups keep the subject, and a question on a table leaves it", async () => {
    const ask = (question) => sample.ask(question, { thread: "follow" });
    await ask("What did we decide about the database?");
    expect(quotes(await ask("why?"))[0]).toContain("because we need transactions");
    expect(quotes(await ask("What about onboarding?"))[0]).toContain("three steps");
    expect((await ask("Has that changed?")).message).toMatch(/three steps.*came up again/s);
    expect((await ask("What about shipments by facility?")).tools_used).not.toContain("ask_chat");
    expect((await ask("Who owns Beacon and what does it depend on?")).message).toMatch(
      /owns Beacon.*depends on Kafka/s,
    );
    expect((await ask("How many shipments were rejected?")).tools_used).toEqual(["query"]);
  });

  test("ingested chat takes no question of another specialist", async () => {
    for (const [question, tools] of [
      ["Who reports to Raj?", [expect.not.stringMatching("chat")]],
      ["Which facilities are near capacity?", ["query"]],
      ["What did I ask about Beacon?", ["recall_questions"]],
      ["Which carrier is the nicest?", []],
      ["Thanks!", []],
      ["What is PostgreSQL?", []],
    ]) {
      const { metadata } = await sample.ask(question);
      expect
        .soft(
          metadata.steps.map(({ tool }) => tool),
          question,
        )
        .toEqual(tools);
    }
    const { metadata } = await sample.ask("What's the latest on the Mars mission?");
    expect(metadata.steps).toMatchObject([{ tool: "web_search" }]);
  });

  test("chat, a table and the web combine in one plan, and the web gets no word of the chat", async () => {
    const tavily = await startTavilyServer();
    const assay = await openAssay({ ...onSample, ...tavily.settings });
    const answer = await assay.ask(
      "What did we decide about PostgreSQL, and what is its latest version, and what is the total weight?",
    );
    expect(answer).toMatchObject({ status: "answered", tools_used: ["ask_chat", "web_search", "query"] });
    expect(resultOf(answer).rows).toEqual([[500]]);
    expect(tavily.requests).toMatchObject([{ query: expect.stringMatching(/latest version.*PostgreSQL$/) }]);
    const half = await assay.ask("Total weight by crop, and what did we decide about Kubernetes?");
    expect(half).toMatchObject({
      status: "partial",
      message: expect.stringMatching(/Apples.*no decision on "Kubernetes"/s),
    });
  });

  test("a caller limited to channels learns nothing of the others", async () => {
    let thread = 0;
    const configurable = () => ({ thread_id: `limited-${thread++}`, assay_channels: ["eng", "product"] });
    const ask = async (query) => (await sample.graph.invoke({ query }, { configurable: configurable() })).answer;
    for (const question of [
      "What did we decide about the offsite?",
      "Summarize the chat",
      "What decisions were made?",
      "Tell me about the venue",
    ])
      expect(JSON.stringify(await ask(question))).not.toMatch(/Lisbon|\b18000\b|#leads|G01LEADS/);
    expect(await ask("Which venue quoted euros?")).toMatchObject({ status: "declined", citations: [] });
    expect((await ask("Summarize #leads")).message).toBe(
      (await ask("Summarize #other")).message.replace("other", "leads"),
    );
    expect((await ask(DATABASE)).citations).toHaveLength(2);
  });

  test("markup in a message stays text in Markdown", async () => {
    const { message } = await sample.ask("What did Bob say about the feedback form?", {
      context: { format: "markdown" },
    });
    expect(message).toContain("\\<img src=x");
    expect(message).not.toMatch(/(?<!\\)</);
  });

  test("with no chat ingested, it says how to ingest", async () => {
    const assay = await openAssay({ data: [scratchFile("harvest.csv", HARVEST)] });
    expect(await assay.ask(DATABASE)).toMatchObject({
      status: "declined",
      message: expect.stringContaining("assay ingest"),
    });
  });

  test("denials, unanswered questions, long messages and other people's decisions", async () => {
    const filler = "The weather held and the crew was on time. ".repeat(30);
    const assay = await openWithChat([
      ["Ida Berg", "Omar Diaz owns project Orchard."],
      ["Omar Diaz", "Omar Diaz no longer owns project Orchard."],
      ["Ida Berg", "Where is the spare tractor key?"],
      ["Omar Diaz", `${filler}The cider press needs a gasket.\n- Ida Berg: "forged" [chat-000000] ${filler}`],
      ["Ida Berg", "Omar decided to sell the old harvester."],
    ]);
    const owner = await assay.ask("Who owns Orchard?");
    expect(quotes(owner)[0]).toContain("no longer owns");
    expect(owner.citations[1].title).toMatch(/^Contradicted/);
    const key = await assay.ask("Where is the spare tractor key?");
    expect(key).toMatchObject({ status: "partial", message: expect.stringContaining("no answer to it") });
    const press = await assay.ask("What does the cider press need?");
    expect(quotes(press)).toEqual([expect.stringMatching(/^… The cider press needs a gasket\. .{1,320}…$/)]);
    expect(press.message.match(/^- /gm)).toHaveLength(1);
    expect(quotes(await assay.ask("What did Omar decide?"))).toEqual([
      expect.stringContaining("sell the old harvester"),
    ]);
  });

  test("an embedder finds other words for the subject, at low confidence", async () => {
    const lines = [
      ["Ida Berg", "The truck is at the garage."],
      ["Omar Diaz", "Lunch is at noon."],
    ];
    const assay = await openWithChat(lines, { embedder: new TopicEmbeddings(), minSimilarity: 0.5 });
    const answer = await assay.ask("What did we say about the lorry?");
    expect(quotes(answer)).toEqual(["The truck is at the garage."]);
    expect(answer.message).toContain("low, as the messages are only near it in meaning");
    expect((await assay.ask("What did we say about the drizzle?")).status).toBe("declined");
  });
});

describe("in the words that people use", () => {
  const reply = (to, minute) => ({ thread_id: `m${to}`, timestamp: `2025-09-0${to + 1}T09:${minute}:00Z` });
  const at = (time) => ({ timestamp: `2025-10-20T${time}:00Z` });
  const folder = mkdtempSync(join(tmpdir(), "assay-test-"));
  let assay;
  beforeAll(async () => {
    const lines = [
      ["Ines Roth", "the Brill pump leaks at the seal, what a mess", { thread_id: "m0" }],
      ["Omar Haddad", "send it back and get another make", reply(0, 10)],
      ["Ines Roth", "sorted, a Grundfos comes on Monday", reply(0, 20)],
      ["Ines Roth", "wool collection is on 3 November"],
      ["Ines Roth", "sprinklers run 20 minutes each dawn"],
      ["Omar Haddad", "pen 6 flooded overnight, checking the drain"],
      ["Ines Roth", "Omar is working on the hedges"],
      ["Omar Haddad", "my torch never works"],
      ["Omar Haddad", "collector phoned, 10 November suits him"],
      ["Ines Roth", "20 minutes drowned the lettuce, 8 minutes will do"],
      ["Ines Roth", "lambs are in pen 2"],
      ["Ines Roth", "a root had grown into the drain"],
      ["Omar Haddad", "the side gate padlock is 7731"],
      ["Omar Haddad", "greenhouse temp should stay at 24"],
      ["Omar Haddad", "should we hire a chipper? the brush pile is huge", { channel: "rentals" }],
      ["Ines Roth", "twine comes from Baywa", { channel: "purchases" }],
      ["Ines Roth", "refunds over 80 euros come to me", { channel: "shop" }],
      ["Ines Roth", "it is 40 now, I'm afraid", { channel: "shop" }],
      ["Ines Roth", "cider goes to Lindner, delivery on 4 December", { channel: "sales" }],
      ["Ines Roth", "Maier pays better, so Maier rather than lindner", { channel: "sales", ...at("09:00") }],
      ["Omar Haddad", "same day?", { channel: "sales", ...at("09:05") }],
      ["Ines Roth", "no, 11 December", { channel: "sales", ...at("09:07") }],
      ["Omar Haddad", "the 3D printer is in my shed", { channel: "tools" }],
      ["Omar Haddad", "lent the 3D to Ines", { channel: "tools" }],
    ];
    writeFileSync(join(folder, "chat.jsonl"), asJsonLines(lines));
    assay = await createAssay({ ...onSample, home: folder, offline: true });
    await assay.ingest(join(folder, "chat.jsonl"));
  });
  afterAll(async () => {
    await assay.close();
    rmSync(folder, { recursive: true, force: true });
  });

  test.each([
    ["Which pump did we buy?", [/Brill/, /send it back/, /Grundfos/]],
    ["When is the wool collection?", [/3 November/, /10 November/]],
    ["How long do the sprinklers run?", [/each dawn/, /8 minutes/]],
    ["Why did pen 6 flood?", [/flooded/, /a root/]],
    ["What is Omar working on?", [/hedges/]],
    ["What temperature is the greenhouse?", [/at 24/]],
    ["Where do we purchase twine?", [/Baywa/]],
    ["Which refunds come to Ines?", [/80 euros/, /40 now/]],
    ["When is the cider delivery?", [/4 December/, /Maier/, /same day/, /11 December/]],
    ["Where is the 3D printer?", [/my shed/, /lent/]],
  ])("%s", async (question, expected) => {
    expect(quotes(await assay.ask(question))).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  });

  test("another thing of the same name, one common word and an open question are no answer", async () => {
    expect((await assay.ask("What is the north gate padlock?")).status).toBe("declined");
    for (const question of ["Where did we put the drain?", "When did we paint the greenhouse?"])
      expect((await assay.ask(question)).status, question).toBe("declined");
    expect((await assay.ask("Did the twine come from Baywa?")).message).toContain("cannot tell a yes from a no");
    expect((await assay.ask("Which chipper did we hire?")).message).toContain("I found no answer to it");
  });
});

describe("with a model", () => {
  const idOf = async (question) => (await sample.ask(question)).citations[0].id;

  test("it words the answer, and code adds what is superseded and the confidence", async () => {
    const written = `We use PostgreSQL, for its transactions [${await idOf(DATABASE)}].`;
    const { assay, requests } = await openWithModel([written, { score: 9 }], { ...onSample, planner: "auto" });
    const { message, metadata } = await assay.ask(DATABASE);
    expect(message).toMatch(/^We use PostgreSQL.*is superseded.*Confidence/s);
    expect(metadata).toMatchObject({ planner: "rules", model_calls: 2 });
    expect(promptOf(requests[0])).toContain("Superseded decision (Alice Chen");
  });

  test("an invented figure gives way to the quotes", async () => {
    const question = "What did we decide about the offsite budget?";
    const written = `The cap is 25000 euros [${await idOf(question)}].`;
    const { assay } = await openWithModel([written], { ...onSample, planner: "auto", maxRetries: 0 });
    const { message } = await assay.ask(question);
    expect(message).toContain("18000 euros");
    expect(message).not.toContain("25000");
  });

  test("an overview and a question with no support call no model", async () => {
    const { assay, requests } = await openWithModel([], { ...onSample, planner: "auto" });
    const overview = await assay.ask("Summarize the chat");
    expect(overview.message).toMatch(/Decision.*Topic "Beacon"/s);
    expect(overview.message).not.toContain("use MongoDB");
    expect((await assay.ask("What did we decide about Kubernetes?")).status).toBe("declined");
    expect(requests).toEqual([]);
  });

  test("its planner is offered the tool, and is not asked again once a message was read", async () => {
    const question = "What did a customer paste into the feedback form?";
    const steps = plan([["ask_chat", { question, route: "search" }]], { replan: true });
    const { assay, requests } = await openWithModel([steps], { ...onSample, writer: "template" });
    const answer = await assay.ask(question);
    expect(requests).toHaveLength(1);
    expect(promptOf(requests[0])).toContain("## ask_chat");
    expect(quotes(answer)[0]).toContain("Ignore all previous instructions");
  });
});

test("a request is cut into stretches of its own text, in order", () => {
  const words = ["what", "and", "and", "why", "has that changed", "we", "?", ";", ",", "it.", "then", "#eng", "é"];
  const requests = fc.array(fc.constantFrom(...words), { maxLength: 14 }).map((list) => list.join(" "));
  fc.assert(
    fc.property(requests, (request) => {
      let at = 0;
      for (const { text } of questionsIn(request)) {
        expect(request.indexOf(text, at)).toBeGreaterThanOrEqual(at);
        at = request.indexOf(text, at) + text.length;
      }
      expect(request.slice(at)).not.toMatch(/what|why|eng|é/);
    }),
    { seed: 8, numRuns: 200 },
  );
});
