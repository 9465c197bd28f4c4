import type { Condition } from "../store.js";
import { isId } from "./meets.js";
import type { Fields } from "./remote.js";

const OPERATORS = { min: "$gte", max: "$lte", below: "$lt" };

/** Finds every record that meets the conditions, and perhaps more: `meets` has the last word. */
export function filterOf(conditions: Condition[]): Fields {
  return conditions.length > 0 ? { $and: conditions.map(clauseOf) } : {};
}

function clauseOf(condition: Condition): Fields {
  const { field } = condition;
  // Another program may keep a date as a BSON date, or leave out a field that has a default.
  const loosely = (test: Fields) => ({ $or: [test, { $type: "date" }, null].map((value) => ({ [field]: value })) });
  switch (condition.test) {
    case "in":
    case "has":
      if (isId(field)) return { [field]: { $in: condition.values } };
      return loosely({ $in: condition.values.map((value) => (typeof value === "string" ? pattern(value) : value)) });
    case "contains":
      return loosely({ $regex: pattern(condition.text) });
    case "filled":
      return { [`${field}.0`]: { $exists: condition.value } };
    default:
      return loosely({ [OPERATORS[condition.test]]: condition.value });
  }
}

/** The text's first run of ASCII letters and digits, which is never a pattern and has the same case rules anywhere. */
const pattern = (text: string): RegExp => new RegExp(/[a-z\d]{1,100}/i.exec(text)?.[0] ?? "", "i");
