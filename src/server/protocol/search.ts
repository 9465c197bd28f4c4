import { isDeepStrictEqual } from "node:util";

/** Whether `whole` has every field of `part`, with the same value. */
export const holds = (whole: Record<string, unknown>, part: Record<string, unknown> = {}) =>
  Object.entries(part).every(([name, value]) => isDeepStrictEqual(whole[name], value));

export const selected = (whole: object, names?: string[]) =>
  Object.fromEntries(Object.entries(whole).filter(([name]) => names?.includes(name) ?? true));
