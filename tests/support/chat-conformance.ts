import { expect, onTestFinished, test } from "vitest";
import { deleteChat } from "../../services/chat/delete.js";
import { findMessages } from "../../services/chat/find.js";
import { CHAT, readGraph } from "../../services/chat/graph/index.js";
import { spaceOf } from "../../services/chat/search/entries.js";
import { wikiOf } from "../../services/chat/wiki/index.js";
import { ingest } from "../../src/ingest.js";
import { openRuntime } from "../../src/open-runtime.js";
import { EntityKind } from "../../state/chat.js";
import { AssayError } from "../../state/errors.js";
import { scratchFile, scratchFolder } from "./assay.js";
import { watchWrites } from "./chat-writes.js";
import { vectorOf } from "./search-conformance.js";

export const SAMPLE = "examples/chat";

export const said = (id, text, more = {}) => {
  const timestamp = new Date(Date.UTC(2025, 2, 3, 9, Number(id) || 0)).toISOString();
  return { id: String(id), channel: "eng", author: "Ida Berg", timestamp, text, ...more };
};
export const exportOf = (...lines) =>
  scratchFile("chat.jsonl", lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n"));
export const ref = (id, channel = "eng") => ({ channel, message_id: String(id) });
export const ids = (messages) => messages.map(({ message_id }) => message_id);

export const TALK = [
  said(1, "We decided to use PostgreSQL for the billing database."),
  said(2, "The nightly backup of the billing database takes about forty minutes.", { author: "Omar Haddad" }),
  said(3, "We decided to use Kafka for the Zanzibar event queue.", { channel: "leads", author: "Quentin Voss" }),
];

export async function openChat(options = {}) {
  const now = () => new Date("2025-11-03T12:00:00Z");
  const runtime = await openRuntime({ home: scratchFolder(), timeZone: "UTC", now, backoffMs: 1, ...options });
  let closed;
  const close = () => (closed ??= runtime.close());
  onTestFinished(close);
  return { ...runtime, close };
}

/** All that an ingest leaves, in each of the stores. */
export async function contentsOf(runtime) {
  const { chat, relationships } = runtime;
  const pending = await chat.pending();
  const space = relationships.space(CHAT);
  const messages = await chat.list({ limit: 10_000 });
  const types = new Set((await readGraph(runtime, undefined)).relationships.map(({ type }) => type));
  const sorted = (lists) =>
    lists
      .flat()
      .map((item) => JSON.stringify(item))
      .sort();
  const text = "database billing backup queue zanzibar decided launch";
  return {
    pending,
    messages,
    members: await chat.members(),
    facts: await chat.facts({}),
    claims: await chat.claims(),
    indexed: (await spaceOf(runtime).search({ text, limit: 1000 })).hits.map(({ id, text }) => [id, text]),
    entities: sorted(await Promise.all(EntityKind.options.map((kind) => space.find({ kind })))),
    links: sorted(await Promise.all([...types].map((type) => space.links(type)))),
    wiki: (await wikiOf(runtime, {})).pages,
  };
}

const search = async (runtime, text, options = {}) => ids((await findMessages(runtime, text, options)).hits);

/** `fresh` gives the settings of empty stores. Only the newest need be usable. */
export function chatConformance(fresh: () => Promise<object>) {
  const open = async (more = {}) => openChat({ ...(await fresh()), ...more });
  async function filled(...lines) {
    const runtime = await open();
    await ingest(runtime, exportOf(...lines), {});
    return runtime;
  }

  test("reads back messages, channels and facts, within the channels and times asked for", async () => {
    const runtime = await open();
    const { chat } = runtime;
    expect([await chat.version(), await chat.channels(), await chat.messages([ref(1)])]).toEqual(["", [], []]);
    await ingest(runtime, exportOf(...TALK), {});
    const [first, last] = TALK.map(({ timestamp }) => timestamp);
    expect(await chat.channels(["eng", "none"])).toEqual([
      { name: "eng", messages: 2, first, last, authors: ["Ida Berg", "Omar Haddad"] },
    ]);
    expect(ids(await chat.messages([ref(2), ref(3), ref(1), ref(3, "leads")]))).toEqual(["2", "1", "3"]);
    expect(ids(await chat.list({ limit: 2 }))).toEqual(["3", "2"]);
    expect(ids(await chat.list({ limit: 9, authors: ["Omar Haddad"] }))).toEqual(["2"]);
    expect(ids(await chat.list({ limit: 9, from: Date.parse(first), to: Date.parse(last) }))).toEqual(["1"]);
    const sources = async (found) => ids((await found).map(({ source }) => source));
    expect(await sources(chat.facts({ kinds: ["decision"] }))).toEqual(["3", "1"]);
    expect(await sources(chat.facts({ channels: ["eng"], limit: 1 }))).toEqual(["2"]);
    expect(await sources(chat.facts({ sources: [ref(1), ref(3, "leads")], channels: ["eng"] }))).toEqual(["1"]);
    expect(await sources(chat.claims(["leads"]))).toEqual(["3"]);
    const none = [
      chat.channels([]),
      chat.list({ channels: [], limit: 9 }),
      chat.facts({ channels: [] }),
      chat.claims([]),
    ];
    expect(await Promise.all(none)).toEqual([[], [], [], []]);
  });

  test("the conversation round a message keeps to its thread, and to the export's order within one moment", async () => {
    const { timestamp } = said(1, "");
    const main = ["9", "10", "8", "7"].map((id) => said(id, "main", { timestamp }));
    const replies = [21, 22, 23].map((id) => said(id, "reply", { thread_id: "8" }));
    const { chat } = await filled(...main, ...replies, said(30, "other", { channel: "leads" }));
    const around = await chat.around([ref(10), ref(8), ref(22), ref(23), ref(99)], 2);
    expect(around.map(({ before, after }) => `${ids(before)} | ${ids(after)}`)).toEqual([
      "9 | 8,7",
      " | 21,22",
      "8,21 | 23",
      "21,22 | ",
      " | ",
    ]);
  });

  test("any character is kept, in text and in names, and an id too long to index is skipped", async () => {
    const odd = "a\0b \ud800 '; DROP TABLE x; -- \"%_\\ 日本";
    const runtime = await open();
    const message = {
      ...ref(odd, odd),
      platform: "lines",
      author: odd,
      timestamp: said(1, "").timestamp,
      content: `walrus ${odd}`,
    };
    await runtime.chat.save({ messages: [message], members: [], deleted: [] }, { intentSize: 9 });
    const path = exportOf(said(1, "short"), said("x".repeat(400), "long"));
    expect(await ingest(runtime, path, {})).toMatchObject({ added: 1, skipped: 1, pending: [] });
    const [hit] = (await findMessages(runtime, "walrus", { channel: odd })).hits;
    expect(hit).toMatchObject(message);
    await runtime.chat.keep(odd, { odd });
    expect(await runtime.chat.kept(odd)).toEqual({ odd });
  });

  test("a second import adds only what is new, an edit replaces, and an older export undoes nothing", async () => {
    const runtime = await filled(...TALK);
    const version = await runtime.chat.version();
    expect(await ingest(runtime, exportOf(...TALK), {})).toMatchObject({ added: 0, unchanged: 3, facts: 0 });
    expect(await runtime.chat.version()).toBe(version);

    const edit = {
      ...TALK[2],
      text: "We decided to use Redis for the event queue.",
      edited_at: "2025-03-04T00:00:00Z",
    };
    const clash = { ...TALK[0], author: "Someone Else", timestamp: "2024-01-01T00:00:00Z" };
    const summary = await ingest(runtime, exportOf(TALK[1], edit, said(4, "Lunch?"), clash), {});
    expect(summary).toMatchObject({ added: 1, updated: 1, unchanged: 1, skipped: 1 });
    expect(summary.problems).toEqual([{ file: "chat.jsonl", reason: 'Another message in "eng" has the id "1".' }]);
    expect(await ingest(runtime, exportOf(...TALK), {})).toMatchObject({ updated: 0, unchanged: 3 });
    expect(JSON.stringify(await contentsOf(runtime))).not.toMatch(/zanzibar|kafka/i);
    expect(await search(runtime, "Redis")).toEqual(["3"]);
  });

  test("a message is not replaced by a later one of its author that reuses its id", async () => {
    const runtime = await filled(TALK[0]);
    const reused = { ...said(9, "Lunch?"), id: "1" };
    expect(await ingest(runtime, exportOf(reused), {})).toMatchObject({ updated: 0, skipped: 1 });
    expect(await runtime.chat.messages([ref(1)])).toMatchObject([{ content: TALK[0].text }]);
    const moved = { ...TALK[0], timestamp: reused.timestamp };
    expect(await ingest(runtime, exportOf(moved), {})).toMatchObject({ updated: 1, skipped: 0 });
  });

  test("channels of one name stay apart across imports", async () => {
    const runtime = await open();
    const teamOf = (channelId) =>
      exportOf(
        { id: channelId, displayName: "General", membershipType: "standard" },
        {
          id: "1",
          messageType: "message",
          createdDateTime: "2025-03-03T09:00:00Z",
          channelIdentity: { channelId },
          from: { user: { id: "u", displayName: "Ida Berg" } },
          body: { contentType: "text", content: `Notes of the ${channelId}` },
        },
      );
    for (const team of ["depot", "board", "board", "depot"]) await ingest(runtime, teamOf(team), {});
    const messages = await runtime.chat.list({ limit: 9 });
    expect(messages.map(({ channel, content }) => [channel, content])).toEqual([
      ["General (board)", "Notes of the board"],
      ["General", "Notes of the depot"],
    ]);
  });

  test("a renamed channel is not imported twice, and what was deleted from it stays away", async () => {
    const runtime = await open();
    const channelId = "19:depot@thread.tacv2";
    const said = (id) => ({
      id,
      messageType: "message",
      createdDateTime: `2025-03-03T09:0${id}:00Z`,
      channelIdentity: { channelId },
      from: { user: { id: "u", displayName: "Ida Berg" } },
      body: { contentType: "text", content: `Note ${id}` },
    });
    const named = (displayName, ...ids) =>
      exportOf({ id: channelId, displayName, membershipType: "standard" }, ...ids.map(said));
    await ingest(runtime, named("Depot", "1", "2"), {});
    await runtime.chat.remove({ channel: "Depot", message_id: "1" });
    expect(await ingest(runtime, named("Yard", "1", "2", "3"), {})).toMatchObject({
      added: 1,
      unchanged: 1,
      withheld: 1,
      warnings: ['The channel "Yard" was imported before as "Depot", and keeps that name here.'],
    });
    expect(await runtime.chat.channels()).toMatchObject([{ name: "Depot", messages: 2 }]);
  });

  test.each([
    ["message", ref(3, "leads")],
    ["channel", { channel: "#leads" }],
  ])("deleting a %s leaves what there would be without it, until it is restored", async (_, what) => {
    const without = await contentsOf(await filled(TALK[0], TALK[1]));
    const runtime = await filled(...TALK);
    const whole = await contentsOf(runtime);
    for (const part of ["facts", "claims", "indexed", "entities", "wiki"])
      expect(JSON.stringify(whole[part])).toContain("Zanzibar");
    await runtime.chat.keep("note", "Zanzibar");

    expect(await deleteChat(runtime, what)).toEqual({ deleted: 1, pending: [], warnings: [] });
    expect(await runtime.chat.kept("note")).toBeUndefined();
    expect(await ingest(runtime, exportOf(...TALK), {})).toMatchObject({ added: 0, withheld: 1 });
    expect(await contentsOf(runtime)).toEqual(without);
    expect(await ingest(runtime, exportOf(...TALK), { restore: true })).toMatchObject({ added: 1, withheld: 0 });
    expect(await contentsOf(runtime)).toEqual(whole);
  });

  test("a message that an export marks as deleted goes, and no older export brings it back", async () => {
    const runtime = await filled(TALK[0], TALK[1]);
    const marks = { messages: [], members: [], deleted: [ref(2), ref(3, "leads")] };
    expect((await runtime.chat.save(marks, { intentSize: 9 })).counts.deleted).toBe(1);
    expect(await ingest(runtime, exportOf(...TALK), {})).toMatchObject({ unchanged: 1, withheld: 2, pending: [] });
    expect(JSON.stringify(await contentsOf(runtime))).not.toMatch(/zanzibar|backup/i);
  });

  test("what is drawn late from a message that was deleted meanwhile is not kept", async () => {
    const runtime = await open();
    let deleting;
    const at = (moment) => {
      if (/before (facts|claims)/.test(moment)) deleting ??= deleteChat(runtime, { channel: "leads" });
      return deleting;
    };
    expect(await ingest(watchWrites(runtime, at), exportOf(...TALK), {})).toMatchObject({ added: 3, pending: [] });
    expect(JSON.stringify(await contentsOf(runtime))).not.toMatch(/zanzibar/i);
  });

  test("what another process edits or deletes during an ingest is not indexed as it was", async () => {
    const settings = { home: scratchFolder(), ...(await fresh()) };
    const [runtime, other] = [await openChat(settings), await openChat(settings)];
    async function at(moment) {
      if (moment !== "after messages") return;
      const [message] = await other.chat.messages([ref(2)]);
      const edit = { ...message, content: "walrus", edited_at: "2025-03-04T00:00:00.000Z" };
      await other.chat.save({ messages: [edit], members: [], deleted: [ref(3, "leads")] }, { intentSize: 9 });
    }
    await ingest(watchWrites(runtime, at), exportOf(...TALK), {});
    expect(JSON.stringify(await contentsOf(runtime))).not.toMatch(/zanzibar|backup/i);
    expect(await search(runtime, "walrus")).toContain("2");
  });

  test("a fact that repeats another message's words goes with that message", async () => {
    const runtime = await filled(
      said(1, "Zanzibar"),
      said(2, "The launch of it slips by two weeks because of the audit."),
    );
    const { chat } = runtime;
    const [fact] = await chat.facts({});
    await chat.save(
      { messages: await chat.messages([ref(2)]), members: [], deleted: [] },
      { intentSize: 9, redo: true },
    );
    const outbox = await chat.outbox();
    await outbox.record((await outbox.intents("facts"))[0], [
      { ...fact, text: "The launch of Zanzibar slips.", borrowed: ["1"] },
    ]);
    await ingest(runtime, undefined, {});
    expect(JSON.stringify((await contentsOf(runtime)).indexed)).toMatch(/audit.*Zanzibar/);
    await deleteChat(runtime, ref(1));
    expect(JSON.stringify(await contentsOf(runtime))).not.toMatch(/zanzibar/i);
    expect(await search(runtime, "audit")).toEqual(["2"]);
  });

  test("a store that fails is tried again, and what stays owed is done by the next ingest", async () => {
    const unbroken = await contentsOf(await filled(...TALK));
    const runtime = await open();
    const tries = { "before index": 0, "before graph": 0 };
    const failing = watchWrites(runtime, (moment) => {
      const fails = moment in tries && (++tries[moment] < 3 || moment === "before graph");
      if (fails) throw new AssayError("unavailable", "It is down.");
    });
    const summary = await ingest(failing, exportOf(...TALK), {});
    expect(summary).toMatchObject({ added: 3, pending: ["graph"], warnings: [expect.stringContaining("It is down.")] });
    expect(tries).toEqual({ "before index": 3, "before graph": 3 });
    expect(await search(runtime, "Zanzibar")).toEqual(["3"]);
    expect(await ingest(runtime, undefined, {})).toMatchObject({ pending: [], warnings: [] });
    expect(await contentsOf(runtime)).toEqual(unbroken);
  });

  test("with the embedder down keywords serve, and the next ingest embeds what waits", async () => {
    const embedded: string[] = [];
    let down = true;
    const embedQuery = async (text) => {
      if (down) throw new Error("It is down.");
      embedded.push(text);
      return vectorOf(text);
    };
    const embedder = { embedQuery, embedDocuments: (texts) => Promise.all(texts.map(embedQuery)) };
    const runtime = await open({ embedder, breakerFailures: 1000 });
    expect((await ingest(runtime, exportOf(...TALK), {})).warnings).toEqual([expect.stringContaining("by keyword")]);
    expect(await search(runtime, "Zanzibar")).toEqual(["3"]);
    down = false;
    expect((await ingest(runtime, undefined, {})).warnings).toEqual([]);
    expect(embedded).toEqual(expect.arrayContaining(TALK.map(({ text }) => text)));
  });

  test("two processes that ingest at once end as one does", async () => {
    const alone = await open();
    const { added } = await ingest(alone, SAMPLE, {});
    const unbroken = await contentsOf(alone);
    const settings = { home: scratchFolder(), ...(await fresh()) };
    const both = [await openChat(settings), await openChat(settings)];
    const summaries = await Promise.all(both.map((runtime) => ingest(runtime, SAMPLE, {})));
    expect(summaries[0].added + summaries[1].added).toBe(added);
    expect(await contentsOf(both[0])).toEqual(unbroken);
  });
}
