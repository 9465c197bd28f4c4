import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { extractClaims } from "../../../services/chat/extract/claims.js";
import { CHAT, readGraph, resolveGraph, syncGraph } from "../../../services/chat/graph/index.js";
import { findEntities, historyOf, neighbours } from "../../../services/chat/graph/walk.js";
import { readExport } from "../../../services/chat/read/index.js";
import { relationshipStore } from "../../../services/relationships/index.js";
import { loadSettings } from "../../../services/settings.js";
import { type ChatGraph, Claims, EntityKind, type Member, type Message } from "../../../state/chat.js";
import { startModelServer } from "../../support/model-server.js";
import { NAMES, setUp } from "../models/set-up.js";

const UTC = { timeZone: "UTC" };
const SEEDED = { seed: 8, numRuns: 100 };
type Said = string | Partial<Message>;

const messagesOf = (said: Said[]): Message[] =>
  said.map((one, day) => ({
    platform: "plain",
    channel: "eng",
    message_id: `m${day}`,
    author: "Carla Duarte",
    timestamp: new Date(Date.UTC(2025, 2, day + 1, 9)).toISOString(),
    content: "",
    ...(typeof one === "string" ? { content: one } : one),
  }));
const graphOf = async (said: Said[], members: Member[] = []) =>
  resolveGraph((await extractClaims(messagesOf(said), UTC)).claims, members);
const nameOf = (graph: ChatGraph, id: string) => graph.entities.find((entity) => entity.id === id)?.name;
const idOf = (graph: ChatGraph, name: string) => graph.entities.find((entity) => entity.name.includes(name))?.id ?? "";
const linesOf = (graph: ChatGraph, relationships = graph.relationships) =>
  relationships.map(
    ({ from, type, to, contradicted }) =>
      `${nameOf(graph, from)} ${type} ${nameOf(graph, to)}${contradicted ? " !" : ""}`,
  );
const statedIn = (graph: ChatGraph) => linesOf(graph).filter((line) => !/MENTIONS|DECIDED|ABOUT/.test(line));
const ofKind = (graph: ChatGraph, kind: string) => graph.entities.filter((entity) => entity.kind === kind);
const namesOf = (entities: { name: string }[]) => entities.map(({ name }) => name);

const sample = { messages: [] as Message[], members: [] as Member[] };
for await (const batch of readExport("examples/chat", UTC)) {
  sample.messages.push(...batch.messages);
  sample.members.push(...batch.members);
}
const { claims: sampleClaims } = await extractClaims(sample.messages, UTC);
const workspace = resolveGraph(sampleClaims, sample.members);

/** The part of the chat store that the graph reads, over a list that a test may change. */
function readerOf(messages: Message[], members: Member[]) {
  const within = (channels?: string[]) => messages.filter(({ channel }) => channels?.includes(channel) ?? true);
  return {
    version: async () => JSON.stringify(messages),
    members: async () => members,
    claims: async (channels) => (await extractClaims(within(channels), UTC)).claims,
    channels: async (channels) => [{ authors: within(channels).map(({ author }) => author) }],
  };
}

