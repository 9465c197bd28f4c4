import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import fc from "fast-check";
import { Lexer, marked } from "marked";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { deleteChat } from "../../../services/chat/delete.js";
import { cluster } from "../../../services/chat/wiki/cluster.js";
import { writeWiki } from "../../../services/chat/wiki/folder.js";
import { summaryOf, topicsOf, wikiOf } from "../../../services/chat/wiki/index.js";
import { pathsIn } from "../../../services/chat/wiki/paths.js";
import { packagePath } from "../../../services/package.js";
import { ingest } from "../../../src/ingest.js";
import { openRuntime } from "../../../src/open-runtime.js";
import { run } from "../../src/cli/run.js";
import { scratchFile, scratchFolder } from "../../support/assay.js";

const SAMPLE = packagePath("examples/chat");

async function open(path, options = {}) {
  let ticks = 0;
  const now = () => new Date(Date.UTC(2025, 6, 1, 0, 0, ticks++));
  const runtime = await openRuntime({ home: scratchFolder(), timeZone: "UTC", backoffMs: 1, now, ...options });
  onTestFinished(() => runtime.close());
  if (path) await ingest(runtime, path, {});
  return runtime;
}

function exportOf(messages, first = 0) {
  const lines = messages.map((message, index) => ({
    id: `m${first + index}`,
    channel: "yard",
    author: "Ines Roth",
    timestamp: new Date(Date.UTC(2025, 0, 1, 0, first + index)).toISOString(),
    ...(typeof message === "string" ? { text: message } : message),
  }));
  return scratchFile("chat.jsonl", lines.map((line) => JSON.stringify(line)).join("\n"));
}

function tokensOf(markdown) {
  const tokens = [];
  marked.walkTokens(Lexer.lex(markdown, { gfm: false }), (token) => void tokens.push(token));
  return tokens;
}

const linksOf = ({ path, markdown }) =>
  tokensOf(markdown)
    .filter(({ type, href }) => type === "link" && !/^https?:/.test(href))
    .map(({ href }) => posix.join(posix.dirname(path), decodeURI(href)));

/** Every link leads to a page, and every page is linked. */
function expectLinked(pages) {
  expect([...new Set(pages.flatMap(linksOf))].sort()).toEqual(pages.map(({ path }) => path).sort());
}

const pageOf = (pages, start) => pages.find(({ path }) => path.startsWith(start)).markdown;
const idsOf = (topics) => topics.map(({ facts }) => facts.map(({ source }) => source.message_id).sort()).sort();

const CRANE = [
  "The harbour crane needs a fresh cable before the inspection.",
  "A cable for the harbour crane costs about 900 euros.",
  "The harbour crane lifts twelve tonnes at full reach.",
];
const PAYROLL = [
  "Payroll runs on the 25th through the outside bureau.",
  "The payroll bureau wants timesheets by the 20th.",
  "Overtime reaches payroll only from signed timesheets.",
];

