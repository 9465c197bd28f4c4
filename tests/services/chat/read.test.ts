import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { zipSync } from "fflate";
import iconv from "iconv-lite";
import { describe, expect, onTestFinished, test } from "vitest";
import { readExport } from "../../../services/chat/read/index.js";
import { fromSlack } from "../../../services/chat/read/slack-markup.js";
import { fromTeams } from "../../../services/chat/read/teams-markup.js";
import { parseJson } from "../../../services/chat/read/text.js";
import { Message } from "../../../state/chat.js";
import { LIMITS } from "../../../state/limits.js";

const SEEDED = { seed: 8, numRuns: 60 };
const SAMPLES = "examples/chat-formats";
const bytesOf = (content) =>
  Buffer.from(
    typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, 1),
  );

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), "assay-read-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytesOf(content));
  }
  return folder;
}
const fileOf = (name, content) => join(folderOf({ [name]: content }), name);
const zipOf = (files, options = {}) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, bytesOf(data)])), options));

async function read(path, options = {}) {
  const batches = [];
  for await (const batch of readExport(path, { timeZone: "UTC", ...options })) batches.push(batch);
  const all = (key) => batches.flatMap((batch) => batch[key]);
  for (const message of all("messages").slice(0, 50)) expect(Message.parse(message)).toEqual(message);
  return { messages: all("messages"), members: all("members"), deleted: all("deleted"), skipped: all("skipped") };
}
const contentsOf = async (path) => (await read(path)).messages.map(({ content }) => content);
const refusal = (path, message) =>
  expect(read(path)).rejects.toMatchObject({ code: "bad_input", message: expect.stringMatching(message) });

const plain = (id, more = {}) => ({
  id,
  channel: "c",
  author: "Ann",
  timestamp: "2025-03-04T10:00:00Z",
  text: "Hi",
  ...more,
});
const lines = (...records) =>
  records.map((record) => (typeof record === "string" ? record : JSON.stringify(record))).join("\n");
const said = (second, more = {}) => ({
  type: "message",
  ts: `174108240${second}.000100`,
  user: "U1",
  text: "Hi",
  ...more,
});
const slack = (records, more = {}) => ({
  "users.json": [{ id: "U1", name: "ann", real_name: "Ann Lee" }],
  "channels.json": [{ id: "C1", name: "eng" }],
  "eng/2025-03-04.json": records,
  ...more,
});
const sample = (name) => JSON.parse(readFileSync(join(SAMPLES, name), "utf8"));

