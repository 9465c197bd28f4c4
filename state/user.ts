import { z } from "zod";

/** Who asks and writes when no user is named. */
export const DEFAULT_USER = "local";

/** `read` can change no record. It can still keep threads and uploads of its own. */
export const Role = z.enum(["read", "write"]);
export type Role = z.infer<typeof Role>;

export interface Caller {
  user: string;
  role: Role;
  /** The chat channels that it may read, if not all. */
  channels?: string[];
}

export const READ_ONLY = "Your key can only read, so the change was not made. Ask for a key with the write role.";
