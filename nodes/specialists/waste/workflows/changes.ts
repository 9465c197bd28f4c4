import { isDeepStrictEqual } from "node:util";
import { ruleOf } from "../../../../services/waste/record.js";
import { Kind, NAMES } from "../../../../state/waste.js";
import type { Field } from "../tools/fields.js";
import { canBeDeleted } from "../tools/writes.js";
import { type Request, type Scene, Unsure } from "./request.js";
import { findTarget, idsOf, NOUN, rowsOf, type Target, unquoted } from "./targets.js";
import { fieldsCalled, findField, readState, readValue } from "./values.js";
import { CLEAR, DELETE, form, MOVE, RESET, SET, STATUS_VERBS } from "./wording.js";

/** A request's parts as typed. With no `field`, the value tells which is meant. With no `value`, the field is removed. */
interface Said {
  target?: string;
  field?: string;
  old?: string;
  value?: string;
  /** The value was not typed, but meant by the verb. */
  byVerb?: boolean;
  /** The value may be a part of a facility's or producer's name. */
  isMove?: boolean;
  /** The value is a date that must not be before the present one. */
  isExtension?: boolean;
}

const VERB = `(?:${SET})`;
const FIELD = String.raw`(?:the )?(?<field>[\p{L}\d_-]+(?: [\p{L}\d_-]+){0,3}?)`;
const TARGET = "(?<target>.+?)";
const TO_VALUE = "(?: from (?<old>.{1,100}?))?(?:(?: back)? (?:to be|to|as)|:| ?=| ?->) (?<value>.+)";
const STATUS = Object.keys(STATUS_VERBS).join("|");

/** Tried in order, until one's target names records. */
const FORMS = [
  `${VERB} ${FIELD} (?:of|for|on|at) ${TARGET}${TO_VALUE}`,
  `${VERB} ${TARGET}(?:'s?|[:,](?: set)?| with| and set) ${FIELD}${TO_VALUE}`,
  `${VERB} (?<target>its|their) ${FIELD}${TO_VALUE}`,
  `${VERB} ${TARGET}${TO_VALUE}`,
  String.raw`${VERB} (?<target>.*?\d\S{0,40}) ${FIELD}${TO_VALUE}`,
  `${VERB} ${FIELD} to (?<value>.{1,200}) (?:for|on|of) ${TARGET}`,
  `(?:for|on) ${TARGET},? ${VERB} ${FIELD}${TO_VALUE}`,
  String.raw`(?:mark|flag|set|make|put) (?<target>.*\d\S{0,40}|it|them)(?: for| back)? (?<value>\p{L}[\p{L} _-]{1,30})`,
  `(?:${CLEAR}) ${FIELD} (?:of|from|for|on) ${TARGET}`,
  `(?:${CLEAR}) ${TARGET}'s? ${FIELD}`,
].map(form);

const BY_VERB = form(`(?<verb>${STATUS}) ${TARGET}`);
const MOVES = form(`(?:${MOVE}) .+`);
const RENAME = form(`rename ${TARGET} (?:to|as) (?<value>.+)`);
const EXTEND = form(`(?:extend|renew) ${TARGET} (?:to|until|till|through) (?<value>.+)`);
// After a question, "remove F2" may well mean "from that result".
const REMOVAL = form(
  `(?:permanently )?(?:delete|erase|remove(?= (?:the )?(?:${NOUN}) )) ${TARGET}(?: from the (?:database|records|system))?`,
);
const EVERYTHING = form(
  `(?:${RESET})(?: out)? (?:(?:the|my|our|all|whole|entire|waste) )*(?:database|db|data ?store|(?<=(?:all|waste) (?:the )?)(?:data|records))|(?:delete|wipe|erase) everything(?: in the database)?|(?:database|db)[ _]reset`,
);
/** What opens no question, such as "change in weight" and "reject rate" do. */
const COMMAND = new RegExp(
  `^(?:(?:mark|set|rename|delete|erase|create|register) |(?:${SET}|${DELETE}|${STATUS}) (?:the|all|every|any|it|them|those|these|${NOUN})\\b|(?:${STATUS}) [a-z]+-?\\d|add (?:an? )?(?:new )?(?:${NOUN})\\b)`,
  "i",
);
const NAMES_RECORDS = new RegExp(String.raw`\b(?:${NOUN}|it|them|those|these|\p{L}+-?\d+)\b`, "iu");
const NEXT_FIELD = new RegExp(`(?:,? and|,) (?:(?:also )?${VERB} )?(?:its |their )?${FIELD} (?:to|=) `, "giu");
/** In a value with no quotes round it, the start of a condition or of another request. */
const MORE_THAN_A_VALUE = new RegExp(
  String.raw`[;?] |\b(?:then|if|unless|because|except|when|and also|and (?:${SET}|${DELETE}|${STATUS}|show|list|tell))\b|\p{Ll}{4}\. `,
  "iu",
);
const SEVERAL_PARTS = /[;?] |[\p{L}\d]{2}\. |\b(?:then|and also)\b/iu;

