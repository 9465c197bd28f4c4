import { z } from "zod";
import { load } from "../../../services/package.js";
import { RESET_PATH, ROUTES, type Route } from "./routes.js";

export type JsonSchema = z.core.JSONSchema.JSONSchema;
export type Operation = ReturnType<typeof operationOf>;

const Refusal = z.object({ success: z.literal(false), error: z.object({ message: z.string() }) });

function jsonSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

const json = (schema: z.ZodType, io: "input" | "output") => ({
  "application/json": { schema: jsonSchema(schema, io) },
});

function operationOf({ method, path, tool, query, body, status }: Route, keyed: boolean) {
  const named = path.endsWith(":id");
  const failures: [status: number, applies: boolean, description: string][] = [
    [400, true, "A parameter, field or foreign key is not valid"],
    [401, keyed, "The key is missing or wrong"],
    [403, true, "The Host or Origin is refused"],
    [404, named, "There is no record with that id"],
    [409, method !== "get", "The id is taken, other records refer to this one, or it changed meanwhile"],
    [413, body !== undefined, "The request is larger than 1 MB"],
    [500, true, "The store failed"],
  ];
  const failure = (code: number) =>
    path === RESET_PATH && [400, 409, 500].includes(code) ? Refusal.extend({ error: z.string() }) : Refusal;
  const success = z.object({ success: z.literal(true), ...tool.output.shape });
  const fields: [string, z.ZodType][] = Object.entries(query?.shape ?? {});
  return {
    operationId: tool.name,
    summary: tool.description,
    tags: [path.split("/")[2]],
    parameters: [
      ...(named ? [{ name: "id", in: "path", required: true, schema: jsonSchema(z.string(), "input") }] : []),
      ...fields.map(([name, field]) => ({ name, in: "query", required: false, schema: jsonSchema(field, "input") })),
    ],
    requestBody: body && { required: true, content: json(body, "input") },
    responses: Object.fromEntries([
      [status ?? 200, { description: "Done", content: json(success, "output") }] as const,
      ...failures
        .filter(([, applies]) => applies)
        .map(([code, , description]) => [code, { description, content: json(failure(code), "output") }] as const),
    ]),
  };
}

/** OpenAPI 3.1, drawn from the schemas that check the requests. */
export function openApi(keyed: boolean) {
  const paths: Record<string, Record<string, Operation>> = {};
  for (const route of ROUTES) {
    const path = route.path.replace(":id", "{id}");
    paths[path] = { ...paths[path], [route.method]: operationOf(route, keyed) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Assay waste API", version: String(load("assay-graph/package.json").version) },
    paths,
    components: { securitySchemes: { key: { type: "http", scheme: "bearer" } } },
    security: keyed ? [{ key: [] }] : [],
  };
}