describe("the sample workspace", () => {
  it("merges three spellings of one person and keeps two Alices apart", () => {
    expect(namesOf(ofKind(workspace, "Person")).sort()).toEqual([
      "Alice Chen",
      "Alice Novak",
      "Bob Iyer",
      "Carla Duarte",
    ]);
    const said = (name: string) =>
      workspace.relationships
        .filter(({ from, to }) => [from, to].includes(idOf(workspace, name)))
        .map(({ context }) => context);
    for (const spelling of ["@alice can", "alice.chen is", "Alice Chen works"]) {
      expect(said("Alice Chen").join("\n")).toContain(spelling);
      expect(said("Alice Novak").join("\n")).not.toContain(spelling);
    }
  });

  it("has what is plainly said, and nothing from a question", () => {
    expect(statedIn(workspace).filter((line) => !line.includes("SUPERSEDES"))).toEqual([
      "Alice Novak LEADS customer research",
      "Bob Iyer OWNS Beacon",
      "Beacon DEPENDS_ON Kafka",
      "Alice Chen WORKS_ON Beacon",
    ]);
    expect(namesOf(ofKind(workspace, "Technology")).sort()).toEqual(["Kafka", "MongoDB", "PostgreSQL"]);
  });

  it("shows the reversed decision as superseded, from either end", () => {
    const history = historyOf(workspace, idOf(workspace, "use MongoDB"));
    expect(history.map(({ decision }) => decision.properties.status)).toEqual(["superseded", "current"]);
    expect(history[0].supersededBy?.name).toContain("to PostgreSQL");
    expect(history[1].decided).toMatchObject([{ from: idOf(workspace, "Alice Chen"), source: { channel: "eng" } }]);
    expect(historyOf(workspace, history[1].decision.id)).toEqual(history);
    expect(historyOf(workspace, idOf(workspace, "offsite budget"))).toHaveLength(1);
  });

  it("gives the same graph in any order", () => {
    const shuffled = fc.shuffledSubarray(sampleClaims, { minLength: sampleClaims.length });
    fc.assert(
      fc.property(
        shuffled,
        (claims) => void expect(resolveGraph(claims, sample.members.toReversed())).toEqual(workspace),
      ),
      SEEDED,
    );
  });

  it.each([
    ["What does Alice do?", ["Alice Chen", "Alice Novak"]],
    ["what does alice.chen work on", ["Alice Chen"]],
    ["Ask Novak", ["Alice Novak"]],
    ["who owns beacn or Baecon", ["Beacon"]],
    ["Is postgres Bob's?", ["Bob Iyer", "PostgreSQL"]],
    ["Who owns Lighthouse?", []],
  ])("finds the names in: %s", (text, names) => {
    expect(namesOf(findEntities(workspace, text).filter(({ kind }) => kind !== "Decision")).sort()).toEqual(names);
  });

  it("finds decisions by their words, the later first", () => {
    expect(namesOf(findEntities(workspace, "What did we decide about the DB?"))).toEqual([
      expect.stringContaining("to PostgreSQL"),
      expect.stringContaining("use MongoDB"),
    ]);
  });

  it("walks one or two hops, and never on through a mention", () => {
    const near = (hops: number) => namesOf(neighbours(workspace, idOf(workspace, "Kafka"), hops).entities);
    expect(near(1)).toEqual(["Beacon"]);
    expect(near(2)).toEqual(["Beacon", "Bob Iyer", "Alice Chen"]);
    expect(namesOf(neighbours(workspace, idOf(workspace, "Alice Novak"), 2).entities)).not.toContain("Beacon");
  });
});

