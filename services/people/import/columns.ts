import { fold, snakeCase } from "../../text/words.js";

const OWN = "(?:employee|emp|staff|person|personnel|worker|user|member)";
const BOSS = "(?:(?:line|direct|reporting)?managers?|mgr|supervisor|boss|reports?to|reportingto|managedby)";
const ID = "(?:id|no|nr|number|code)";
const EMAIL = "(?:work|business|company)?e?mail(?:address)?";

const SPELLINGS = {
  name: `${OWN}?(?:full|display)?name|employee|person`,
  first: `${OWN}?(?:first|given|fore)name|first`,
  last: `${OWN}?(?:last|family|sur)name|last`,
  employee_id: `id|${OWN}${ID}`,
  email: `${OWN}?${EMAIL}`,
  managerId: `${BOSS}${OWN}?${ID}`,
  managerEmail: `${BOSS}${EMAIL}`,
  manager: `${BOSS}(?:(?:full)?name)?`,
  managerFirst: `${BOSS}firstname`,
  managerLast: `${BOSS}(?:last|sur)name`,
  title: "(?:job|position|business)?title|position|(?:job)?role|job|designation",
  department: "(?:department|dept)(?:name)?",
};
export type Field = keyof typeof SPELLINGS;

const isField = (key: string): key is Field => Object.hasOwn(SPELLINGS, key);
const FIELDS = Object.keys(SPELLINGS).filter(isField);
/** Names that results, entities or objects use for something else. */
const TAKEN = new Set([...FIELDS, "level", "id", "kind", "at", "constructor"]);

/** What a manager's cell may say for someone at the top. */
export const NOBODY = /^(?:[-–—]+|#?n\/a|none|null|nobody|no manager)$/i;

export interface Columns {
  /** The place of each field that the file has. */
  fields: Partial<Record<Field, number>>;
  /** The places of the columns that are kept as properties, by the property's name. */
  details: Map<string, number>;
}

export function matchColumns(headers: string[]): Columns {
  const squeezed = headers.map((header) => fold(header.replace("#", " no")).replaceAll(" ", ""));
  const fields: Columns["fields"] = {};
  for (const field of FIELDS) {
    const spelling = new RegExp(`^(?:${SPELLINGS[field]})$`);
    // Of several, the fuller header is the surer: beside "Job Title", "Title" holds Dr or Ms.
    const [best] = squeezed.filter((header) => spelling.test(header)).sort((a, b) => b.length - a.length);
    if (best) fields[field] = squeezed.indexOf(best);
  }
  const details = new Map<string, number>();
  for (const field of ["employee_id", "email", "title", "department"] as const) {
    if (fields[field] !== undefined) details.set(field, fields[field]);
  }
  for (const [index, header] of headers.entries()) {
    let key = snakeCase(header);
    if (!key || Object.values(fields).includes(index)) continue;
    while (TAKEN.has(key) || details.has(key)) key = `other_${key}`;
    details.set(key, index);
  }
  return { fields, details };
}

export const hasName = ({ fields }: Columns): boolean => (fields.name ?? fields.first) !== undefined;
export const hasManager = ({ fields }: Columns): boolean =>
  Object.keys(fields).some((key) => key.startsWith("manager"));