describe("Slack", () => {
  const files = (prefix = "") =>
    Object.fromEntries(
      readdirSync("examples/chat", { recursive: true })
        .filter((name) => name.endsWith(".json"))
        .map((name) => [prefix + name, readFileSync(join("examples/chat", name))]),
    );

  test("the sample has its people, threads, edits, mentions and links, and no bot or system message", async () => {
    const { messages, members, skipped } = await read("examples/chat");
    const find = (words) => messages.find(({ content }) => content.includes(words));
    expect([messages.length, members.length, skipped]).toEqual([43, 4, []]);
    expect(members[0]).toEqual({ id: "U01ACHEN", name: "Alice Chen", aliases: ["alice.chen", "alice"] });
    expect(find("Thanks!")).toMatchObject({
      author: "Carla Duarte",
      timestamp: "2025-03-05T08:30:00.000Z",
      thread_id: "1741082400.000100",
      link: "https://slack.com/archives/C01ENG/p1741163400000100?thread_ts=1741082400.000100",
    });
    expect(find("**1200 messages**").edited_at).toBe("2025-03-20T15:24:00.000Z");
    expect(find("@Alice Chen could you").mentions).toEqual([{ name: "Alice Chen", id: "U01ACHEN" }]);
    expect(find("Deploy 412") ?? find("has joined")).toBeUndefined();
  });

  test.each([
    ["a zip", () => fileOf("export.zip", zipOf(files()))],
    [
      "a misnamed zip of its folder, from a Mac",
      () => fileOf("export", zipOf({ ...files("Acme/"), "__MACOSX/Acme/eng/._2025-03-03.json": "x" })),
    ],
    [
      "a zip too large to hold",
      () => fileOf("export.zip", zipOf({ ...files(), "talk.mp4": new Uint8Array(65 << 20) }, { level: 0 })),
    ],
    ["a zip with backslashes", () => fileOf("export.zip", zipOf(files("Acme\\")))],
    [
      "a folder with Slack's logs",
      () => folderOf({ ...files("Acme/"), "Acme/integration_logs.json": [{ user_id: "U1", channel: "eng" }] }),
    ],
  ])("%s reads as the folder does", async (_, make) => {
    expect(await read(make())).toEqual(await read("examples/chat"));
  });

  test("a name in UTF-8 is read, though the archive does not flag it and its accents are decomposed", async () => {
    const zip = zipOf({ "cafe\u0301/2025-03-04.json": [said(0)], "channels.json": [{ id: "C1", name: "café" }] });
    zip.writeUInt16LE(0, zip.indexOf("PK\x01\x02") + 8);
    const [message] = (await read(fileOf("export.zip", zip))).messages;
    expect(message).toMatchObject({ channel: "café", link: expect.stringContaining("/C1/") });
  });

  test("one channel's folder, or one day, is named after the folder", async () => {
    const folder = folderOf(slack([said(0, { user_profile: { real_name: "Ann Lee" } })]));
    for (const path of ["eng", "eng/2025-03-04.json"]) {
      expect((await read(join(folder, path))).messages).toMatchObject([{ channel: "eng", author: "Ann Lee" }]);
    }
  });

  test("on Enterprise Grid, channels of one name stay apart", async () => {
    const team = (name, id) => ({
      [`teams/${name}/channels.json`]: [{ id, name: "general" }],
      [`teams/${name}/general/2025-03-04.json`]: [said(0)],
    });
    const users = { "org_users.json": [{ id: "U1", real_name: "Ann Lee" }] };
    const { messages, skipped } = await read(folderOf({ ...users, ...team("a", "C1"), ...team("b", "C2") }));
    expect(messages.map(({ channel, author }) => [channel, author])).toEqual([
      ["general", "Ann Lee"],
      ["general (C2)", "Ann Lee"],
    ]);
    expect(skipped).toEqual([]);
  });

  test("a channel keeps its first name when it is renamed, whoever takes that name", async () => {
    const owners = new Map();
    const renamed = [];
    const storedAs = async (channels) => {
      const days = Object.keys(channels).map((name) => [`${name}/2025-03-04.json`, [said(0)]]);
      const list = Object.entries(channels).map(([name, id]) => ({ id, name }));
      const folder = folderOf({ "channels.json": list, ...Object.fromEntries(days) });
      const { messages } = await read(folder, { owners, onRenamed: (...names) => renamed.push(names) });
      return messages.map(({ channel }) => channel);
    };
    expect(await storedAs({ eng: "C0AAAAAAA", ops: "C1" })).toEqual(["eng", "ops"]);
    expect(await storedAs({ eng: "C0BBBBBBB", old: "C0AAAAAAA" })).toEqual(["eng (C0BBBBBBB)", "eng"]);
    expect(await storedAs({ hr: "C1", ops: "C0BBBBBBB" })).toEqual(["hr", "eng (C0BBBBBBB)"]);
    expect(renamed).toEqual([
      ["old", "eng"],
      ["ops", "eng (C0BBBBBBB)"],
    ]);
  });

  test("JSON lines of two workspaces keep their channels of one name apart, deletions too", async () => {
    const [north, south] = [{ workspace: "north" }, { workspace: "south" }];
    const gone = { id: "2", channel: "c", deleted: true, ...south };
    const text = lines(plain("1", north), plain("1", south), plain("2", north), gone);
    const { messages, deleted } = await read(fileOf("chat.jsonl", text));
    expect(messages.map(({ channel }) => channel)).toEqual(["c", "c (south)", "c"]);
    expect(deleted).toEqual([{ channel: "c (south)", message_id: "2" }]);
  });

  test("an edit names the message that it changes, and a deleted message is not passed on", async () => {
    const { messages, deleted } = await read(
      folderOf(
        slack([
          said(0),
          said(1, { subtype: "message_deleted", deleted_ts: said(0).ts }),
          said(3, { subtype: "message_changed", message: said(2, { text: "One" }) }),
          said(5, { subtype: "message_changed", original_ts: said(4).ts, text: "Two" }),
        ]),
      ),
    );
    expect(deleted).toEqual([{ channel: "eng", message_id: said(0).ts }]);
    expect(messages).toMatchObject([
      { message_id: said(2).ts, content: "One", edited_at: "2025-03-04T10:00:03.000Z" },
      { message_id: said(4).ts, content: "Two", edited_at: "2025-03-04T10:00:05.000Z" },
    ]);
  });

  test("a malformed message is skipped by file and line, and a damaged day costs no other", async () => {
    const day = `[\n${JSON.stringify(said(0, { text: '[,"\n' }))},\n{"user": "U1"},\n\nnull,\n${JSON.stringify(said(1))}]`;
    const { messages, skipped } = await read(folderOf(slack(day, { "eng/2025-03-05.json": '[\n{"ts": 1\n"x"}]' })));
    expect(messages).toHaveLength(2);
    expect(skipped).toEqual([
      { file: "eng/2025-03-04.json", line: 3, reason: 'Its "ts" is missing or malformed.' },
      { file: "eng/2025-03-04.json", line: 5, reason: "It is not a message." },
      { file: "eng/2025-03-05.json", reason: expect.stringContaining("not valid JSON near line 3") },
    ]);
  });

  test("a malformed reaction costs no message", async () => {
    const day = [said(0, { reactions: [{ name: "ok", count: "2" }] }), said(1, { reactions: "none" })];
    const { messages } = await read(folderOf(slack(day)));
    expect(messages.map(({ reactions }) => reactions)).toEqual([[{ name: "ok", count: 2 }], undefined]);
  });

  test("no file's token is kept, and a shared message is a quotation", async () => {
    const url = "https://files.slack.com/files-pri/T1-F1/plan.pdf";
    const message = said(0, {
      text: `<${url}?t=xoxe-1|plan>`,
      files: [{ id: "F1", name: "plan.pdf", url_private: `${url}?t=xoxe-1` }],
      attachments: [{ is_share: true, text: "Ship it" }, { text: "A link's preview" }],
    });
    expect((await read(folderOf(slack([message])))).messages).toMatchObject([
      { content: `[plan](${url})\n\n> Ship it`, attachments: [{ name: "plan.pdf", url }] },
    ]);
  });

  test.each([
    ["*yes* and ~no~, but `*code*` and 2*3*4", "**yes** and ~~no~~, but `*code*` and 2*3*4"],
    ["<!here> see <#C9|ops>, <mailto:a@b.example|a@b.example>", "@here see #ops, a@b.example"],
    ["<https://a.example/?x=1&amp;y=2|a [b]>", "[a \\[b\\]](https://a.example/?x=1&y=2)"],
    ["<javascript:go()|here>", "<javascript:go()|here>"],
    ["&lt;@U1&gt; &amp;lt;", "<@U1> &lt;"],
  ])("%s", (text, content) => {
    expect(fromSlack(text, () => undefined)).toEqual({ content });
  });
});