describe("relationships by rule", () => {
  it.each([
    ["Beacon is owned by Dana Wu.", ["Dana Wu OWNS Beacon"]],
    ["I'm working on the billing service this week", ["Carla Duarte WORKS_ON billing service"]],
    ["**Dana** and @omar work on project Atlas", ["Dana WORKS_ON Atlas", "omar WORKS_ON Atlas"]],
    ["Atlas uses postgres, Redis and k8s.", ["Atlas USES PostgreSQL", "Atlas USES Redis", "Atlas USES Kubernetes"]],
    ["Dana owns Atlas and Omar owns Beacon.", ["Dana OWNS Atlas", "Omar OWNS Beacon"]],
    ["Dana owns Atlas and reports to Omar.", ["Dana OWNS Atlas", "Dana REPORTS_TO Omar"]],
    ["FYI, Atlas is still blocked by the security review.", ["Atlas BLOCKED_BY security review"]],
    ["Zoë O'Brien no longer owns Atlas.", ["Zoë O'Brien NOT_OWNS Atlas"]],
    ["Atlas doesn't use Redis", ["Atlas NOT_USES Redis"]],
    ["Does Dana own Atlas?", []],
    ["If Dana owns Atlas, we are fine.", []],
    ["Sure, Dana owns Atlas /s", []],
    ["Dana should own Atlas.", []],
    ["Dana used to own Atlas.", []],
    ["It depends on Dana.", []],
    ["Success depends on Atlas.", []],
    ["Dana works on Fridays.", []],
    ["Dana owns Omar's laptop.", []],
    ["The fix for Atlas depends on Kafka.", []],
    ["Nobody owns Atlas.", []],
    ["> Dana owns Atlas\n```\nDana owns Atlas\n```", []],
  ])("%s", async (text, expected) => {
    expect(statedIn(await graphOf([text]))).toEqual(expected);
  });

  it("takes no address, file, package or crowd for a person", async () => {
    const text = "@here mail dana@example.com about index.ts, @types/node and `@Override`, e.g. at docs.example.com";
    expect((await graphOf([text])).entities).toEqual([]);
  });

  it.each([
    ["We decided to use Redis.", "Carla Duarte DECIDED"],
    ["It was decided to use Redis.", "Carla Duarte DECIDED"],
    ["Dana decided to use Redis.", "Dana DECIDED"],
    ["The customer decided to use Redis.", "Carla Duarte REPORTED"],
    ["They have decided to use Redis.", "Carla Duarte REPORTED"],
  ])("credits the right person: %s", async (text, start) => {
    expect(linesOf(await graphOf([text]))[0]).toBe(`${start} ${text}`);
  });

  it("dates a relative day from its message", async () => {
    const [decision] = ofKind(await graphOf(["Yesterday we decided to use Redis."]), "Decision");
    expect(decision.name).toBe("Yesterday (2025-02-28) we decided to use Redis.");
  });

  it("gives well-formed claims and no loose link for any text", async () => {
    const words =
      "We decided to not use from Dana @dana dana.wu I Atlas Redis owns uses and , . the project 3 __proto__ 🙂 \n".split(
        " ",
      );
    const text = fc.array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...words) }, fc.string()), {
      maxLength: 14,
    });
    await fc.assert(
      fc.asyncProperty(fc.array(text, { size: "medium" }), async (texts) => {
        const { claims } = await extractClaims(messagesOf(texts.map((parts) => parts.join(" "))), UTC);
        const graph = resolveGraph(Claims.array().parse(claims), []);
        const ids = new Set(graph.entities.map(({ id }) => id));
        expect(ids.size).toBe(graph.entities.length);
        expect(graph.relationships.filter(({ from, to }) => !ids.has(from) || !ids.has(to))).toEqual([]);
      }),
      SEEDED,
    );
  });
});

describe("aliases", () => {
  const spellings = [
    "Alice owns Atlas.",
    "@alice leads Beacon.",
    "alice.chen works on Comet.",
    "@achen works on Delta.",
  ];
  const full = { author: "Alice Chen", content: "I work on Echo." };

  it("merge with no list of members, whichever comes first", async () => {
    for (const said of [
      [...spellings, full],
      [full, ...spellings],
    ])
      expect(namesOf(ofKind(await graphOf(said), "Person")).sort()).toEqual(["Alice Chen", "Carla Duarte"]);
  });

  it("give a first name that fits two people to neither", async () => {
    const graph = await graphOf([full, "Alice Novak leads Beacon.", "Alice owns Atlas."]);
    expect(statedIn(graph).at(-1)).toBe("Alice OWNS Atlas");
    expect(ofKind(graph, "Person").at(-1)?.properties).toEqual({ ambiguous: "yes" });
  });

  it("keep namesakes apart by their ids", async () => {
    const graph = await graphOf(["U1", "U2"].map((author_id) => ({ ...full, author_id })));
    expect(ofKind(graph, "Person").map(({ properties }) => properties.member)).toEqual(["U1", "U2"]);
  });

  it("tell a person who uses something from a project", async () => {
    const graph = await graphOf(["Bob uses Figma."], sample.members);
    expect(graph.entities).toMatchObject([{ kind: "Person", name: "Bob Iyer" }, { kind: "Technology" }]);
  });
});

