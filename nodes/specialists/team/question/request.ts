import { z } from "zod";

/** A person by `name`, or with none the one at the top; and then `up` managers above them. */
export const Who = z.object({ name: z.string().optional(), up: z.number() });
export type Who = z.infer<typeof Who>;

export const Request = z.object({
  kind: z.enum(["members", "manager", "chain", "peers", "reports_to", "top"]),
  who: Who,
  /** For `members`. Left out, any. */
  depth: z.number().optional(),
  /** For `members`: the person counts too. */
  self: z.boolean().optional(),
  /** For `reports_to`: the supposed manager. */
  other: Who.optional(),
  /** The wording is used of other things than people, so a name that nobody has passes the question on. */
  loose: z.boolean().optional(),
});
export type Request = z.infer<typeof Request>;

const phrase = ({ name = "the person at the top", up }: Who) => name + "'s manager".repeat(up);

/** A question that reads as this request whatever came before it. */
export function questionFor({ kind, who, depth, self, other = who }: Request): string {
  const person = phrase(who);
  if (kind === "top") return "Who is at the top?";
  if (kind === "manager") return `Who is ${person}'s manager?`;
  if (kind === "chain") return `Who is above ${person}?`;
  if (kind === "peers") return `Who are ${person}'s peers?`;
  if (kind === "reports_to") return `Does ${person} report to ${phrase(other)}?`;
  const reach = depth === 1 ? "directly" : depth ? `within ${depth} levels` : "at any depth";
  return `Who reports to ${person} ${reach}${self ? ", including themselves" : ""}?`;
}
