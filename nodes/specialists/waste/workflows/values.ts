import { fold, listOf } from "../../../../services/text/words.js";
import { findPeriods } from "../../../../services/time/periods.js";
import { conversion } from "../../../../services/units/convert.js";
import { readUnit } from "../../../../services/units/spellings.js";
import { type Kind, NAMES, REFERENCES } from "../../../../state/waste.js";
import { type Field, fieldsOf } from "../tools/fields.js";
import { type Scene, Unsure } from "./request.js";
import { findTarget, unquoted } from "./targets.js";

const SAME_WORDS: Record<string, string> = {
  maximum: "max",
  limit: "max",
  licence: "license",
  expiry: "end",
  telephone: "phone",
  note: "notes",
  state: "status",
  opening: "operating",
  city: "location",
};
const IDLE_WORDS = new Set(["the", "its", "their", "field", "flag", "value", "address"]);

/** Words for a yes-or-no field being true, and being false. */
const FLAG_WORDS: Record<string, [string[], string[]]> = {
  has_contaminants: [
    ["contaminated", "having contaminants"],
    ["clean", "uncontaminated"],
  ],
  passed: [["passed"], ["failed"]],
  follow_up_required: [["needing follow up", "needing a follow up", "requiring follow up", "follow up"], []],
  matches_contract: [["matching", "matching the contract"], ["mismatched"]],
};
const YES_NO: Record<string, boolean> = { yes: true, true: true, no: false, false: false };

const AMOUNT = /^(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+) ?([^\d.,].*)?$/;
/** The point may part thousands, as it does in German. */
const TWO_READINGS = /^([1-9]\d{0,2}\.\d{3})(?![\d.,])(.*)$/;
const ISO_TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?$/;

const spaced = (value: string) => value.replaceAll("_", " ");
const oneOf = (options: string[]) => listOf(options, "disjunction");
const kindReferredTo = (name: string) => Object.entries(REFERENCES).find(([own]) => own === name)?.[1];

/** The field of just those words, or else all whose names hold them. */
export function fieldsCalled(phrase: string, kind: Kind): Field[] {
  const all = fold(phrase).split(" ");
  const words = all.filter((word) => !IDLE_WORDS.has(word)).map((word) => SAME_WORDS[word] ?? word);
  const holding = fieldsOf(kind).filter(({ name }) => {
    const own = name.split("_");
    return words.length > 0 && words.join() !== "id" && words.every((word) => own.includes(word));
  });
  const exact = holding.filter(({ label }) => label === words.join(" "));
  return exact.length > 0 ? exact : holding;
}

export function findField(phrase: string, kind: Kind): Field {
  const called = fieldsCalled(phrase, kind);
  if (called[0] && !called[1]) return called[0];
  const options = (called[0] ? called : fieldsOf(kind)).map(({ label }) => label);
  const lead = called[0] ? "" : `I can't change the "${phrase}" of this ${NAMES[kind].label}. `;
  throw new Unsure(`${lead}Do you mean its ${oneOf(options)}?`, { words: phrase, options });
}

/** What "as rejected", "as contaminated", "as high risk" or "to facility F2" sets. */
export async function readState(text: string, kind: Kind, scene: Scene, isMove = false): Promise<[Field, unknown]> {
  const fields = fieldsOf(kind);
  const words = fold(text).replace(/^(?:being|an?) /, "");
  const [main] = ["status", "risk_level", "type"].flatMap((name) =>
    fields.filter((own) => own.name === name && own.options),
  );
  const option = main && optionOf(words, main);
  if (main && option) return [main, option];
  const plain = words.replace(/^(?:not|no longer|non) /, "");
  for (const field of fields) {
    const [yes, no] = FLAG_WORDS[field.name] ?? [];
    if (!yes || !no || ![...yes, ...no, field.label].includes(plain)) continue;
    const isSet = no.includes(plain) === (plain !== words);
    // An inspection passes or fails by its status, which is what every rate counts.
    return field.name === "passed" && main ? [main, isSet ? "accepted" : "rejected"] : [field, isSet];
  }
  const links = fields.flatMap(({ name }) => kindReferredTo(name) ?? []);
  const linked = await findTarget(text, scene, links, isMove);
  const link = fields.find(({ name }) => linked && kindReferredTo(name) === linked.kind);
  if (link && linked?.records.length === 1) return [link, linked.records[0]?.id];
  if (main) throw notAnOption(text, main, kind);
  throw new Unsure(`Which field should be "${text}"? Say, for example, "set the ${fields.at(-1)?.label} of … to …".`);
}

