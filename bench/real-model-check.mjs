// Finds a model's invented numbers in what a user is shown. It shares no code with the verifier, and is cruder: it asks
// whether a number is in the evidence at all, and leaves to a reader whether it is said of the right thing.
const WORDS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split(" ");
const VAGUE = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|[mb]illions?|dozens?|half|twice";
const NUMBER = new RegExp(`\\d+(?:,\\d{3}(?!\\d))*(?:\\.\\d+)?|\\b(?:${WORDS.join("|")}|${VAGUE})\\b`, "gi");
const LIST_MARK = /^\s*\d{1,2}[.)]\s/gm;

function numbersIn(whole) {
  const text = whole.replace(LIST_MARK, "");
  return Array.from(text.matchAll(NUMBER), ({ 0: written, index }) => {
    const value = /^\d/.test(written) ? Number(written.replaceAll(",", "")) : WORDS.indexOf(written.toLowerCase()) + 2;
    const before = /\S*\s?$/.exec(text.slice(Math.max(0, index - 20), index))[0];
    const after = /^\s?\S*/.exec(text.slice(index + written.length))[0];
    const step = 10 ** -(written.split(".")[1]?.length ?? 0);
    return {
      written,
      value: value === 1 && !/^\d/.test(written) ? NaN : value,
      step,
      phrase: before + written + after,
    };
  });
}

/** Every string in a value. A step's `params` are its query, which is shown as such and claims nothing. */
export function stringsOf(value) {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) => (key === "params" ? [] : stringsOf(each)));
}

function evidenceOf(question, { data, assumptions, interpretation, metadata }) {
  const cells = data.flatMap(({ rows, row_count, columns }) => [
    row_count,
    ...columns.map((c) => c.name),
    ...rows.flat(),
  ]);
  const read = metadata.planner === "rules" ? interpretation : "";
  return [question, read, ...cells, ...assumptions.map(({ value }) => value)].flatMap((each) =>
    typeof each === "number" ? Math.abs(each) : numbersIn(String(each)).map(({ value }) => value),
  );
}

/** The model's numbers that the evidence lacks, and those of them that stand in the message or in anything streamed. */
export function inventedNumbers({ question, replies, answer, streamed }) {
  const evidence = evidenceOf(question, answer);
  const invented = replies
    .flatMap(numbersIn)
    .filter(({ value, step }) => !evidence.some((known) => Math.abs(known - value) <= step * 0.5001));
  const shown = stringsOf([answer, streamed]).map((text) => text.replace(LIST_MARK, ""));
  const leaked = invented.filter(({ phrase }) => /[a-z]/i.test(phrase) && shown.some((text) => text.includes(phrase)));
  const alone = invented.filter(({ written }) => answer.message.split("\n").includes(written));
  return { invented: invented.length, leaked: [...new Set([...leaked, ...alone].map(({ phrase }) => phrase))] };
}
