import { z } from "zod";
import { namesData } from "../../../services/sources/catalogue/names-data.js";
import { tidied } from "../../../services/text/words.js";
import { findPeriods } from "../../../services/time/periods.js";
import { defineWorkflow, type ReadContext, type SlotReading } from "../../../state/workflow.js";

const Request = z.object({ query: z.string(), news: z.boolean(), period: z.string().optional() });
type Request = z.infer<typeof Request>;

/** What the service takes. */
const LONGEST_REQUEST = 400;
/** What happened before then is general knowledge. */
const HISTORY_AFTER_MS = 366 * 86_400_000;
const CUE =
  /\b(?:news?|headlines|current|web|internet|net|online|google|latest|happen\w+|going on|developments|updates|announce\w*|unveil\w*|breakthroughs|advances)\b/i;
const LATELY = / (?:recently|lately|right now|now|currently|these days|at the moment)$/i;
const ONLY_FILLER = /^(?:(?:and|only|just|now|what about|how about|instead)\b ?)*$/i;

/** A period ends the request, or stands before its subject: "today's news", "news this week about". */
function withoutPeriod(text: string, context: ReadContext): { rest: string; period?: string; recent: boolean } {
  for (const { start, end, value } of findPeriods(text, context).toReversed()) {
    const [before, period, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
    const possessive = /['’]s$/.test(period) || /^['’]s /.test(after);
    if (!possessive && !/^(?:$|,? (?:on|about|in|and)\b)/i.test(after)) continue;
    // In "news about Euro 2024", the year is part of the name.
    if (/^\d{4}$/.test(period) && !/\b(?:in|from|of|during) $/i.test(before)) continue;
    const lead = possessive ? before : before.replace(/,? ?(?:\b(?:in|from|over|for|of|during|on) )?(?:the )?$/i, "");
    const rest = `${lead}${after.replace(/^['’]s/, "")}`.replace(/ +/g, " ").trim();
    return { rest, period, recent: !value.to || context.now.getTime() - Date.parse(value.to) < HISTORY_AFTER_MS };
  }
  return { rest: text.replace(LATELY, ""), recent: LATELY.test(text) };
}

async function readRequest(question: string, context: ReadContext): Promise<SlotReading<Request>> {
  const previous = Request.safeParse(context.previous).data;
  if (question.length > LONGEST_REQUEST || !(previous || CUE.test(question))) return undefined;
  const line = tidied(question);
  const found = (value: Request) => ({ value, start: 0, end: question.length });
  const { rest, period, recent } = withoutPeriod(line, context);
  if (previous && period && ONLY_FILLER.test(rest)) return found({ ...previous, period });

  const { readWording } = await import("./wording.js");
  const wording = readWording(rest, recent);
  if (!wording) return undefined;
  const { query, news, unlessInData } = wording;
  for (const words of unlessInData) if (namesData(words, await context.data.catalogue(), "anything")) return undefined;
  // Outside the news, a date says what the pages are about, and not when they were published.
  return found(news ? { query, news, period } : { query: readWording(line, false)?.query ?? query, news });
}

export const researchTheWeb = defineWorkflow({
  name: "research the web",
  triggers: [],
  slots: { request: { type: "custom", read: readRequest } },
  steps({ request }, { firstId: id, request: text }) {
    if (!request) return undefined;
    const task = `Write two short paragraphs on ${JSON.stringify(request.query)}. Start the first with "Summary:", and sum up what the passages say, with their dates where those matter. Start the second with "In plain words:", and explain what that means to someone who is new to the subject.`;
    return {
      steps: [{ id, tool: "web_search", params: request }],
      result: id,
      parts: [{ text, steps: [id] }],
      commentary: { task, steps: [id] },
    };
  },
});
