import { z } from "zod";
import { AssayError } from "../../state/errors.js";
import { NAMES, RECORDS, type WasteRecord } from "../../state/waste.js";
import type { Edit } from "./contract.js";
import { checkFields, cutShort, fieldOf, findRecords, keyOf, LINKS, nameOf, quoted, staleError } from "./record.js";
import type { Change, WasteStore } from "./store.js";

const Given = z.record(z.string(), z.unknown());
const FAULTS_SHOWN = 8;

export const notFound = ({ kind, id }: Pick<Change, "kind" | "id">): AssayError =>
  new AssayError("not_found", `There is no ${NAMES[kind].label} ${quoted(id)}. Check the id.`);

/** The record that results from setting the edit's fields on `base`. */
function edited(edit: Edit & { fields: unknown }, base?: WasteRecord): WasteRecord {
  const given = Given.safeParse(edit.fields).data;
  const entries = Object.entries(given ?? {}).filter(([, value]) => value !== undefined);
  const fields = Object.entries({ ...base, ...Object.fromEntries(entries) }).filter(
    ([field, value]) => value !== null || !Object.hasOwn(RECORDS[edit.kind].shape, field),
  );
  const { record, faults } = checkFields(edit.kind, Object.fromEntries(fields));
  if (base && record && record.id !== base.id) faults.push("its id cannot be changed");
  if (given && record && faults.length === 0) return record;
  const subject = base ? nameOf({ kind: edit.kind, id: base.id }) : NAMES[edit.kind].label;
  const cause = given ? faults.slice(0, FAULTS_SHOWN).join("; ") : "its fields must be an object";
  throw new AssayError("bad_input", `Cannot ${edit.action} the ${subject}: ${cause}.`);
}

/** One change for each record, however many of the edits touch it. */
export async function changesOf(store: WasteStore, edits: Edit[]): Promise<Required<Change>[]> {
  const named = edits.map((edit) => ({ edit, kind: edit.kind, id: "id" in edit ? edit.id : edited(edit).id }));
  const stored = await findRecords(store, named);
  const changes = new Map<string, Required<Change>>();
  for (const { edit, kind, id } of named) {
    const key = keyOf({ kind, id });
    const before = stored.get(key) ?? null;
    const { after: current } = changes.get(key) ?? { after: before };
    if (edit.action === "create" && current) throw staleError({ kind, id, before: null, after: current });
    if (edit.action !== "create" && !current) throw notFound({ kind, id });
    changes.set(key, { kind, id, before, after: edit.action === "delete" ? null : edited(edit, current ?? undefined) });
  }
  return [...changes.values()].filter(({ before, after }) => before ?? after);
}

/**
 * Throws if a record would name one that does not exist, once the changes are made. It holds equally before and after
 * they are made. A reference that the changes leave as it was is not checked.
 */
export async function checkReferences(
  store: WasteStore,
  changes: Required<Change>[],
  missing: "bad_input" | "conflict",
) {
  const changed = new Map(changes.map((change) => [keyOf(change), change]));
  for (const { kind, field, target } of LINKS) {
    const references = changes.flatMap((change) => {
      const id = change.kind === kind && fieldOf(change.after, field);
      return typeof id === "string" && id !== fieldOf(change.before, field) ? { kind: target, id, change } : [];
    });
    const stored = await findRecords(store, references);
    for (const reference of references) {
      if ((changed.get(keyOf(reference)) ?? { after: stored.get(keyOf(reference)) }).after) continue;
      const absent = `there is no ${NAMES[target].label} ${quoted(reference.id)}`;
      throw new AssayError(
        missing,
        `The ${nameOf(reference.change)} has a bad ${field}: ${absent}. Correct it, or create that first.`,
      );
    }

    const values = changes.filter((change) => change.kind === target && !change.after).map(({ id }) => id);
    if (values.length === 0) continue;
    // One more than the changes can account for is enough to find a record that they leave behind.
    const { records, complete, fault } = await store.list(kind, [{ field, test: "in", values }], changes.length + 1);
    for (const record of records) {
      const { after } = changed.get(keyOf({ kind, id: record.id })) ?? { after: record };
      const id = fieldOf(record, field);
      if (fieldOf(after, field) !== id) continue;
      const [deleted, holder] = [nameOf({ kind: target, id: String(id) }), nameOf({ kind, id: record.id })];
      throw new AssayError(
        "conflict",
        `Cannot delete the ${deleted}: ${holder} refers to it. Change or delete the records that do first.`,
      );
    }
    if (!complete) throw fault ? new AssayError("storage", fault) : cutShort(store, kind);
  }
}