describe("a later decision", () => {
  const statusesOf = async (said: Said[]) =>
    ofKind(await graphOf(said), "Decision").map(({ properties }) => properties.status);
  const decided = (text: string) => (/^[a-z]/.test(text) ? `We decided ${text}.` : text);

  it.each([
    ["to use MongoDB for the database", "to use Postgres for the database instead"],
    ["to use Mongo for billing", "to switch the database from MongoDB to PostgreSQL because of transactions"],
    ["We're going with Jira.", "Decision: replace Jira with Linear."],
    ["to use Redis for sessions", "not to use Redis after all"],
    ["to use Redis for sessions", "to drop Redis in favour of Memcached"],
    ["on Kafka for the queue", "We chose RabbitMQ over Kafka for the queue."],
    ["to use MongoDB for orders", "We are reversing the MongoDB decision and going with PostgreSQL."],
    ["to use MongoDB for orders", "to switch to PostgreSQL"],
    ["We picked Heroku for hosting.", "We decided to migrate off Heroku to AWS."],
    ["on a price of $20 per seat", "to raise the price to $25 per seat"],
    ["to use tabs for indentation", "to use spaces for indentation instead"],
    ["not to use GraphQL", "to use GraphQL after all"],
    ["to use Acme for payroll", "We agreed to go with Paywell for payroll."],
    ["to cap the offsite budget at 18,000 euros", "to raise the offsite budget to 20000 euros"],
    ["to launch on 2 June", "to move the launch to 9 June"],
    ["to launch Beacon on 2 June", "to postpone the Beacon launch until July"],
    ["to hold the offsite in Lisbon", "to hold the offsite in Porto"],
    ["to hold the offsite in Lisbon", "to cancel the offsite"],
    ["to hold the retro on Monday", "to move the retro from Monday to Thursday"],
    ["to shorten the onboarding flow to three steps", "not to shorten the onboarding flow"],
    ["that the deadline is 3 May", "that the deadline is now 10 May"],
    ["to hold the fair at the Corn Exchange", "We'll do the fair at the Town Hall instead."],
    ["Decision: we deliver every Friday.", "From next week we deliver on Mondays instead."],
    ["We're going with Paywell for payroll", "Scratch that, we'll keep payroll in house"],
    ["to order wooden crates for the market", "Actually forget the wooden crates, we'll use sacks"],
    ["that the shop opens six days a week", "We're dropping to five days a week at the shop"],
    ["For the vans let's go with Hertz, they are close", "Change of plan: Hertz is out, we're moving to Sixt"],
  ])("supersedes: %s / %s", async (...pair) => {
    expect(await statusesOf(pair.map(decided))).toEqual(["superseded", "current"]);
  });

  it.each([
    ["to use PostgreSQL for the database", "to use Postgres for the database"],
    ["to use PostgreSQL for the database", "to back up the database at 02:00"],
    ["to use MongoDB for the billing database", "to use ClickHouse for the analytics database"],
    ["to use Redis for sessions", "to switch the queue from Redis to Kafka"],
    ["to use React for the frontend", "to use TypeScript for the frontend"],
    ["to use Stripe for payments", "to also use PayPal for payments"],
    ["to use feature flags for the launch", "to use a press release for the launch"],
    ["to add support for French", "to add support for German"],
    ["to launch the app in France", "to launch the app in Germany"],
    ["to start the beta on 2 June", "to end the beta on 9 July"],
    ["to hold the offsite in Lisbon", "to hold the offsite in September"],
    ["to hold the retro on Monday", "to move the demo from Monday to Thursday"],
    ["to cap the offsite budget at 18000 euros", "to cap the hiring budget at 90000 euros"],
    ["to use Redis for sessions", "not to drop Redis"],
    ["We're going with Paywell for payroll", "Scratch that, we'll meet at noon"],
    ["that the shop opens six days a week", "We're dropping to two deliveries a week"],
    ["not to drop Redis", "to use Redis"],
    ["to use Redis", "against dropping Redis"],
    ["to use Redis", "to drop Kafka, not Redis"],
    ["to use Redis", "that we will not be dropping Redis"],
    ["to use Redis for sessions", "not to switch from Redis to Memcached"],
    ["to use Redis for sessions", "not to use Redis for the queue"],
    ["to switch from Jira to Linear", "to export the old tickets from Jira to CSV"],
    ["to use Postgres for orders", "to copy the orders from Postgres to BigQuery"],
    ["to use Postgres for orders", "to remove Postgres backups older than a year"],
    ["to use Postgres for orders", "to drop the Postgres replica"],
  ])("leaves standing: %s / %s", async (...pair) => {
    expect(await statusesOf(pair.map(decided))).toEqual(["current", "current"]);
  });

  it("of another channel supersedes only when it says that something changes", async () => {
    const first = "We decided to use Vue for the frontend.";
    const elsewhere = (content: string) => statusesOf([first, { channel: "mobile", content }]);
    expect(await elsewhere("We decided to use React for the frontend.")).toEqual(["current", "current"]);
    expect(await elsewhere("We decided to switch the frontend to React.")).toEqual(["superseded", "current"]);
  });

  it("supersedes nothing when it could mean either of two", async () => {
    for (const turns of [
      ["to use MongoDB for orders", "to use SQLite for tests", "to switch to MySQL"],
      ["to start the beta on 2 June", "to end the beta on 9 July", "to move the beta to 16 June"],
    ])
      expect(await statusesOf(turns.map(decided))).toEqual(["current", "current", "current"]);
  });

  it("can be reversed in turn, and takes a restated one with it", async () => {
    const turns = ["to use MongoDB", "to use MongoDB", "to move from MongoDB to MySQL", "to go back to MongoDB"];
    const graph = await graphOf(turns.map(decided));
    const history = historyOf(graph, ofKind(graph, "Decision")[0].id);
    expect(history.map(({ supersededBy }) => supersededBy?.properties.message_id)).toEqual([
      "m2",
      "m2",
      "m3",
      undefined,
    ]);
  });
});

