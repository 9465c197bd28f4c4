import { z } from "zod";
import { listOf } from "../../../../services/text/words.js";
import type { Author, Edit, WasteService } from "../../../../services/waste/contract.js";
import { WASTE_TOOLS, type WriteTool } from "../../../../services/waste/tools/index.js";
import { Id, MOST } from "../../../../services/waste/tools/tool.js";
import { AssayError } from "../../../../state/errors.js";
import type { Tool, ToolContext } from "../../../../state/specialist.js";
import { Kind, NAMES } from "../../../../state/waste.js";
import { actionOf, differences, type Prepared, previewOf, previewOfReset } from "./preview.js";
import { recordsInUse } from "./records-in-use.js";
import { tableOf } from "./tables.js";

type Editing = Pick<WriteTool, "name" | "description" | "input" | "edits">;

export const canBeDeleted = (kind: Kind): boolean => WASTE_TOOLS.some(({ name }) => name === `${kind}_delete`);

const Several = z.strictObject({ kind: Kind, ids: z.array(Id).min(1).max(MOST) });
const SeveralUpdates = Several.extend({
  fields: z.record(z.string(), z.unknown()).describe("column: new value, in the column's unit; null removes a value"),
});

export const SEVERAL: Editing[] = [
  {
    name: "records_update",
    description: "Give one or more waste records of one table the same new values, all or none.",
    input: SeveralUpdates,
    edits(input) {
      const { kind, ids, fields } = SeveralUpdates.parse(input);
      return [...new Set(ids)].map((id): Edit => ({ kind, action: "update", id, fields }));
    },
  },
  {
    name: "records_delete",
    description: "Delete one or more waste records of one table for good, all or none.",
    input: Several,
    edits(input) {
      const { kind, ids } = Several.parse(input);
      if (!canBeDeleted(kind)) {
        throw new AssayError(
          "declined",
          `A ${NAMES[kind].label} is a measurement: it can be corrected, but not deleted.`,
        );
      }
      return [...new Set(ids)].map((id): Edit => ({ kind, action: "delete", id }));
    },
  },
];

const authorOf = ({ user, idempotencyKey }: ToolContext): Author => ({ user, route: "question", key: idempotencyKey });

export function approvedEdits({ name, description, input, edits }: Editing, service: WasteService): Tool {
  /** By a call's input, which is previewed just before it runs: what is committed is what was compared with the approval. */
  const previewed = new WeakMap<object, (author: Author) => Promise<Prepared[]>>();
  const tool: Tool<object> = {
    name,
    description,
    input,
    effect: "write",
    async preview(given, { data }) {
      const catalogue = await data.catalogue();
      const waste = await recordsInUse(service, catalogue);
      const all = await waste.prepare(edits(given)).catch(askBack);
      const changes = all.filter((change) => differences(change).length > 0);
      const unchanged = all.filter((change) => !changes.includes(change));
      if (changes.length === 0) {
        const named = listOf(all.map(({ kind, id }) => `${NAMES[kind].label} ${id}`));
        throw new AssayError("declined", `There is nothing to change: that is already so for ${named}.`);
      }
      previewed.set(given, (author) => waste.commit(changes, author).then(() => changes));
      return previewOf(changes, unchanged, catalogue.sample);
    },
    async run(given, context) {
      const commit = previewed.get(given);
      if (!commit) throw new AssayError("refused", "The change was not previewed, so it was not made.");
      const warnings = await sampleWarnings(context);
      const changes = await commit(authorOf(context));
      const done = changes.map((change) => `${actionOf(change)} ${NAMES[change.kind].label} ${change.id}`);
      return { table: tableOf(changes.map(rowOf)), interpretation: `Approved: ${listOf(done)}`, warnings };
    },
  };
  return tool;
}

export function reset(name: string, service: WasteService): Tool {
  return {
    name,
    description: "Delete every waste record for good. The user is asked to confirm.",
    input: z.object({}),
    effect: "write",
    async preview(_, { data }) {
      const catalogue = await data.catalogue();
      const waste = await recordsInUse(service, catalogue);
      return previewOfReset(await waste.counts(), await waste.store.position(), catalogue.sample);
    },
    async run(_, context) {
      const waste = await recordsInUse(service, await context.data.catalogue());
      const warnings = await sampleWarnings(context);
      const counts = await waste.reset(authorOf(context));
      const table = tableOf(Kind.options.map((kind) => ({ kind, records_deleted: counts[kind] })));
      return { table, interpretation: "Approved: delete every waste record", warnings };
    },
  };
}

async function sampleWarnings({ data }: ToolContext): Promise<string[]> {
  return (await data.catalogue()).sample ? ["The change was made to the bundled sample, not to data of your own."] : [];
}

function askBack(error: unknown): never {
  const isValue = error instanceof AssayError && error.code === "bad_input";
  throw isValue ? new AssayError("unclear", error.message, { cause: error }) : error;
}

function rowOf(change: Prepared): Record<string, unknown> {
  const action = actionOf(change);
  const cells = differences(change).flatMap(({ field, old, now }) =>
    action === "update"
      ? [
          [`old_${field}`, old],
          [field, now],
        ]
      : [[field, old ?? now]],
  );
  return { change: `${action}d`, record: NAMES[change.kind].label, id: change.id, ...Object.fromEntries(cells) };
}
