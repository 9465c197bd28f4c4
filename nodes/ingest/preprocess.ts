import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fanOut } from "../../services/chat/fan-out.js";
import { readExport } from "../../services/chat/read/index.js";
import { formatNumber } from "../../services/text/prose.js";
import type { Message } from "../../state/chat.js";
import { Counts, NO_COUNTS, type Problem } from "../../state/ingest.js";
import { describingBy } from "./images.js";
import type { IngestNode } from "./run.js";

/** With a model, this is the most work that a kill can waste. */
const MODEL_INTENT = 200;
const PROBLEMS_LISTED = 1000;
/** What every back end can index. */
const NAME_CHARACTERS = 300;

const fits = ({ channel, message_id, thread_id = "" }: Message) =>
  channel.length + Math.max(message_id.length, thread_id.length) <= NAME_CHARACTERS;

/** Streams each export into the store, which notes what is new in the outbox. */
export const preprocess: IngestNode = async ({ restore, redo }, run) => {
  const { chat, signal } = run;
  const slow = run.models.has("tool");
  const options = { restore, redo, indexFirst: slow, intentSize: slow ? MODEL_INTENT : Infinity };
  const counts = { ...NO_COUNTS };
  const problems: Problem[] = [];
  const warnings = new Set<string>();
  const vision = run.model("vision");
  const reading = {
    signal,
    timeZone: run.settings.timeZone,
    describeImage: vision && describingBy(vision),
    stored: chat.messages,
    owners: await chat.owners(),
    onRenamed: (name: string, stored: string) =>
      warnings.add(`The channel "${name}" was imported before as "${stored}", and keeps that name here.`),
  };
  let seen = 0;
  for (const path of await run.exports()) {
    const file = basename(path);
    run.report(`reading ${file}`);
    for await (const { skipped, ...batch } of readExport(path, reading)) {
      await setImmediate(undefined, { signal });
      const messages = batch.messages.filter(fits);
      for (let long = batch.messages.length - messages.length; long > 0; long -= 1) {
        skipped.push({ file, reason: `Its channel and id are longer than ${NAME_CHARACTERS} characters.` });
      }
      counts.skipped += skipped.length;
      if (messages.length + batch.members.length + batch.deleted.length > 0) {
        const saved = await chat.save({ ...batch, messages, owners: reading.owners }, options);
        for (const name of Counts.keyof().options) counts[name] += saved.counts[name];
        for (const { channel, message_id } of saved.clashes) {
          skipped.push({ file, reason: `Another message in "${channel}" has the id "${message_id}".` });
        }
      }
      problems.push(...skipped.slice(0, PROBLEMS_LISTED - problems.length));
      seen += messages.length;
      run.report(`reading ${file} (${formatNumber(seen)} messages)`);
    }
  }
  // Messages can be found while a model is still at work on them. A failure here is met again in `persist`.
  if (slow) await fanOut(run, ["index"], run.watch("indexing"));
  return { read: { ...counts, problems, warnings: [...warnings] } };
};