describe("contradictions", () => {
  it.each([
    [
      ["Dana owns Atlas.", "Omar took over Atlas."],
      [true, false],
    ],
    [
      ["Dana owns Atlas.", "Omar also owns Atlas."],
      [false, false],
    ],
    [
      ["Dana owns Atlas.", "Dana and Omar own Atlas."],
      [false, false, false],
    ],
    [
      ["Dana works on Atlas.", "Omar works on Atlas."],
      [false, false],
    ],
    [
      ["Dana works on Atlas.", "Dana no longer works on Atlas."],
      [true, false],
    ],
    [
      ["Dana reports to Omar.", "Omar reports to Dana."],
      [true, false],
    ],
    [["Atlas uses MySQL.", "We decided to move Atlas from MySQL to Postgres."], [true]],
    [["Atlas uses MySQL.", "We decided to move Beacon from MySQL to Postgres."], [false]],
  ])("%s", async (said, flags) => {
    expect(statedIn(await graphOf(said)).map((line) => line.endsWith("!"))).toEqual(flags);
  });
});

it("knows someone who only chats", async () => {
  const graph = await readGraph({ chat: readerOf(messagesOf(["Morning all."]), []) }, undefined);
  expect(namesOf(findEntities(graph, "What did Carla say?"))).toEqual(["Carla Duarte"]);
});

describe("a reader of some channels", () => {
  const messages = messagesOf([
    "We decided to use MongoDB for the database. Dana owns Atlas.",
    { channel: "leads", author: "Dana Quill", content: "We decided to drop MongoDB. I own project Nightjar." },
  ]);
  const chat = readerOf(messages, [{ id: "U9", name: "Dana Quill", aliases: ["dquill"] }]);

  it("sees no name, alias or reversal of another", async () => {
    expect(JSON.stringify(await readGraph({ chat }, undefined))).toMatch(/superseded/);
    const graph = await readGraph({ chat }, ["eng"]);
    expect(statedIn(graph)).toEqual(["Dana OWNS Atlas"]);
    expect(JSON.stringify(graph)).not.toMatch(/quill|U9|Nightjar|leads|supersede/i);
    expect(await readGraph({ chat }, ["eng"])).toBe(graph);
    expect((await readGraph({ chat }, [])).entities).toEqual([]);
  });
});

