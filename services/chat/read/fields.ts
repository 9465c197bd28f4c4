import { DateTime } from "luxon";
import { z } from "zod";
import { Unreadable } from "./batch.js";
import { READ_LIMITS } from "./limits.js";

/** A number past 2^53 has lost digits, and could stand for another message. */
export const Id = z.union([z.string().trim().min(1).max(READ_LIMITS.nameCharacters), z.int()]);
export const Name = z.string().trim().min(1).max(READ_LIMITS.nameCharacters);
export const Words = z.string().max(READ_LIMITS.messageCharacters);
export const Text = z.string().nullish();
/** Of reactions, which are never worth a message. */
export const Count = z.coerce.number().int().positive().catch(1);

/** Tells the formats apart before any schema is tried. */
export const has = <Key extends string>(record: unknown, key: Key): record is Record<Key, unknown> =>
  typeof record === "object" && record !== null && key in record;

const ZONED = /^\d{4}-\d\d-(?:[01]\d|2[0-8])T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;
const SECONDS = /^\d{9,10}(?:\.\d+)?$/;
const MILLISECONDS = /^\d{13}(?:\.\d+)?$/;
const CANONICAL_LENGTH = "2000-01-01T00:00:00.000Z".length;

function millisecondsOf(text: string, zone: string): number {
  // Date.parse is many times faster, but would roll 30 February over, so a month's last days go the slow way.
  if (ZONED.test(text)) return Date.parse(text);
  if (SECONDS.test(text)) return Math.round(Number(text) * 1e6) / 1e3;
  if (MILLISECONDS.test(text)) return Number(text);
  if (!/^\d{4}[-/]\d\d[-/]\d\d/.test(text)) return DateTime.fromRFC2822(text).toMillis();
  const iso = text
    .replaceAll("/", "-")
    .replace(/ ?(UTC|GMT)$/, "Z")
    .replace(/ (?=[+-])/, "")
    .replace(" ", "T");
  return DateTime.fromISO(iso, { zone }).toMillis();
}

/** ISO text or a count since 1970, as ISO in UTC. A date that could be read two ways is not guessed. */
export function instantOf(value: string | number, zone: string, field: string): string {
  const time = millisecondsOf(String(value).trim(), zone);
  const text = Number.isNaN(time) ? "" : new Date(time).toISOString();
  if (text.length === CANONICAL_LENGTH) return text;
  throw new Unreadable(`Its "${field}" is not a time such as 2025-03-04T10:00:00Z.`);
}

/** Only a web address may become a link. */
export function webAddress(text: string | null | undefined): string | undefined {
  return text && /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text).href : undefined;
}

/** A file's address without the parts that can carry an access token. */
export function fileAddress(text: string | null | undefined): string | undefined {
  const address = webAddress(text);
  return address && new URL(address).origin + new URL(address).pathname;
}

const SIGNED_FILE =
  /(https?:\/\/(?:files\.slack\.com|[\w-]+\.slack\.com\/files|slack-files\.com|(?:cdn|media)\.discordapp\.(?:com|net)|[\w-]+\.sharepoint\.com)\/[^\s?<>|)]{0,2000})\?[^\s<>|)]*/gi;

/** The same, for a platform's file links that were pasted into a message. */
export const withoutTokens = (text: string): string => (text.includes("?") ? text.replace(SIGNED_FILE, "$1") : text);

export function markdownLink(label: string, target: string | undefined): string {
  const address = webAddress(target);
  if (!address || !label || label === target) return label || (target ?? "");
  return `[${label.replace(/[[\]\\]/g, "\\$&")}](${address.replaceAll("(", "%28").replaceAll(")", "%29")})`;
}

/** For where a message is shown as text: each link becomes its label, with the address in brackets. */
export const withPlainLinks = (text: string): string =>
  text.replace(
    /\[((?:\\.|[^[\]\\]){1,300})\]\((https?:[^\s()]{1,2000})\)/g,
    (_, label: string, address: string) => `${label.replace(/\\(.)/g, "$1")} (${address})`,
  );

/** Someone else's words, which a message passes on. */
export const quoted = (text: string | null | undefined): string => (text ? text.replace(/^/gm, "> ") : "");

export const paragraphs = (...parts: (string | null | undefined)[]): string => parts.filter(Boolean).join("\n\n");

export const unlessEmpty = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);

/** Each other spelling once. */
export const aliasesOf = (name: string, spellings: (string | null | undefined)[]): string[] => [
  ...new Set(spellings.flatMap((spelling) => (spelling && spelling !== name ? spelling : []))),
];
