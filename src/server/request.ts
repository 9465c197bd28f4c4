import type { HonoRequest } from "hono";
import { z } from "zod";
import { checked } from "../../services/waste/tools/tool.js";
import { AssayError } from "../../state/errors.js";

/** A query's values are text. Each is taken as the first thing that its schema accepts, a list with commas last. */
export function queryOf<Schema extends z.ZodObject>(request: HonoRequest, schema: Schema): z.output<Schema> {
  const fields = new Map<string, z.ZodType>(Object.entries(schema.shape));
  const entries = Object.entries(request.queries()).map(([name, texts]) => {
    const [text = "", ...more] = texts;
    const single = [text, text.trim() ? Number(text) : text, z.stringbool().safeParse(text).data ?? text];
    const readings = [...(more.length > 0 ? [texts] : single), texts.flatMap((each) => each.split(/,\s*/))];
    const fitting = readings.find((reading) => fields.get(name)?.safeParse(reading).success);
    return [name, fitting ?? readings.find((reading) => Number.isFinite(reading)) ?? readings[0]];
  });
  return checked(schema, Object.fromEntries(entries));
}

/** Undefined if there is none. */
export async function bodyOf(request: HonoRequest): Promise<unknown> {
  const text = await request.text();
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw new AssayError("bad_input", "The body is not valid JSON. Send one JSON object.");
  }
}
