import { DateTime } from "luxon";
import { z } from "zod";

/** A number past 2^53 has lost digits, and could stand for another message. */
export const Id = z.union([z.string().min(1), z.int()]);

const ZONED = /^\d{4}-\d\d-(?:[01]\d|2[0-8])T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;
const EPOCH = /^\d{9,13}(?:\.\d+)?$/;
/** As seconds this is the year 5138, so a larger number counts milliseconds. */
const MOST_SECONDS = 1e11;
const END_OF_9999 = Date.UTC(10_000, 0);
const CANONICAL_LENGTH = "2000-01-01T00:00:00.000Z".length;

function millisecondsOf(text: string, zone: string): number {
  // Date.parse is many times faster, but would roll 30 February over, so a month's last days go the slow way.
  if (ZONED.test(text)) return Date.parse(text);
  if (EPOCH.test(text)) return Number(text) < MOST_SECONDS ? Number(text) * 1000 : Number(text);
  return /^\d{4}-\d\d-\d\d/.test(text) ? DateTime.fromISO(text.replace(" ", "T"), { zone }).toMillis() : Number.NaN;
}

/** ISO text or a count since 1970, as ISO in UTC. Throws as a schema does, naming `field`. */
export function instantOf(value: string | number, zone: string, field: string): string {
  const time = millisecondsOf(String(value).trim(), zone);
  const text = time < END_OF_9999 ? new Date(time).toISOString() : "";
  if (text.length === CANONICAL_LENGTH) return text;
  throw new z.ZodRealError([{ code: "custom", path: [field], message: "Not a time." }]);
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

export const unlessEmpty = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);

/** Each other spelling once. */
export const aliasesOf = (name: string, spellings: (string | null | undefined)[]): string[] => [
  ...new Set(spellings.flatMap((spelling) => (spelling && spelling !== name ? spelling : []))),
];
