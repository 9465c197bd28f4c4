import { z } from "zod";
import type { Tool } from "../../../state/specialist.js";

type Schema = z.core.JSONSchema._JSONSchema;

const DEEPEST = 6;

/** A tool's input as a TypeScript type, which costs a third of the tokens of its JSON Schema. */
export function signatureOf(tool: Tool): string {
  return tool.signature ?? typeOf(z.toJSONSchema(tool.input, { io: "input", unrepresentable: "any" }), 0);
}

function typeOf(schema: Schema | Schema[] | undefined, depth: number): string {
  if (typeof schema !== "object" || depth > DEEPEST) return "any";
  const inner = (part: Schema | Schema[] | undefined) => typeOf(part, depth + 1);
  if (Array.isArray(schema)) return schema.map(inner).join(" | ");
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  if (schema.anyOf ?? schema.oneOf) return inner(schema.anyOf ?? schema.oneOf);
  if (schema.type === "array") return `Array<${inner(schema.items ?? schema.prefixItems)}>`;
  if (schema.type !== "object")
    return schema.format ? `${schema.type} (${schema.format})` : String(schema.type ?? "any");
  if (!schema.properties) return `Record<string, ${inner(schema.additionalProperties)}>`;
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const note = typeof field === "object" && field.description ? ` /* ${field.description} */` : "";
    return `${name}${schema.required?.includes(name) ? "" : "?"}: ${inner(field)}${note}`;
  });
  return `{ ${fields.join(", ")} }`;
}
