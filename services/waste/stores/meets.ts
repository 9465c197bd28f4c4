import type { Condition } from "../store.js";

export const isId = (field: string): boolean => field === "id" || field.endsWith("_id");

/** What `Condition` means, as a test of one record. */
export function meets(conditions: Condition[]): (record: Record<string, unknown>) => boolean {
  const tests = conditions.map((condition) => ({ field: condition.field, holds: testOf(condition) }));
  return (record) => tests.every(({ field, holds }) => holds(record[field]));
}

function testOf(condition: Condition): (value: unknown) => boolean {
  const fold = (value: unknown) => (typeof value === "string" && !isId(condition.field) ? value.toLowerCase() : value);
  switch (condition.test) {
    case "in": {
      const wanted = new Set(condition.values.map(fold));
      return (value) => wanted.has(fold(value));
    }
    case "has": {
      const wanted = new Set(condition.values.map(fold));
      return (value) => Array.isArray(value) && value.some((item) => wanted.has(fold(item)));
    }
    case "contains":
      return (value) => typeof value === "string" && value.toLowerCase().includes(condition.text.toLowerCase());
    case "filled":
      return (value) => (Array.isArray(value) && value.length > 0) === condition.value;
    default:
      return (value) => {
        if (typeof value !== "string" && typeof value !== "number") return false;
        const bound = condition.value;
        return { min: value >= bound, max: value <= bound, below: value < bound }[condition.test];
      };
  }
}
