import { DateTime } from "luxon";
import type { Message } from "../../../state/chat.js";
import type { Run } from "../program.js";
import { Session } from "../session.js";
import { clip, type Line, spaced, wrapped } from "../view/text.js";

const LONGEST = 400;

function hitLines(hit: Message, zone: string, width: number | undefined): Line[] {
  const { author, channel, message_id, timestamp, content, attachments = [], link } = hit;
  const time = DateTime.fromISO(timestamp, { zone }).toFormat("yyyy-MM-dd HH:mm");
  const attached = attachments.map(({ name, text }) => `[${name}]${text ? ` ${text}` : ""}`);
  return [
    [
      { text: author, look: "bold" },
      { text: ` · #${channel} · ${time} · ${message_id}`, look: "dim" },
    ],
    ...[content, ...attached].filter(Boolean).flatMap((text) => wrapped(clip(text, LONGEST), width)),
    ...(link ? [[{ text: link, look: "dim" as const }]] : []),
  ];
}

export const search: Run = (words, flags, terminal) =>
  Session.use({ flags, terminal }, async ({ assay, settings }) => {
    const { channel, limit } = flags;
    const hits = await assay.search(words.join(" "), { channel, limit, onWarning: (text) => terminal.note(text) });
    if (flags.json) terminal.printJson(hits);
    else if (hits.length === 0) terminal.print(["No message matches."]);
    else terminal.print(spaced(hits.map((hit) => hitLines(hit, settings.timeZone, terminal.width))));
    return 0;
  });