describe("Discord", () => {
  const thread = (type) => ({
    ...sample("discord.json"),
    channel: { id: "77", type, categoryId: "900000000000000002", category: "art", name: "maps" },
  });

  test("messages have their authors, edits, replies and links", async () => {
    const { messages, members } = await read(join(SAMPLES, "discord.json"));
    expect(messages).toMatchObject([
      {
        channel: "art",
        author: "Inès Kaya",
        timestamp: "2025-03-04T10:00:00.000Z",
        edited_at: "2025-03-04T10:02:00.000Z",
        mentions: [{ name: "Omar", id: "22" }],
        reactions: [{ name: "thumbsup", count: 2 }],
        link: "https://discord.com/channels/900000000000000001/900000000000000002/900000000000000011",
      },
      { author: "Omar", thread_id: "900000000000000011" },
    ]);
    expect(members).toContainEqual({ id: "22", name: "Omar", aliases: ["omar.b"] });
  });

  test.each([
    ["GuildPublicThread", "art"],
    ["GuildPrivateThread", "art/maps"],
  ])("a %s is stored under %s", async (type, channel) => {
    const { messages } = await read(folderOf({ "a.json": thread(type), "b.json": sample("discord.json") }));
    expect(messages[0]).toMatchObject({ channel, thread_id: "77" });
    expect(messages[2].channel).toBe("art");
  });

  test("raw mentions, forwards, saved files, bots and ids that lost digits", async () => {
    const channel = sample("discord.json");
    const [, first] = channel.messages;
    channel.messages = [
      { ...first, content: "<@22> <:ok:5>", forwardedMessage: { content: "Old news" } },
      {
        ...first,
        id: "2",
        content: "",
        attachments: [{ url: "art.json_Files\\my%20notes-1F.txt", fileName: "my notes.txt" }],
      },
      { ...first, id: "3", author: { ...first.author, isBot: true } },
      { ...first, id: 2 ** 60 },
    ];
    const folder = folderOf({ "art.json": channel, "art.json_Files/my notes-1F.txt": "Ink is low." });
    const { messages, skipped } = await read(join(folder, "art.json"));
    expect(messages).toMatchObject([
      { content: "@Omar :ok:\n\n> Old news" },
      { attachments: [{ text: "Ink is low." }] },
    ]);
    expect(skipped).toMatchObject([{ file: "art.json", reason: expect.stringContaining('"id"') }]);
    expect(JSON.stringify(channel, null, 1).split("\n")[skipped[0].line]).toContain(String(2 ** 60));
  });
});