describe("the sample workspace", () => {
  test("has pages of each kind, every link resolves, and every statement links to its message", async () => {
    const runtime = await open(SAMPLE);
    const { pages, warnings } = await wikiOf(runtime);
    expect(warnings).toEqual([]);
    expect(pages[0].path).toBe("index.md");
    expect(pages.map(({ path }) => path)).toEqual(
      expect.arrayContaining(["people/alice-chen.md", "people/alice-novak.md", "projects/beacon.md"]),
    );
    expectLinked(pages);

    const messages = await runtime.chat.list({ limit: 100 });
    const sections = pages.flatMap(({ markdown }) => markdown.split("\n## "));
    const lines = sections.filter((text) => /^(Key facts|Said|Decisions|Relationships|Supersede)/.test(text));
    const statements = lines.flatMap((text) => text.split("\n").filter((line) => line.startsWith("- ")));
    expect(statements.length).toBeGreaterThan(50);
    for (const line of statements) {
      const message = messages.find(({ link }) => line.endsWith(`(${link})`));
      expect(line).toMatch(new RegExp(`— \\[?${message.author}.* in #${message.channel}, `));
    }
    expect(pageOf(pages, "people/alice-novak")).toContain("Seven of the ten customers");
    expect(pageOf(pages, "people/alice-chen")).not.toContain("Seven of the ten customers");

    const topics = await topicsOf(runtime, undefined);
    for (const word of ["beacon", "onboarding", "offsite"]) {
      const { facts } = topics.find(({ title }) => title.toLowerCase().includes(word));
      expect(facts.filter(({ text }) => text.toLowerCase().includes(word)).length).toBeGreaterThan(facts.length / 2);
    }
  });

  test("marks a reversed decision wherever it shows, and leaves it out of the summary", async () => {
    const runtime = await open(SAMPLE);
    const { pages } = await wikiOf(runtime);
    const stating = pages.flatMap(({ markdown }) => markdown.match(/^- .*We decided to use MongoDB.*/gm) ?? []);
    expect(stating.length).toBeGreaterThan(2);
    for (const line of stating) expect(line).toMatch(/superseded \[?on 2025-05-12/);
    expect(pageOf(pages, "decisions/we-decided-to-use-mongodb")).toMatch(/## Superseded by\n\n.*PostgreSQL/);
    expect((await summaryOf(runtime, ["eng"])).decisions.map(({ text }) => text)).toEqual([
      expect.stringContaining("to PostgreSQL"),
    ]);
  });

  test("shows nothing of a channel that is out of reach, or deleted", async () => {
    const runtime = await open(SAMPLE);
    const all = async (channels) =>
      JSON.stringify([await wikiOf(runtime, { channels }), await summaryOf(runtime, channels)]);
    const secret = /lisbon|18000 euros|offsite|#leads|"leads"/i;
    expect(await all(undefined)).toMatch(secret);
    expect(await all(["eng", "product"])).not.toMatch(secret);
    expectLinked((await wikiOf(runtime, { channels: ["eng", "product"] })).pages);
    expect(await all(["leads"])).not.toMatch(/Novak|Beacon|MongoDB/);
    for (const channels of [[], ["nowhere"]]) expect((await wikiOf(runtime, { channels })).pages).toEqual([]);
    await deleteChat(runtime, { channel: "leads" });
    expect(await all(undefined)).not.toMatch(secret);
  });
});

test("a decision, an owner and a figure are shown with the later messages on them, from readable channels alone", async () => {
  const runtime = await open(
    exportOf([
      "We decided to lease the Liebherr for the north quay.",
      "We decided to paint the gate green.",
      "Omar Haddad owns project Lantern.",
      "The pontoon holds 18 boats even at the lowest tide.",
      "argh, 16",
      { author: "Omar Haddad", text: "Lantern is all yours, Ines" },
      { channel: "office", text: "the dealer laughed at us, so much for the Liebherr" },
      "The ferry company decided to raise its fares.",
    ]),
  );
  const { pages } = await wikiOf(runtime);
  const stating = pages.flatMap(({ markdown }) => markdown.match(/^- .*lease the Liebherr for.*/gm) ?? []);
  expect(stating.length).toBeGreaterThan(2);
  for (const line of stating) expect(line).toContain("discussed again later");
  expect(pageOf(pages, "decisions/we-decided-to-lease")).toMatch(
    /may have changed.*## Later messages\n\n- the dealer/s,
  );
  expect(pageOf(pages, "decisions/we-decided-to-paint")).toContain("a change in other words would be missed");
  expect(pageOf(pages, "decisions/index")).toMatch(/Reported decision.*ferry company/);
  expect(pageOf(pages, "projects/lantern")).toMatch(/Discussed again later.*owns.*\n.*Later message.*all yours/);
  expect(pageOf(pages, "people/ines-roth")).toMatch(/18 boats.*\n.*Later message.*argh, 16/);
  expect(JSON.stringify(await wikiOf(runtime, { channels: ["yard"] }))).not.toMatch(/dealer|Decision\S*, discussed/);
});

test("markup in a message, a name or a channel stays text", async () => {
  const markup = "<img src=x> [here](other.md) ![p](https://example.com/p.png) `code` <b>bold</b> &lt; \\";
  const odd = { author: "[Eve](../x.md) <i>", channel: "<u>a</u>](b", link: "javascript:void(0)" };
  const texts = [...CRANE, "We decided to paint the harbour crane"].map((text) => `${text.replace(".", "")} ${markup}`);
  const { pages } = await wikiOf(await open(exportOf(texts.map((text) => ({ text, ...odd })))));
  expectLinked(pages);
  const tokens = pages.flatMap(({ markdown }) => tokensOf(markdown));
  expect(tokens.filter(({ type }) => /html|image|code/.test(type))).toEqual([]);
  expect(tokens.filter(({ href }) => href?.includes(":"))).toEqual([]);
  expect(pageOf(pages, "topics/index")).toContain("facts");
  expect(pageOf(pages, "index")).toContain("\\<img src=x\\> \\[here\\](other.md)");
});

test("what a later message contradicts is marked on every page", async () => {
  const texts = [
    "Omar Haddad owns project Quayside, the new loading dock.",
    "Project Quayside needs a second ramp for the loading dock.",
    "Omar Haddad no longer owns project Quayside, the new loading dock.",
  ];
  const { pages } = await wikiOf(await open(exportOf([{ author: "Omar Haddad", text: "Hello" }, ...texts])));
  const stating = pages.flatMap(({ markdown }) => markdown.split("\n").filter((line) => line.includes(texts[0])));
  expect(stating.length).toBeGreaterThan(2);
  for (const line of stating) expect(line).toMatch(/^- \*\*Contradicted later/);
});

test("a topic that people took up comes before a larger one that merely recurs", async () => {
  const daily = [1, 2, 3, 4, 5].map((day) => ({
    text: `The canteen is serving lentil soup at counter ${day} again.`,
    timestamp: `2024-12-0${day}T12:00:00Z`,
  }));
  const topics = await topicsOf(await open(exportOf([...daily, ...CRANE])), undefined);
  expect(topics.map(({ facts }) => facts.length)).toEqual([3, 5]);
});

test("two people of one name have a page each", async () => {
  const workspace = scratchFolder();
  const write = (name, value) => writeFileSync(join(workspace, name), JSON.stringify(value));
  mkdirSync(join(workspace, "yard"));
  write("channels.json", [{ id: "C1", name: "yard" }]);
  write(
    "users.json",
    ["U1", "U2"].map((id) => ({ id, name: `sam${id}`, real_name: "Sam Lee", profile: { real_name: "Sam Lee" } })),
  );
  const texts = [CRANE[0], "We decided to sell the harbour crane this winter.", PAYROLL[0], PAYROLL[1]];
  write(
    "yard/2025-01-01.json",
    texts.map((text, at) => ({ type: "message", user: at < 2 ? "U1" : "U2", text, ts: `173570000${at}.000100` })),
  );
  const { pages } = await wikiOf(await open(workspace));
  const sams = pages.filter(({ title }) => title === "Sam Lee");
  expect(sams.map(({ markdown }) => [/crane/.test(markdown), /payroll/i.test(markdown)]).sort()).toEqual([
    [false, true],
    [true, false],
  ]);
});

test("any titles give distinct paths inside their folder", () => {
  const title = fc.oneof(
    fc.string({ unit: "binary", maxLength: 200 }),
    fc.constantFrom("CON", "index", "../..", "A", "a"),
  );
  const property = fc.property(fc.array(title), (titles) => {
    const subjects = titles.map((title, id) => ({ id: String(id), title }));
    const paths = [...pathsIn("people", subjects).values()];
    expect(new Set(paths.map((path) => path.toUpperCase())).size).toBe(titles.length);
    for (const path of paths) {
      expect(path).toMatch(/^people\/(?!con\.|index\.)[\p{L}\p{M}\p{N}-]+\.md$/u);
      expect(Buffer.byteLength(path)).toBeLessThan(250);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 100 });
});

describe("refreshing", () => {
  test("an ingest adds to the topics, a third fact makes one, and an unchanged store is only read", async () => {
    const runtime = await open(exportOf([...CRANE, ...PAYROLL.slice(0, 2)]));
    expect((await topicsOf(runtime, undefined)).map(({ title }) => title)).toEqual(["Harbour crane, cable"]);
    const more = [
      PAYROLL[2],
      ...["north", "south", "east"].map((side) => `The crane driver parks the harbour crane at the ${side} quay.`),
    ];
    await ingest(runtime, exportOf(more, 5), {});
    const reading = vi.spyOn(runtime.chat, "facts");
    const topics = await topicsOf(runtime, undefined);
    const { refreshedAt } = await wikiOf(runtime);
    expect(reading).not.toHaveBeenCalled();
    expect(topics[0].title).toBe("Harbour crane, cable");
    expect(idsOf(topics)).toEqual([
      ["m0", "m1", "m2", "m6", "m7", "m8"],
      ["m3", "m4", "m5"],
    ]);
    expect((await wikiOf(runtime, { refresh: true })).refreshedAt > refreshedAt).toBe(true);
    expect((await topicsOf(runtime, undefined))[0].title).not.toContain("cable");
  });

  test("a message deleted during a refresh is not kept in it", async () => {
    const runtime = await open(exportOf(CRANE));
    const { messages } = runtime.chat;
    vi.spyOn(runtime.chat, "messages").mockImplementationOnce(async (refs) => {
      const found = await messages(refs);
      await deleteChat(runtime, { channel: "yard", message_id: "m1" });
      return found;
    });
    await wikiOf(runtime, { channels: ["yard"], refresh: true });
    const keeping = vi.spyOn(runtime.chat, "kept");
    expect(JSON.stringify(await wikiOf(runtime, { channels: ["yard"] }))).not.toContain("900 euros");
    expect(await keeping.mock.results[0].value).toBeUndefined();
  });

  test("a busy channel crowds out neither a quiet one nor an old decision, and the cut is stated", async () => {
    const quiet = PAYROLL.map((text) => ({ text, channel: "office" }));
    const busy = Array.from({ length: 2100 }, (_, at) => `Lorry ${at} crossed the weighbridge with a load of gravel.`);
    const runtime = await open(exportOf([...quiet, "We decided to close the quarry on public holidays.", ...busy]));
    const [overview] = (await wikiOf(runtime)).pages;
    expect(overview.markdown).toMatch(/draw on 2,004 recent facts.*Payroll.*close the quarry/s);
  });

  test("an embedder groups by meaning, embeds a fact once, and gives way to words when it is down", async () => {
    const kinds = [/lorry|truck|van/i, /wages|salary|pay/i];
    const embedder = {
      isDown: false,
      seen: [],
      embedQuery: async (text) => [...kinds.map((kind) => Number(kind.test(text))), 0.2, Number(!/\d/.test(text))],
      async embedDocuments(texts) {
        if (this.isDown) throw new Error("connection refused");
        this.seen.push(...texts);
        return Promise.all(texts.map(this.embedQuery));
      },
    };
    const texts = [
      "Lorry 7 broke its axle outside the northern depot.",
      "Wages rise by 4 percent for apprentices from autumn.",
      "Truck 12 failed an emissions examination in Leeds.",
      "Salary reviews cover 30 clerks across both branches.",
      "Van 3 has worn tyres plus a cracked windscreen.",
      "Holiday pay accrues at 12 percent for casual staff.",
    ];
    const runtime = await open(exportOf(texts), { embedder });
    const shared = vi.spyOn(await runtime.search.embedder(), "embed");
    embedder.seen = [];
    await wikiOf(runtime, { refresh: true });
    expect(idsOf(await topicsOf(runtime, ["yard"]))).toEqual([
      ["m0", "m2", "m4"],
      ["m1", "m3", "m5"],
    ]);
    expect(embedder.seen.filter((text) => texts.includes(text))).toEqual([]);
    expect(shared).toHaveBeenCalled();
    embedder.isDown = true;
    const { pages, warnings } = await wikiOf(runtime, { refresh: true });
    expect(warnings).toEqual([expect.stringMatching(/by words alone.*connection refused/)]);
    expect(pageOf(pages, "people/ines")).toContain("Lorry 7");
  });
});

describe("the health check", () => {
  const spaceOf = (axes) => ({
    vectors: axes.map((axis) => ({ at: [axis], values: [1] })),
    dimensions: 3,
    threshold: 0.6,
  });
  test.each([
    [
      "merges two clusters of one topic",
      [0, 0, 0, 0, 0, 0],
      [
        [0, 1, 2],
        [3, 4, 5],
      ],
      [[0, 1, 2, 3, 4, 5]],
    ],
    [
      "splits a cluster of two topics",
      [0, 0, 0, 1, 1, 1],
      [[0, 1, 2, 3, 4, 5]],
      [
        [0, 1, 2],
        [3, 4, 5],
      ],
    ],
    ["lets go of a member that does not fit", [0, 0, 0, 0, 2], [[0, 1, 2, 3, 4]], [[0, 1, 2, 3]]],
    ["dissolves a cluster that fell below three", [0, 0, 1], [[0, 1]], []],
  ])("%s", async (_name, axes, earlier, wanted) => {
    expect(await cluster(spaceOf(axes), earlier)).toEqual(wanted);
  });
});

describe("assay wiki", () => {
  test("keeps a folder current, and never changes a file that the user wrote or edited", async () => {
    const runtime = await open(SAMPLE);
    const folder = join(scratchFolder(), "team wiki");
    const wiki = (...more) => run(["wiki", folder, "--home", runtime.settings.home, "--time-zone", "UTC", ...more]);
    const read = (path) => readFileSync(join(folder, path), "utf8");
    expect(await wiki()).toMatchObject({ code: 0, out: expect.stringContaining("0 unchanged, 0 removed") });
    for (const { path, markdown } of (await wikiOf(runtime)).pages) expect(read(path)).toContain(markdown);
    writeFileSync(join(folder, "index.md"), read("index.md").replaceAll("\n", "\r\n"));
    expect(JSON.parse((await wiki("--json")).out)).toMatchObject({ written: 0, removed: 0, edited: [] });

    writeFileSync(join(folder, "topics/notes.md"), "Mine.");
    appendFileSync(join(folder, "people/bob-iyer.md"), "Likes tea.");
    await deleteChat(runtime, { channel: "leads" });
    expect(await wiki()).toMatchObject({ code: 2, err: expect.stringContaining("bob-iyer.md was edited") });
    expect([read("topics/notes.md"), read("people/bob-iyer.md").slice(-10)]).toEqual(["Mine.", "Likes tea."]);
    const files = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".md"));
    expect(files.map((path) => path + read(path)).join()).not.toMatch(/offsite/i);

    expect(await wiki("--only", "sales")).toMatchObject({ code: 1, err: expect.stringContaining("eng and product") });
    await wiki("--only", "product", "--refresh");
    expect(read("index.md")).toContain("in 1 channel,");
    const elsewhere = await run(["wiki", folder, "--home", scratchFolder()]);
    expect(elsewhere).toMatchObject({ code: 1, err: expect.stringContaining("assay ingest") });
    expect(existsSync(join(folder, "index.md"))).toBe(true);
  });

  test("writes nothing where a file or a link is in the way", async () => {
    const pages = ["index.md", "people/ines.md"].map((path) => ({ path, title: "", markdown: "# Page\n" }));
    const [taken, linked, outside] = [scratchFolder(), scratchFolder(), scratchFolder()];
    writeFileSync(join(taken, "index.md"), "Mine.");
    symlinkSync(outside, join(linked, "people"));
    for (const folder of [taken, linked, join(taken, "index.md")]) {
      await expect(writeWiki(folder, pages)).rejects.toThrow("is in the way. Move it, or name another folder.");
    }
    expect([taken, linked, outside].map((folder) => readdirSync(folder))).toEqual([["index.md"], ["people"], []]);
  });
});
