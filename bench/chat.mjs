import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { messagesOf, RARE } from "./chat-export.mjs";
import { medians } from "./medians.mjs";

const [MESSAGES, ROUNDS] = [100_000, 3];
const CHANNEL = "team-3";

/** Each with the words that the bare query gets. It is spared the stop words, which would slow it many times over. */
const SEARCHES = [
  ["What did we decide about the billing migration?", "decide billing migration"],
  ["Why did the certificate rollback fail?", "certificate rollback fail"],
  ["What did Ada Okafor say about the invoice export?", "Ada Okafor invoice export"],
  ["Was there an outage in March 2024?", "outage March 2024"],
  ["What is the latest on the vendor contract?", "latest vendor contract"],
  ["When is the next release review meeting?", "next release review meeting"],
  ["build test deploy", "build test deploy"],
  ["Who uses Kafka?", "uses Kafka"],
  [`${RARE} latency`, `${RARE} latency`],
  [RARE, RARE],
];

/** Only the insert is timed: the messages are in memory already. */
function bareInsert(path, messages) {
  rmSync(path, { force: true });
  const sqlite = new Sqlite(path);
  sqlite.exec(`CREATE VIRTUAL TABLE messages USING fts5
    (text, id UNINDEXED, channel UNINDEXED, author UNINDEXED, timestamp UNINDEXED, tokenize = porter)`);
  const insert = sqlite.prepare("INSERT INTO messages VALUES (?, ?, ?, ?, ?)");
  const start = performance.now();
  sqlite.transaction(() => {
    for (const { text, id, channel, author, timestamp } of messages) insert.run(text, id, channel, author, timestamp);
  })();
  sqlite.close();
  return performance.now() - start;
}

function ingest(home, file) {
  rmSync(home, { recursive: true, force: true });
  const script = fileURLToPath(new URL("chat-ingest.mjs", import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [script, home, file], { encoding: "utf8" }));
}

async function searching(assay, sqlite, channel) {
  const query = sqlite.prepare(
    `SELECT * FROM messages(?) ${channel ? "WHERE channel = ?" : ""} ORDER BY rank LIMIT 10`,
  );
  const times = [];
  for (const [text, words] of SEARCHES) {
    const search = () => assay.search(text, { channel, limit: 10 });
    const bare = () => query.all(words.replaceAll(" ", " OR "), ...(channel ? [channel] : []));
    assert.ok((await search()).length >= Math.max(1, bare().length), text);
    times.push(await medians(21, search, bare));
  }
  const [own, bare] = [0, 1].map((side) => times.reduce((sum, pair) => sum + pair[side], 0) / times.length);
  const worst = times.toSorted((a, b) => b[0] / b[1] - a[0] / a[1])[0];
  const against = ([first, second]) => `${first.toFixed(1)} ms against ${second.toFixed(1)} ms`;
  return {
    name: `a search of ${channel ? "one channel among " : ""}100,000 messages ÷ a bare FTS5 query`,
    ratio: own / bare,
    target: 5,
    detail: `mean of ${times.length} searches, ${against([own, bare])}; the worst, ${against(worst)}`,
  };
}

export async function run({ createAssay, folder }) {
  const [file, home, yardstick] = ["chat.jsonl", "home", "bare.sqlite"].map((name) => join(folder, name));
  const messages = [...messagesOf(MESSAGES)];
  writeFileSync(file, messages.map((message) => JSON.stringify(message)).join("\n"));
  const rounds = Array.from({ length: ROUNDS }, () => ({
    bare: bareInsert(yardstick, messages),
    ...ingest(home, file),
  }));
  const [own, bare] = ["time", "bare"].map(
    (key) => rounds.map((round) => round[key]).sort((a, b) => a - b)[ROUNDS >> 1],
  );
  const bytes = Math.max(...rounds.map((round) => round.bytes));

  const now = () => new Date(messages.at(-1).timestamp);
  const assay = await createAssay({ home, offline: true, timeZone: "UTC", now });
  const sqlite = new Sqlite(yardstick, { readonly: true });
  const searches = [await searching(assay, sqlite), await searching(assay, sqlite, CHANNEL)];
  sqlite.close();
  await assay.close();
  return [
    {
      name: "ingest of 100,000 messages ÷ a bare FTS5 insert",
      ratio: own / bare,
      target: 15,
      detail: `${(own / 1000).toFixed(1)} s against ${(bare / 1000).toFixed(2)} s`,
    },
    { name: "its peak memory ÷ 1 GB", ratio: bytes / 1e9, target: 1, detail: `${(bytes / 1e6).toFixed(0)} MB` },
    ...searches,
  ];
}