describe("Teams", () => {
  test("messages have their channel's name, replies, mentions and edits", async () => {
    const { messages, skipped } = await read(join(SAMPLES, "teams"));
    expect(skipped).toEqual([]);
    expect(messages).toMatchObject([
      {
        channel: "Depot",
        author: "Søren Lund",
        content: "Vans\n\nWe decided to lease **two** electric vans. @Mira Osei has the quotes.",
        mentions: [{ name: "Mira Osei", id: "b2" }],
        reactions: [{ name: "like", count: 2 }],
      },
      { author: "Mira Osei", thread_id: "1741082400000", edited_at: "2025-03-04T10:12:00.000Z" },
    ]);
  });

  test("a page, an array, a page on each line and a message on each line are the same", async () => {
    const page = sample("teams/depot.json");
    const expected = await read(join(SAMPLES, "teams/depot.json"));
    expect(expected.messages[0].channel).toBe("19:depot@thread.tacv2");
    for (const content of [page.value, lines(page, { value: [] }), lines(...page.value)]) {
      expect(await read(fileOf("teams.json", content))).toEqual(expected);
    }
  });

  test("a deleted or malformed message costs none of its replies", async () => {
    const [root] = sample("teams/depot.json").value;
    const gone = await read(fileOf("t.json", [{ ...root, deletedDateTime: "2025-03-05T00:00:00Z" }]));
    expect(gone).toMatchObject({ deleted: [{ message_id: root.id }], messages: [{ author: "Mira Osei" }] });
    const broken = await read(fileOf("t.json", [{ ...root, body: null }]));
    expect(broken).toMatchObject({ skipped: [{ line: 2 }], messages: [{ author: "Mira Osei" }] });
  });

  test.each([
    ["<ul><li>one</li><li><i>two </i>more</li></ul>", "- one\n- _two_ more"],
    ['<a href="https://a.example/x">this</a> <a href="javascript:go()">that</a>', "[this](https://a.example/x) that"],
    ["<codeblock><code>if a:<br>&nbsp; b</code></codeblock>", "```\nif a:\n  b\n```"],
    ["<blockquote><p>a</p><p>b</p></blockquote>c", "> a\n> b\n\nc"],
    ["<table><tr><td>a</td><td>1</td></tr><tr><td>b</td><td>2</td></tr></table>", "a | 1\nb | 2"],
    ['<script>go()</script>&lt;b&gt; <emoji alt="🙂"></emoji><img src="https://a.example/x">', "<b> 🙂"],
    ['<at id="0">Mira</at> and <at id="1">Mira</at>', "@Mira and @Mira"],
  ])("%s", (html, markdown) => {
    expect(fromTeams(html, () => "b2")).toBe(markdown);
  });

  test("no word is lost, however the elements nest", () => {
    const tag = fc
      .constantFrom("b", "p", "li", "td", "a", "at", "blockquote", "pre", "x")
      .chain((name) => fc.constantFrom(`<${name}>`, `</${name}>`));
    fc.assert(
      fc.property(fc.array(tag, { maxLength: 80, size: "max" }), (tags) => {
        const text = fromTeams(tags.map((each, index) => `${each}w${index};`).join(""), () => undefined);
        expect(text.match(/w\d+;/g) ?? []).toEqual(tags.map((_, index) => `w${index};`));
      }),
      SEEDED,
    );
  });
});