function optionOf(words: string, { options = [], label }: Field): string | undefined {
  const [noun] = label.split(" ");
  return options.find((option) => ["", ` ${noun}`, ` ${label}`].some((ending) => words === spaced(option) + ending));
}

function notAnOption(text: string, { label, options = [] }: Field, kind: Kind): Unsure {
  const said = options.map(spaced);
  const message = `The ${label} of this ${NAMES[kind].label} cannot be "${text}". Should it be ${oneOf(said)}?`;
  return new Unsure(message, { words: text, options: said });
}

export async function readValue(typed: string, field: Field, kind: Kind, scene: Scene): Promise<unknown> {
  const text = unquoted(typed);
  const unreadable = (expected: string) =>
    new Unsure(`I can't read "${text}" as the ${field.label}. Give ${expected}.`, { words: typed });
  const referred = kindReferredTo(field.name);
  if (referred) {
    const [record, other] = (await findTarget(text, scene, [referred]))?.records ?? [];
    if (!record || other) throw unreadable(`the id of one ${NAMES[referred].label}`);
    return record.id;
  }
  if (field.options) {
    const option = optionOf(fold(text), field);
    if (!option) throw notAnOption(typed, field, kind);
    return option;
  }
  switch (field.type) {
    case "boolean": {
      if (!Object.hasOwn(YES_NO, fold(text))) throw unreadable("yes or no");
      return YES_NO[fold(text)];
    }
    case "number": {
      const amount = readAmount(text, field.unit);
      if (amount === undefined) throw unreadable(`a number such as 1,250.5${field.unit ? ` ${field.unit}` : ""}`);
      const [, digits, unit] = TWO_READINGS.exec(text) ?? [];
      if (!digits) return amount;
      // Each option has one reading, so that choosing it settles the matter.
      const fraction = digits.endsWith("0") ? Number(digits) : `${digits}0`;
      const options = [fraction, digits.replace(".", "")].map((number) => `${number}${unit}`);
      throw new Unsure(`"${text}" can be read in two ways. Do you mean ${oneOf(options)}?`, { words: typed, options });
    }
    case "date": {
      if (ISO_TIME.test(text)) return text.replace(" ", "T");
      const [period] = findPeriods(text, scene);
      const { from, to } = period?.start === 0 && period.end === text.length ? period.value : {};
      // A day with no year is read as the latest past one, which for an end date is seldom meant.
      if (!from || from !== to || period?.yearless) throw unreadable("one day with its year, such as 2025-06-30");
      return from;
    }
    case "list":
      return typed.split(/,? and |, ?/).map(unquoted);
    case "object":
      throw new Unsure(`The ${field.label} cannot be set in words. Use the REST API or MCP.`, { forModel: true });
    case "text": {
      if (text !== typed) return text;
      if (/^(?:nothing|none|null|empty|blank)$/i.test(text)) return null;
      // The stored spelling, so that one carrier does not become two.
      const [stored] = await scene.data.findValues([text], { table: kind, column: field.name });
      const spelling = stored?.value.replace(/\.$/, "");
      return stored && (text === spelling || text === spelling?.toLowerCase()) ? stored.value : text;
    }
  }
}

function readAmount(text: string, wanted?: string): number | undefined {
  const [, digits, spelling] = AMOUNT.exec(text) ?? [];
  if (!digits) return undefined;
  const value = Number(digits.replaceAll(",", ""));
  if (!spelling) return value;
  const scale = wanted && readUnit(spelling) && conversion(spelling, wanted);
  return scale ? Number((value * scale.factor).toPrecision(12)) : undefined;
}
