/** Equal, or for numbers, equal once one is rounded to two decimals. A list gives alternatives. */
function same(expected, cell) {
  if (Array.isArray(expected)) return expected.some((each) => same(each, cell));
  if (typeof expected === "number") return typeof cell === "number" && Math.abs(expected - cell) <= 0.00501;
  const [wanted, found] = [expected, cell].map((each) => String(each).toLowerCase());
  return found === wanted || (/^\d{4}-\d\d/.test(wanted) && found.startsWith(wanted));
}

const holds = (row, expected) => expected.every((value) => row?.some((cell) => same(value, cell)));

function hasRows(rows, { rows: expected, match }) {
  if (match !== "first" && rows.length !== expected.length) return false;
  return expected.every((each, index) =>
    match === "all" ? rows.some((row) => holds(row, each)) : holds(rows[index], each),
  );
}

function states(message, expected) {
  if (Array.isArray(expected)) return expected.some((each) => states(message, each));
  if (typeof expected === "string") return message.toLowerCase().includes(expected.toLowerCase());
  const numbers = message.replaceAll(",", "").match(/-?\d+(\.\d+)?/g) ?? [];
  return numbers.some((number) => same(expected, Number(number)));
}

/** "right", "asked back" or "wrong". To ask back is right where the data holds no answer. */
export function judge(answer, expected) {
  if (["clarify", "declined"].includes(answer.status)) return expected.refuse ? "right" : "asked back";
  if (answer.status !== "answered") return "wrong";
  // An answer from passages has no table.
  if (expected.mentions && !expected.rows)
    return expected.mentions.every((each) => states(answer.message, each)) ? "right" : "wrong";
  const table = answer.data.find(({ id }) => id === answer.result);
  if (!table) return "wrong";
  const { rows, row_count } = table;
  const right = expected.rows
    ? hasRows(rows, expected)
    : "count" in expected && (row_count === 1 ? holds(rows[0], [expected.count]) : row_count === expected.count);
  return right ? "right" : "wrong";
}
