import { z } from "zod";
import type { Author, Edit } from "../../../services/waste/contract.js";
import { ANALYTICS } from "../../../services/waste/tools/analytics.js";
import { RESET, type ReadContext, runTool, type WasteTool, write } from "../../../services/waste/tools/index.js";
import { recordTools } from "../../../services/waste/tools/records.js";
import type { Output } from "../../../services/waste/tools/tool.js";
import { Kind, NAMES, RECORDS } from "../../../state/waste.js";

interface Call {
  id: string;
  query: Record<string, unknown>;
  body: unknown;
}

export interface Route {
  method: "get" | "post" | "put" | "delete";
  path: string;
  /** Gives the route its name, description and reply. */
  tool: WasteTool;
  query?: z.ZodObject;
  body?: z.ZodObject;
  status?: 201;
  run(call: Call, context: ReadContext, author: Author): Promise<Output>;
}

export const RESET_PATH = "/api/reset";

/** Existing clients expect the whole of these lists, and 100 records of any other. */
const UNLIMITED: Kind[] = ["facilities", "contaminants", "inspections"];
const Limit = z.number().int().min(1).max(1_000_000);

const reading = (path: string, tool: WasteTool): Route => ({
  method: "get",
  path,
  tool,
  query: tool.input,
  run: ({ query }, context, author) => runTool(tool, query, context, author),
});

const byId = (method: Route["method"], path: string, tool: WasteTool): Route => ({
  method,
  path,
  tool,
  run: ({ id }, context, author) => runTool(tool, { id }, context, author),
});

/** The body goes to the store's own check, so that null can remove an optional field. */
function editing(edit: (call: Call) => Edit): Route["run"] {
  return (call, { waste }, author) => write(waste, [edit(call)], author);
}

function changesTo(kind: Kind, update: WasteTool): z.ZodObject {
  const removable = Object.entries(RECORDS[kind].shape).filter(([, field]) => field instanceof z.ZodOptional);
  return update.input.partial().extend(Object.fromEntries(removable.map(([name, field]) => [name, field.nullable()])));
}

function collection(kind: Kind): Route[] {
  const tools = recordTools(kind, UNLIMITED.includes(kind) ? Limit.optional() : Limit.default(100));
  const all = `/api/${NAMES[kind].route}`;
  const one = `${all}/:id`;
  return [
    reading(all, tools.list),
    byId("get", one, tools.get),
    {
      method: "post",
      path: all,
      tool: tools.create,
      body: tools.create.input,
      status: 201,
      run: editing(({ body }) => ({ kind, action: "create", fields: body })),
    },
    {
      method: "put",
      path: one,
      tool: tools.update,
      body: changesTo(kind, tools.update),
      run: editing(({ id, body }) => ({ kind, action: "update", id, fields: body })),
    },
    ...(tools.delete ? [byId("delete", one, tools.delete)] : []),
  ];
}

export const ROUTES: Route[] = [
  ...Kind.options.flatMap(collection),
  ...Object.entries(ANALYTICS).map(([name, tool]) => reading(`/api/analytics/${name}`, tool)),
  {
    method: "post",
    path: RESET_PATH,
    tool: RESET,
    body: RESET.input,
    run: ({ body = {} }, context, author) => runTool(RESET, body, context, author),
  },
];
