import type { HonoRequest } from "hono";
import { z } from "zod";
import { AssayError } from "../../../state/errors.js";
import { bodyOf as jsonOf } from "../request.js";

export const Metadata = z.record(z.string(), z.unknown());

export const Paging = {
  limit: z.coerce.number().int().min(1).max(1000).default(10),
  offset: z.coerce.number().int().min(0).default(0),
};

export const Flag = z.stringbool().default(false);

export const unsupported = (what: string, advice: string) => `assay serve does not support ${what}. ${advice}`;

/** A field that is refused by name, unless it is left out or is an empty list. */
export const refused = (advice: string) => z.tuple([], `is not supported. ${advice}`).optional();

export function checked<Shape>(schema: z.ZodType<Shape>, value: unknown): Shape {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new AssayError("bad_input", error.issues.map(described).join(" "));
}

function described(issue: z.core.$ZodIssue): string {
  if (issue.code !== "unrecognized_keys")
    return `${issue.path.join(".") || "The request"}: ${issue.message.replace(/\.$/, "")}.`;
  const names = issue.keys.map((key) => [...issue.path, key].join("."));
  return unsupported(names.join(", "), "Leave it out: docs/langgraph-server.md lists what a request may hold.");
}

/** Clients write null for a field that they leave out. */
export async function bodyOf<Shape>(request: HonoRequest, schema: z.ZodType<Shape>): Promise<Shape> {
  const body = (await jsonOf(request)) ?? {};
  const fields = Object.entries(checked(Metadata, body)).filter(([, value]) => value !== null);
  return checked(schema, Object.fromEntries(fields));
}
