import { termsIn } from "../../services/sources/catalogue/own-terms.js";
import { fold } from "../../services/text/words.js";
import type { OwnTerm } from "../../state/catalogue.js";
import type { Course } from "../../state/turn.js";

/** A plan may spell these in another way: as SQL, negated, or with the unit left to the column. */
const FREE = ["op", "unit"];

/** The names and values in a filter. A column is named without its table. */
function marksOf(part: unknown, key = ""): string[] {
  if (Array.isArray(part)) return part.flatMap((item) => marksOf(item, key));
  if (typeof part === "object" && part) return Object.entries(part).flatMap(([name, item]) => marksOf(item, name));
  if (part === undefined || FREE.includes(key)) return [];
  return [key === "column" ? String(part).replace(/^.*\./, "") : String(part)];
}

/** The course, with a note for each of the user's own terms that its plan uses, or that a model passed over. */
export function withTermsStated(course: Course, terms: OwnTerm[]): Course {
  const plan = JSON.stringify(course.plan.steps.map(({ params }) => params));
  const words = ` ${fold(plan)} `;
  const holds = (mark: string) => words.includes(` ${fold(mark)} `);
  const named = termsIn(course.question, terms);
  const notes = terms.flatMap((term) => {
    const { phrases, table, column, filter, note } = term;
    const isUsed = holds(table) && marksOf(filter ?? column).every(holds);
    // A follow-up keeps the condition without naming it.
    const isKept = filter && "op" in filter && plan.includes(`"op":"${filter.op}"`);
    if (isUsed) return named.includes(term) || isKept ? [note] : [];
    const isPassedOver = named.includes(term) && course.planner === "model" && holds(table);
    return isPassedOver ? [`The model's plan does not use your definition of "${phrases[0]}" as you gave it.`] : [];
  });
  // A question about a term, as when it is redefined or forgotten, has the phrase itself among its parameters.
  const isAboutTerm = course.plan.steps.some(({ params }) => terms.some(({ phrases }) => isAmong(phrases, params)));
  return isAboutTerm ? course : { ...course, notes: [...new Set([...notes, ...course.notes])] };
}

const isAmong = (phrases: string[], params: Record<string, unknown>) =>
  Object.values(params).some((value) => typeof value === "string" && phrases.map(fold).includes(fold(value)));
