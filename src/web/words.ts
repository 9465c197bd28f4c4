export const spaced = (name: string) => name.replaceAll("_", " ");

/** Its first words, with no character that a file system could mind. */
export const fileName = (title: string) =>
  (title.toLowerCase().match(/[\p{L}\p{M}\p{N}]{1,20}/gu) ?? ["result"]).slice(0, 10).join("-");

export const distinct = (texts: (string | undefined)[]): string[] => [...new Set(texts.flatMap((text) => text || []))];

export const duration = (ms: number) =>
  ms < 1000 ? `${Math.max(1, Math.round(ms))} ms` : `${(ms / 1000).toFixed(1)} s`;

export function size(bytes: number): string {
  const units = ["bytes", "kB", "MB", "GB"];
  const step = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${units[step]}`;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
