import { z } from "zod";
import { type Kind, NAMES, RECORDS } from "../../../state/waste.js";
import type { Edit } from "../contract.js";
import { filtersOf, matching } from "./filters.js";
import {
  COMPLETENESS,
  Count,
  checked,
  completeness,
  HELD_BACK,
  Id,
  MOST,
  type ReadTool,
  readTool,
  type WriteTool,
} from "./tool.js";

/** Measurements of a shipment, which are corrected and never removed. */
const KEPT: Kind[] = ["shipment_compositions", "shipment_loads"];

const ById = z.strictObject({ id: Id });
const recordOf = (kind: Kind): z.ZodObject => RECORDS[kind];

/** The tools of one kind of record. `limit` is the parameter that bounds its list. */
export function recordTools(
  kind: Kind,
  limit: z.ZodType<number | undefined> = z.number().int().min(1).max(MOST).default(50),
): { list: ReadTool; get: ReadTool; create: WriteTool; update: WriteTool; delete?: WriteTool } {
  const { label } = NAMES[kind];
  const record = recordOf(kind);
  const written = z.object({ data: record, message: z.string() });
  const write = <Input extends z.ZodObject>(
    action: Edit["action"],
    description: string,
    input: Input,
    edit: (input: z.output<Input>) => Edit,
  ): WriteTool => ({
    name: `${kind}_${action}`,
    description,
    kind,
    input,
    output: action === "delete" ? written.omit({ data: true }) : written,
    effect: "write",
    destructive: action !== "create",
    edits: (given) => [edit(checked(input, given))],
  });

  return {
    list: readTool({
      name: `${kind}_list`,
      description: `List the ${label} records that pass every filter given. complete is false when more match than limit.`,
      kind,
      input: z.strictObject({ ...filtersOf(kind), limit: limit.describe("The most records to give") }),
      output: z.object({ data: z.array(record), count: Count, ...COMPLETENESS }),
      async read(input, context) {
        const { records, complete } = await matching(context, kind, input, input.limit);
        const count = records.length;
        const cut = `More records match than the ${count} given. Narrow the filters or raise limit before drawing a total or rate.`;
        return { data: records, count, ...completeness(complete, count === input.limit ? cut : HELD_BACK) };
      },
    }),
    get: readTool({
      name: `${kind}_get`,
      description: `Get one ${label} by its id.`,
      kind,
      input: ById,
      output: z.object({ data: record }),
      read: async ({ id }, { waste }) => ({ data: await waste.get(kind, id) }),
    }),
    create: write("create", `Create one ${label}. The records that it refers to must exist.`, record, (fields) => ({
      kind,
      action: "create",
      fields,
    })),
    update: write(
      "update",
      `Change the given fields of one ${label}, and keep the others.`,
      z.strictObject({ ...changeable(kind), id: Id }),
      ({ id, ...fields }) => ({ kind, action: "update", id, fields }),
    ),
    delete: KEPT.includes(kind)
      ? undefined
      : write("delete", `Delete one ${label} for good, unless other records refer to it.`, ById, ({ id }) => ({
          kind,
          action: "delete",
          id,
        })),
  };
}

/**
 * Every field, optional and with no default that would overwrite it. None takes null, since a model that must fill
 * every parameter sends null for those that it leaves alone.
 */
function changeable(kind: Kind): Record<string, z.ZodType> {
  const fields = Object.entries(recordOf(kind).shape);
  return Object.fromEntries(
    fields.map(([name, field]) => [name, z.optional(field instanceof z.ZodDefault ? field.unwrap() : field)]),
  );
}
