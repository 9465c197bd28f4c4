import { dirname, resolve } from "node:path";
import { isNode, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { Status } from "../../state/answer.js";
import { AssayError, faultOf } from "../../state/errors.js";
import { LIMITS } from "../../state/limits.js";
import { isAddress } from "../sources/postgres/address.js";
import { listOf } from "../text/words.js";

const Text = z.string({ error: "needs one line of text. Put quotes round it" }).trim().min(1, "is empty. Fill it in");
const Texts = z.union([Text.transform((text) => [text]), z.array(Text)], { error: "needs a text, or a list of them" });
const Value = z.string().trim();
const Row = z.union([Value.transform((value) => [value]), z.array(Value).min(1)]);
const Labelled = z.record(z.string(), Row).transform((rows) => Object.entries(rows));

/** A value is a row of one. A map has a row for each of its keys. */
const Rows = z
  .union([Text.transform((value) => [[value]]), z.array(z.union([Row, Labelled])), Labelled], {
    error: "needs a value, a list of values or rows, or a value for each label. Within { }, write 1200 for 1,200",
  })
  .transform((rows) => rows.map((row) => row.flat(2)))
  .refine((rows) => rows.length <= LIMITS.evalRows, `lists over ${LIMITS.evalRows} rows. List some, and give "rows"`)
  .refine(
    (rows) => rows.every(({ length }) => length === rows[0]?.length),
    "has rows of different lengths. Within [ ], write 1200 for 1,200",
  );

const fields = {
  ask: z
    .string({ error: "needs the question. Put quotes round it" })
    .pipe(Text.max(LIMITS.questionCharacters, `is over ${LIMITS.questionCharacters} characters. Shorten it`)),
  expect: Rows.optional(),
  /** How many rows the result has. `expect` then lists only some. */
  rows: Text.regex(/^\d+$/, "needs a whole number").transform(Number).optional(),
  ordered: z.stringbool({ error: "needs true or false" }).optional(),
  within: Text.regex(/^\d*\.?\d+ ?%?$/, "needs an amount or a percentage, such as 0.5 or 1%").optional(),
  says: Texts.optional(),
  status: z
    .enum(Status.exclude(["failed"]).options, { error: "needs answered, partial, clarify, declined or needs_approval" })
    .optional(),
};
const Expected = z.object(fields);
export type Question = z.infer<typeof Expected>;

const AS_A_QUESTION = { error: 'needs a question as "- ask: …", with what you expect below it' };
const checkable = <T extends Question>(schema: z.ZodType<T>) =>
  schema
    .refine(
      ({ expect, rows, says, status }) => [expect, rows, says?.[0], status].some((part) => part !== undefined),
      'has a question with nothing to check. Give it "expect", "rows", "says" or "status"',
    )
    .refine(
      ({ expect = [], rows }) => expect.length <= (rows ?? Infinity),
      'has a question that expects more than its "rows"',
    );

const FollowUps = z.array(checkable(z.strictObject(fields, AS_A_QUESTION)), AS_A_QUESTION);
const First = checkable(z.strictObject({ ...fields, followUps: FollowUps.default([]) }, AS_A_QUESTION));
const SuiteFile = z.strictObject(
  {
    data: Texts.optional(),
    now: Text.optional(),
    timeZone: Text.optional(),
    questions: z
      .array(
        First.transform(({ followUps, ...first }) => [first, ...followUps]),
        AS_A_QUESTION,
      )
      .min(1),
  },
  { error: 'needs a list under "questions:"' },
);

/** Each list of `questions` is one thread: a question and its follow-ups. */
export type Suite = z.infer<typeof SuiteFile>;

/** Reads YAML or JSON. Every value is kept as it is written, so that 17.70 keeps its precision and 007 its zeros. */
export function parseSuite(text: string, path: string): Suite {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: "failsafe", lineCounter, prettyErrors: false, logLevel: "silent" });
  const fault = (offset: number, message: string) =>
    new AssayError("bad_input", `Line ${Math.max(1, lineCounter.linePos(offset).line)} of ${path}${message}.`);
  const notYaml = (cause: string) =>
    ` is not YAML (${cause}). Indent with spaces, and put quotes round text that has ": "`;
  // YAML would take the rest of "order #12" or "said in #eng" for a comment, and another question would be asked.
  visit(document, {
    Scalar(_, node) {
      if (node.type !== "PLAIN" || !node.value || !node.range) return;
      const rest = text.slice(node.range[1], node.range[2]);
      node.value += /^ +#\S.*?(?= +#\s|\s*$)/m.exec(rest.split(/[\r\n]/, 1).join())?.[0] ?? "";
    },
  });
  const [error] = document.errors;
  if (error) throw fault(error.pos[0], notYaml(error.message));
  let written: unknown;
  try {
    written = document.toJS();
  } catch (cause) {
    throw fault(0, notYaml(faultOf(cause).message));
  }

  const { data: suite, error: invalid } = SuiteFile.safeParse(written);
  if (!suite) {
    const issue = invalid.issues.find(({ code }) => code === "unrecognized_keys") ?? invalid.issues[0];
    const stray = issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
    const steps = [...(issue?.path ?? []), ...stray];
    const place = steps.map((_, count) => document.getIn(steps.slice(0, count + 1), true)).findLast(isNode);
    const offset = place?.range?.[0] ?? 0;
    const key = steps.at(-1);
    if (stray.length === 0) throw fault(offset, `${typeof key === "string" ? `: "${key}"` : ""} ${issue?.message}`);
    const known = steps.length === 1 ? SuiteFile.shape : { ...fields, ...(steps.length === 3 && { followUps: [] }) };
    throw fault(offset, ` has the unknown key "${stray}". Use ${listOf(Object.keys(known), "disjunction")}`);
  }
  const count = suite.questions.flat().length;
  if (count > LIMITS.evalQuestions) {
    const message = `${path} has ${count} questions, and the limit is ${LIMITS.evalQuestions}. Split it.`;
    throw new AssayError("bad_input", message);
  }
  return { ...suite, data: suite.data?.map((entry) => (isAddress(entry) ? entry : resolve(dirname(path), entry))) };
}
