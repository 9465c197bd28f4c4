const HALF = String.raw`\s*[ap](?:\.m\.?|m)`;

/** The source of a pattern, without groups, for a time of day that cannot be mistaken for a plain number. */
export const CLOCK = String.raw`(?:\d\d?(?:[:.]\d\d)?${HALF}|\d\d?:\d\d(?::00)?(?:h| hrs)?|\d\d? o['’]clock|(?:12 )?(?:noon|midday|midnight))`;

export const MINUTES_A_DAY = 1440;

/** Minutes past midnight, or undefined for a time that no clock shows. */
export function readClock(text: string): number | undefined {
  if (/noon|midday|midnight/i.test(text)) return /midnight/i.test(text) ? 0 : 720;
  const [hour = 0, minute = 0] = text.match(/\d+/g)?.map(Number) ?? [];
  const half = /([ap])\.?m/i.exec(text)?.[1]?.toLowerCase();
  if (minute > 59 || (half && (hour < 1 || hour > 12))) return undefined;
  const minutes = (half ? (hour % 12) + (half === "p" ? 12 : 0) : hour) * 60 + minute;
  return minutes <= MINUTES_A_DAY ? minutes : undefined;
}

/** "At 14:00" means that hour, and "at 14:20" that minute. */
export const lengthAt = (minutes: number): number => (minutes % 60 === 0 ? 60 : 1);

/** In minutes past midnight. */
export const DAY_PARTS: Record<string, [from: number, to: number]> = {
  morning: [360, 720],
  afternoon: [720, 1080],
  evening: [1080, 1320],
  night: [1320, 360],
};
