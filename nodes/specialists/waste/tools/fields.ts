import { z } from "zod";
import { type Kind, RECORDS } from "../../../../state/waste.js";

export interface Field {
  name: string;
  /** As a sentence says it: `current load` for `current_load_tons`. */
  label: string;
  type: "text" | "number" | "boolean" | "date" | "list" | "object";
  options?: string[];
  unit?: string;
  schema: z.ZodType;
}

const UNIT_ENDINGS: Record<string, string> = { kg: "kg", tons: "t", ppm: "ppm", minutes: "min", percent: "%" };

const endingOf = (name: string) => name.slice(name.lastIndexOf("_") + 1);

export const unitOf = (name: string): string | undefined =>
  name === "percentage" ? "%" : UNIT_ENDINGS[endingOf(name)];

export const labelOf = (name: string): string =>
  name.replace(/_(kg|tons|ppm|minutes|percent|id|at)$/, "").replaceAll("_", " ");

const TYPES: [new (...args: never[]) => unknown, Field["type"]][] = [
  [z.ZodNumber, "number"],
  [z.ZodBoolean, "boolean"],
  [z.ZodUnion, "date"],
  [z.ZodArray, "list"],
  [z.ZodObject, "object"],
];

/** A kind's fields, apart from its id. */
export function fieldsOf(kind: Kind): Field[] {
  const declared = Object.entries<z.ZodType>(RECORDS[kind].shape).filter(([name]) => name !== "id");
  return declared.map(([name, outer]) => {
    const schema = outer instanceof z.ZodOptional || outer instanceof z.ZodDefault ? outer.unwrap() : outer;
    const type = TYPES.find(([shape]) => schema instanceof shape)?.[1] ?? "text";
    const options = schema instanceof z.ZodEnum ? schema.options.map(String) : undefined;
    return { name, label: labelOf(name), type, options, unit: unitOf(name), schema: outer };
  });
}