describe("JSON lines", () => {
  const text = readFileSync(join(SAMPLES, "messages.jsonl"), "utf8");
  const records = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  test.each([
    ["a byte order mark, CRLF and blank lines", "a.jsonl", `\uFEFF\r\n${text.replaceAll("\n", "\r\n\r\n")}`],
    ["CR alone", "a.json", text.replaceAll("\n", "\r")],
    ["a comma after each line", "a.jsonl", text.replaceAll("\n", ",\n")],
    ["colour codes", "a.jsonl", text.replace("decided", "\\u001b[32mdecided\\u001b[0m\\u0000")],
    ["a name typed another way", "a.jsonl", text.replace("Zoë Marchand", "Zoe\u0308\u00a0Marchand")],
    ["UTF-16", "a.jsonl", iconv.encode(text, "utf-16")],
    ["Windows-1252", "a.jsonl", iconv.encode(text, "windows-1252")],
    ["another extension", "a.txt", text],
    ["an array", "a.jsonl", records],
    ["an array on one line", "a.json", JSON.stringify(records)],
    ["an object round the array", "a.json", { messages: records }],
    ["a day's name", "2025-03-04.json", records],
    ["a zip", "a.zip", zipOf({ "a.jsonl": text })],
  ])("%s changes nothing", async (_, name, content) => {
    expect(await read(fileOf(name, content))).toEqual(await read(join(SAMPLES, "messages.jsonl")));
  });

  test("a file that was cut off within a character keeps its accents", async () => {
    const cut = Buffer.from(`${text}{"text": "é`).subarray(0, -1);
    const { messages, skipped } = await read(fileOf("a.jsonl", cut));
    expect([messages[0].author, skipped[0].line]).toEqual(["Zoë Marchand", 4]);
  });

  test.each([
    ["2025-03-04 11:00:00", "2025-03-04T10:00:00.000Z"],
    ["2025/03/04 10:00:00 UTC", "2025-03-04T10:00:00.000Z"],
    ["2025-03-04 12:00:00 +0200", "2025-03-04T10:00:00.000Z"],
    ["Tue, 04 Mar 2025 10:00:00 GMT", "2025-03-04T10:00:00.000Z"],
    [1741082400.123, "2025-03-04T10:00:00.123Z"],
    [1741082400000, "2025-03-04T10:00:00.000Z"],
    ["2025-02-30T10:00:00Z", undefined],
    ["03/04/2025 10:00", undefined],
    ["202503041000", undefined],
  ])("the time %s is %s", async (timestamp, expected) => {
    const path = fileOf("a.jsonl", lines(plain("1"), plain("2", { timestamp })));
    const { messages, skipped } = await read(path, { timeZone: "Europe/Paris" });
    expect([messages[1]?.timestamp, skipped.length]).toEqual([expected, expected ? 0 : 1]);
  });

  test("each bad line is counted, with a reason that does not quote it", async () => {
    const content = lines(
      '{"id": "secret',
      plain(1),
      "",
      plain("2", { author: " " }),
      "7",
      plain("3", { text: "x".repeat(100_001) }),
    );
    const { messages, skipped } = await read(fileOf("a.json", content));
    expect(messages).toMatchObject([{ message_id: "1" }]);
    expect(skipped.map(({ line, reason }) => `${line}: ${reason}`)).toEqual([
      "1: It is not valid JSON.",
      '4: Its "author" is missing or malformed.',
      expect.stringMatching(/^5: It is not a Slack/),
      '6: Its "text" is over the limit of 100,000 characters.',
    ]);
  });

  test("a deletion holds for the whole export, and only a web address is a link", async () => {
    const content = lines(
      { id: "1", channel: "c", deleted: true },
      plain("1"),
      plain("2", { link: "javascript:go()" }),
    );
    const { messages, deleted } = await read(fileOf("a.jsonl", content));
    expect(deleted).toEqual([{ channel: "c", message_id: "1" }]);
    expect(messages.map(({ message_id, link }) => [message_id, link])).toEqual([["2", undefined]]);
  });

  test("a large file comes in bounded batches, and stops when cancelled", async () => {
    const many = Array.from({ length: 9000 }, (_, id) => plain(id, { text: "é€😀".repeat(9) }));
    const path = fileOf("a.zip", zipOf({ "a.jsonl": lines(...many) }));
    expect(await contentsOf(path)).toEqual(many.map((record) => record.text));
    const stop = new AbortController();
    const batches = readExport(path, { timeZone: "UTC", signal: stop.signal });
    expect((await batches.next()).value.messages).toHaveLength(2000);
    stop.abort();
    await expect(batches.next()).rejects.toMatchObject({ name: "AbortError" });
  });

  test("any text survives, except what no database can hold", () => {
    const unit = fc.constantFrom("\\", "u", "0000", "d83d", '"', "\0", "\ud83d", "\ude00", "é");
    fc.assert(
      fc.property(fc.string({ unit }), (words) => {
        const escaped = JSON.stringify(words).replace(
          /[^ -~]/g,
          (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`,
        );
        expect(parseJson(escaped)).toBe(words.replace(/[\0\p{Cs}]/gu, ""));
      }),
      { ...SEEDED, numRuns: 300 },
    );
  });
});

test("a field of any shape costs its own message at most", async () => {
  const formats = [
    [said(1, { files: [], edited: null, subtype: null, reactions: [] }), (bad) => [said(0), bad]],
    [plain("2", { attachments: [], edited_at: null, link: null }), (bad) => [plain("1"), bad]],
    [sample("teams/depot.json").value[0], (bad, good) => ({ value: [good, bad] })],
    [sample("discord.json").messages[1], (bad, good) => ({ ...sample("discord.json"), messages: [good, bad] })],
  ];
  const path = fileOf("2025-03-04.json", "");
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...formats),
      fc.nat(),
      fc.jsonValue({ maxDepth: 2 }),
      async ([good, wrap], index, value) => {
        const keys = Object.keys(good);
        writeFileSync(path, bytesOf(wrap({ ...good, [keys[index % keys.length]]: value }, good)));
        expect((await read(path)).messages.length).toBeGreaterThan(0);
      },
    ),
    { ...SEEDED, numRuns: 150 },
  );
});

describe("attachments", () => {
  const PNG = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
  const pdfOf = (words) => {
    const stream = `BT /F1 12 Tf 20 100 Td (${words}) Tj ET`;
    const objects = [
      "<</Type/Catalog/Pages 2 0 R>>",
      "<</Type/Pages/Kids[3 0 R]/Count 1>>",
      "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
      `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ];
    return `%PDF-1.4\n${objects.map((body, index) => `${index + 1} 0 obj\n${body}\nendobj\n`).join("")}trailer\n<</Root 1 0 R>>\n%%EOF`;
  };
  const withFiles = (files) => {
    const attached = Object.keys(files).map((name, index) => ({ id: `F${index}`, name }));
    const saved = attached.map(({ id, name }) => [`__uploads/${id}/${name}`, files[name]]);
    return fileOf("export.zip", zipOf(slack([said(0, { files: attached })], Object.fromEntries(saved))));
  };
  const textsOf = ({ messages }) => messages[0].attachments.map(({ text }) => text);

  test("a PDF is read, and one that cannot be is listed while its message stays", async () => {
    const files = {
      "a.pdf": pdfOf("The lease ends in May."),
      "b.pdf": "%PDF-",
      "c.pdf": pdfOf(""),
      "d.json": "{",
      "e.png": PNG,
    };
    const found = await read(withFiles(files));
    expect(textsOf(found)).toEqual(["The lease ends in May.", undefined, undefined, undefined, undefined]);
    expect(found.skipped).toEqual([
      { file: "__uploads/F1/b.pdf", reason: "The PDF is damaged. Its message was kept." },
      { file: "__uploads/F2/c.pdf", reason: expect.stringContaining("holds no text") },
    ]);
  });

  test("a text that is cut says so", async () => {
    const [text] = textsOf(await read(withFiles({ "a.txt": "x".repeat(60_000) })));
    expect(text).toBe(`${"x".repeat(50_000)}\n\n[The rest was not read.]`);
  });

  test("an image is described once, and not again by a later import", async () => {
    const seen = [];
    const describeImage = async ({ name, mediaType }) => `A chart, call ${seen.push([name, mediaType])}`;
    const path = withFiles({ "a.jpg": PNG, "b.png": "<html>" });
    const first = await read(path, { describeImage });
    expect(textsOf(first)).toEqual(["A chart, call 1", undefined]);
    expect(await read(path, { describeImage, stored: async () => first.messages })).toEqual(first);
    expect(seen).toEqual([["a.jpg", "image/png"]]);
  });

  test("a vision model that is down is soon left alone", async () => {
    let calls = 0;
    const describeImage = () => Promise.reject(new Error(`Down ${++calls}`));
    const images = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`${index}.png`, PNG]));
    const { messages, skipped } = await read(withFiles(images), { describeImage });
    expect([messages.length, skipped.length]).toEqual([1, 20]);
    expect(calls).toBeLessThan(8);
  });

  test("none is read from outside the export", async () => {
    const folder = folderOf({ "private.txt": "Private", "export/own.txt": "Own" });
    const paths = ["own.txt", "../private.txt", join(folder, "private.txt"), "link.txt"];
    symlinkSync(join(folder, "private.txt"), join(folder, "export/link.txt"));
    writeFileSync(
      join(folder, "export/a.jsonl"),
      lines(plain("1", { attachments: paths.map((path) => ({ name: "a.txt", path })) })),
    );
    expect(textsOf(await read(join(folder, "export")))).toEqual(["Own", undefined, undefined, undefined]);
    expect(textsOf(await read(join(folder, "export/a.jsonl")))).toEqual(paths.map(() => undefined));
  });
});

describe("refusals", () => {
  const good = { "a.jsonl": lines(plain("1")) };
  const altered = (change) => {
    const zip = zipOf(good, { level: 0 });
    change(zip, zip.indexOf("PK\x01\x02"));
    return zip;
  };

  test.each([
    ...["../b.json", "a/../../b.json", "/b.json", "C:\\b.json", "..\\b.json"].map((name) => [
      `the path ${name}`,
      zipOf({ ...good, [name]: "[]" }),
      /leaves its folder/,
    ]),
    [
      "too much to unpack",
      altered((zip, at) => {
        zip.writeUInt16LE(8, at + 10);
        zip.writeUInt32LE(LIMITS.unpackedBytes + 1, at + 24);
      }),
      /limit of 1 GB/,
    ],
    [
      "a password",
      altered((zip, at) => {
        zip.writeUInt16LE(1, at + 8);
        zip.writeUInt16LE(8, at + 10);
      }),
      /password/,
    ],
    ["a changed byte", altered((zip) => zip.write("B", zip.indexOf("Ann"))), /damaged/],
    ["no end", zipOf(good).subarray(0, 60), /damaged or incomplete/],
    ["only another archive", zipOf({ "inner.zip": zipOf(good) }), /archive within the export/],
  ])("an archive with %s", async (_, zip, message) => {
    await refusal(fileOf("export.zip", zip), message);
  });

  test("an entry that unpacks to more than it declares", async () => {
    const zip = zipOf({ "a.jsonl": " ".repeat(1 << 20) });
    zip.writeUInt32LE(10, zip.indexOf("PK\x01\x02") + 24);
    await refusal(fileOf("export.zip", zip), /damaged/);
  });

  test("a file past a limit, before any message is given", async () => {
    const archive = fileOf("export.zip", zipOf(good));
    truncateSync(archive, LIMITS.fileBytes + 1);
    await refusal(archive, /limit of 2 GB/);
    const folder = folderOf({ ...good, "b.json": "[" });
    truncateSync(join(folder, "b.json"), LIMITS.jsonBytes + 1);
    await expect(readExport(folder, { timeZone: "UTC" }).next()).rejects.toThrow(/b.json is over the limit of 256 MB/);
  });

  test.each([
    ["a.jsonl", " \n", /is empty/],
    ["a.csv", "id,text\n1,Hi", /not JSON/],
    ["a.html", "<html>", /HTML/],
    ["a.json", { name: "x" }, /not a Slack, Discord or Teams export/],
    ["a.json", '{\n"guild": {', /not valid JSON/],
    ["a.jsonl", lines(plain("1", { text: undefined })), /line 1: Its "text" is missing/],
  ])("%s with %j", async (name, content, message) => {
    await refusal(fileOf(name, content), message);
  });

  test("a missing path and a folder with no export", async () => {
    await refusal(join(folderOf({}), "gone.zip"), /does not exist/);
    await refusal(folderOf({ "notes.txt": "Hi" }), /holds no JSON files/);
  });
});