export async function readChange(text: string, scene: Scene): Promise<Request | undefined> {
  if (EVERYTHING.test(text)) return (await scene.open()) && { calls: [{ tool: "database_reset", params: {} }] };
  for (const said of readingsOf(text)) {
    if (said.value && said.value === unquoted(said.value) && MORE_THAN_A_VALUE.test(said.value)) continue;
    const target = await findTarget(said.target ?? "", scene);
    if (!target) continue;
    const fields = await fieldsFor({ ...said, isMove: MOVES.test(text) }, target, scene).catch((error: unknown) => {
      if (!(error instanceof Unsure) || !said.byVerb) throw error;
      throw new Unsure(error.message, { ...error.detail, spelledOut: `Mark ${said.target} as ${said.value}` });
    });
    return update(target, fields);
  }
  const removed = REMOVAL.exec(text)?.groups?.target;
  const target = removed && (await findTarget(removed, scene));
  if (target) return removal(target);
  if (!COMMAND.test(text) || !NAMES_RECORDS.test(text) || SEVERAL_PARTS.test(text)) return undefined;
  throw new Unsure(
    'Nothing was changed. Ask for one change at a time, with the ids and the new value and no condition, as in "Mark shipment S12 as rejected" or "Set the weight of S12 to 900 kg".',
    { forModel: true },
  );
}

function readingsOf(text: string): Said[] {
  const byVerb = BY_VERB.exec(text)?.groups;
  const renamed = RENAME.exec(text)?.groups;
  if (byVerb) return [{ target: byVerb.target, value: STATUS_VERBS[byVerb.verb?.toLowerCase() ?? ""], byVerb: true }];
  const extended = EXTEND.exec(text)?.groups;
  if (extended) return [{ ...extended, field: "end date", isExtension: true }];
  if (renamed) return [{ ...renamed, field: "name" }];
  const readings = FORMS.flatMap<Said>((pattern) => pattern.exec(text)?.groups ?? []);
  const namesField = ({ field }: Said) => !field || Kind.options.some((kind) => fieldsCalled(field, kind).length > 0);
  // "Change in weight for F2 from May to June" is a question, so a field that no record has needs a plain command.
  return [
    ...readings.filter(namesField),
    ...readings.filter((said) => !namesField(said) && said.value && COMMAND.test(text)),
  ];
}

async function fieldsFor(said: Said, { kind, records }: Target, scene: Scene): Promise<Record<string, unknown>> {
  const read = async (phrase: string | undefined, text?: string): Promise<[Field, unknown]> => {
    if (!phrase) return readState(text ?? "", kind, scene, said.isMove);
    const field = findField(phrase, kind);
    const value = text === undefined ? null : await readValue(text, field, kind, scene);
    const [issue] = field.schema.safeParse(value ?? undefined).error?.issues ?? [];
    if (!issue) return [field, value];
    if (value === null)
      throw new Unsure(`Every ${NAMES[kind].label} needs its ${field.label}. Give a new one instead.`);
    throw new Unsure(`The ${field.label} cannot be ${text}. It must be ${ruleOf(issue)}.`, { words: text });
  };
  const typed = said.value ?? "";
  const joints = [...typed.matchAll(NEXT_FIELD)].filter(({ groups, index }) => {
    const isQuoted = typed.slice(0, index).split(/["“”]/).length % 2 === 0;
    return !isQuoted && fieldsCalled(groups?.field ?? "", kind).length > 0;
  });
  const [first, value] = await read(said.field, said.value?.slice(0, joints[0]?.index));
  const fields = { [first.name]: value };
  for (const [at, joint] of joints.entries()) {
    const [field, value] = await read(
      joint.groups?.field,
      typed.slice(joint.index + joint[0].length, joints[at + 1]?.index),
    );
    fields[field.name] = value;
  }
  if (said.isExtension) checkLater(records, String(value), typed);
  if (said.old === undefined) return fields;
  const [, old] = await read(said.field, said.old);
  const other = records.find((record) => !isDeepStrictEqual(Reflect.get(record, first.name), old));
  if (!other) return fields;
  const now = Reflect.get(other, first.name) ?? "not set";
  throw new Unsure(
    `The ${first.label} of ${NAMES[kind].label} ${other.id} is ${now}, not ${said.old}. Nothing was changed.`,
  );
}

function checkLater(records: Target["records"], date: string, words: string): void {
  for (const record of records) {
    if (!("end_date" in record) || date.slice(0, 10) >= record.end_date.slice(0, 10)) continue;
    const fact = `Contract ${record.id} already runs until ${record.end_date}, so ${date} would shorten it.`;
    const advice = `Which later date do you mean? To shorten it, say "set the end date of ${record.id} to ${date}".`;
    throw new Unsure(`${fact} ${advice}`, { words });
  }
}

function update(target: Target, fields: Record<string, unknown>): Request {
  const ids = idsOf(target);
  const { kind } = target;
  const one = { tool: `${kind}_update`, params: { id: ids[0], ...fields } };
  const plain = ids.length === 1 && !Object.values(fields).includes(null);
  return { calls: [plain ? one : { tool: "records_update", params: { kind, ids, fields } }], about: rowsOf(target) };
}

function removal(target: Target): Request {
  const ids = idsOf(target);
  const { kind } = target;
  const one = { tool: `${kind}_delete`, params: { id: ids[0] } };
  const plain = ids.length === 1 && canBeDeleted(kind);
  return { calls: [plain ? one : { tool: "records_delete", params: { kind, ids } }] };
}