describe("the relationship store", () => {
  function open() {
    const home = mkdtempSync(join(tmpdir(), "assay-graph-"));
    const relationships = relationshipStore(loadSettings({ home }, {}));
    onTestFinished(() => relationships.close().then(() => rmSync(home, { recursive: true })));
    return relationships;
  }
  async function dump(relationships) {
    const space = relationships.space(CHAT);
    const types = [...new Set(workspace.relationships.map(({ type }) => type))];
    const rows = await Promise.all([
      ...EntityKind.options.map((kind) => space.find({ kind })),
      ...types.map(space.links),
    ]);
    return rows
      .flat()
      .map((row) => JSON.stringify(row))
      .sort();
  }

  it("is left alone when nothing changed, and after a deletion equals one that never had the message", async () => {
    const messages = [...sample.messages];
    const [chat, relationships, fresh] = [readerOf(messages, sample.members), open(), open()];
    await syncGraph({ chat, relationships });
    expect(await relationships.space(CHAT).links("SUPERSEDES")).toHaveLength(1);
    const version = await relationships.space(CHAT).version();
    await syncGraph({ chat, relationships });
    expect(await relationships.space(CHAT).version()).toBe(version);

    for (const words of ["to PostgreSQL", "works on Beacon"])
      messages.splice(
        messages.findIndex(({ content }) => content.includes(words)),
        1,
      );
    await syncGraph({ chat, relationships });
    await syncGraph({ chat, relationships: fresh });
    expect(await dump(relationships)).toEqual(await dump(fresh));
    expect((await dump(relationships)).join()).not.toMatch(/PostgreSQL|superseded|WORKS_ON/);
  });
});

describe("with a model", () => {
  async function extract(said: Said[], replies) {
    const server = await startModelServer({ provider: "openai", replies });
    const { claims, warnings } = await extractClaims(messagesOf(said), { ...UTC, model: modelOf(server) });
    return { graph: resolveGraph(claims, []), warnings, requests: server.requests };
  }
  const modelOf = ({ env }) => setUp({ modelName: NAMES.openai }, env).model;
  const owns = (message: number, quote: string, person: string, more = {}) => ({
    ...{ message, quote, confidence: 0.9, type: "OWNS", denied: false },
    ...{ from: { kind: "Person", name: person }, to: { kind: "Project", name: "Atlas" }, ...more },
  });

  it("adds what the messages bear out, and drops the rest", async () => {
    const said = [
      "Atlas is Dana's baby these days.",
      "If Omar looks after Atlas, fine.",
      "Atlas is not Lena's any more.",
    ];
    const relationships = [
      owns(1, said[0], "Dana"),
      owns(1, said[0], "Zed"),
      owns(1, "Dana runs Atlas.", "Dana", { type: "LEADS" }),
      owns(1, said[0], "Dana", { type: "WORKS_ON", confidence: 0.5 }),
      owns(1, said[0], "Dana", { type: "LOVES" }),
      owns(2, "Omar looks after Atlas", "Omar"),
      owns(3, said[2], "Lena"),
      owns(9, said[0], "Dana"),
    ];
    const { graph, warnings } = await extract(said, [{ decisions: [], relationships }]);
    expect([statedIn(graph), warnings]).toEqual([["Dana OWNS Atlas"], []]);
  });

  it("finds a loosely worded reversal, at the higher bar for decisions", async () => {
    const said = [
      "We decided to use MongoDB for the database.",
      "Right, Mongo is out and Postgres it is.",
      "Redis it is, then.",
    ];
    const decisions = [
      {
        message: 2,
        quote: said[1],
        confidence: 0.8,
        subject: "",
        chosen: "Postgres",
        replaced: "Mongo",
      },
      { message: 3, quote: said[2], confidence: 0.65, subject: "", chosen: "Redis", replaced: "" },
    ];
    const { graph } = await extract(said, [{ decisions, relationships: [] }]);
    expect(ofKind(graph, "Decision").map(({ properties }) => properties.status)).toEqual(["superseded", "current"]);
  });

  it("asks in batches, and keeps the rules' claims when a call fails", async () => {
    const said = ["Dana owns Atlas.", ...Array(29).fill("Nothing much to say here.")];
    const reply = ({ messages }) =>
      messages[0].content.includes("Dana") ? "Sorry." : { decisions: [], relationships: [] };
    const { graph, warnings } = await extract(said, [reply, reply]);
    expect(statedIn(graph)).toEqual(["Dana OWNS Atlas"]);
    expect(warnings).toEqual([expect.stringContaining("25 messages were found by rule alone")]);
  });

  it("stops when cancelled", async () => {
    await expect(
      extractClaims(messagesOf(["Dana owns Atlas."]), { ...UTC, signal: AbortSignal.abort() }),
    ).rejects.toThrow();
  });
});
