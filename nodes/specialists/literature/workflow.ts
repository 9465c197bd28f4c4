import { stemmer } from "stemmer";
import { z } from "zod";
import { fold, tidied } from "../../../services/text/words.js";
import { findPeriods } from "../../../services/time/periods.js";
import type { Catalogue } from "../../../state/catalogue.js";
import { defineWorkflow, type Period, type ReadContext, type SlotReading } from "../../../state/workflow.js";
import { readEquationsOnly, readUnsearched, readWording, type Wording } from "./wording.js";

const Request = z.object({
  topic: z.string(),
  equations: z.boolean(),
  newest: z.boolean(),
  limit: z.number().optional(),
  from: z.string().optional(),
  to: z.string().optional(),
});
type Request = z.infer<typeof Request>;

/** Longer than any request of these forms with a topic that a tool takes. */
const LONGEST_REQUEST = 500;
const OPENS_PERIOD = /^(?:since|from|after|before|until|up to|between|in|during|over|within|last|past|this)\b/i;
const ONLY_FILLER = /^(?:(?:and|only|just|now|those|ones|what about|how about|instead)\b ?)*$/i;

/** A period of publication ends the request or stands before its topic. "The drought of 2018" is part of a topic. */
function withoutPeriod(text: string, context: ReadContext): { rest: string; period?: Period; problem?: string } {
  for (const { start, end, value, problem } of findPeriods(text, context).toReversed()) {
    const [before, after] = [text.slice(0, start), text.slice(end)];
    const lead = /,? ?(?:\b(?:published|written) )?(?:\b(?:in|from|over|of the) )?(?:the )?$/i.exec(before)?.[0] ?? "";
    const opens = OPENS_PERIOD.test(text.slice(start)) || /published|written|\b(?:in|from)\b/i.test(lead);
    if (!opens || !/^(?:$|,? (?:on|about|regarding|and|with)\b)/i.test(after)) continue;
    const period = { from: value.from?.slice(0, 10), to: value.to?.slice(0, 10) };
    return { rest: (before.slice(0, before.length - lead.length) + after).trim(), period, problem };
  }
  return { rest: text };
}

/** Whether the user's own data holds such things, as a table, as a column that names or counts them, or as a kind of row. */
function isInData(noun: string, { tables }: Catalogue): boolean {
  const names = (name: string) =>
    fold(name)
      .split(" ")
      .some((word) => stemmer(word) === stemmer(fold(noun)));
  return tables.some(
    ({ name, label, synonyms, columns }) =>
      [name, label, ...synonyms].some(names) ||
      columns.some(
        (column) => (!column.unit && names(column.label)) || column.values?.some((value) => fold(value) === fold(noun)),
      ),
  );
}

const isOutranked = async ({ noun, scholarly }: Wording, { data }: ReadContext) =>
  !scholarly && isInData(noun, await data.catalogue());

async function readRequest(question: string, context: ReadContext): Promise<SlotReading<Request>> {
  if (question.length > LONGEST_REQUEST) return undefined;
  const line = tidied(question);
  const previous = Request.safeParse(context.previous).data;
  if (
    !previous &&
    !/paper|article|stud|publi|preprint|literature|research|model|equation|formula|references|\bdoi\b|\b10\.\d{4}/i.test(
      line,
    )
  )
    return undefined;
  const { rest, period, problem } = withoutPeriod(line, context);
  const found = (value: Request) =>
    problem ? { doubt: { message: problem } } : { value: { ...value, ...period }, start: 0, end: question.length };

  const itsEquations = readEquationsOnly(rest);
  if (previous && itsEquations)
    return found({ ...previous, equations: true, newest: itsEquations.newest ?? previous.newest });
  if (previous && period && ONLY_FILLER.test(rest)) return found(previous);
  const unsearched = readUnsearched(rest);
  if (unsearched && !isInData(unsearched, await context.data.catalogue())) {
    const message =
      'I find papers by topic and date, not by author, DOI or citations. Ask, for example, "Find papers on urban heat islands".';
    return { doubt: { message }, forModel: true };
  }
  const wording = readWording(rest);
  if (!wording || (await isOutranked(wording, context))) return undefined;
  // "The top articles of 2024" names a period, and no subject.
  if (findPeriods(wording.topic, context).some(({ start, end }) => end - start === wording.topic.length))
    return undefined;
  if (wording.topic) return found(Request.parse(wording));
  return {
    doubt: { message: 'On which topic? Ask, for example, "Find papers on urban heat islands".' },
    forModel: true,
  };
}

export const searchLiterature = defineWorkflow({
  name: "search the literature",
  triggers: [],
  slots: { request: { type: "custom", read: readRequest } },
  steps({ request }, { firstId: id }) {
    if (!request) return undefined;
    const { equations, newest, limit, ...search } = request;
    return equations
      ? [{ id, tool: "paper_formulation", params: { ...search, pick: newest ? "newest" : "best" } }]
      : [{ id, tool: "find_papers", params: { ...search, limit, order: newest ? "newest" : "relevance" } }];
  },
});
