import { z } from "zod";
import type { ChatServices } from "../../../services/chat/contract.js";
import { namesData } from "../../../services/sources/catalogue/names-data.js";
import { findPeriods } from "../../../services/time/periods.js";
import { defineWorkflow, type ReadContext, type Workflow } from "../../../state/workflow.js";
import { hasChat } from "./tool.js";
import * as wording from "./wording.js";

/** `subject` is what "it" stands for in the next question. All of it is the user's own words. */
const Request = z.object({
  question: z.string(),
  about: z.string().optional(),
  subject: z.string(),
  outside: z.boolean().optional(),
});
type Request = z.infer<typeof Request>;
type Asked = Omit<Request, "subject">;

const LONGEST_QUESTION = 400;

async function asFollowUp(text: string, previous: Request, context: ReadContext): Promise<Asked | undefined> {
  const about = wording.PRONOUN.test(text) ? previous.subject : undefined;
  if (wording.OUTSIDE.test(text) && !/\b(?:we|our|my)\b/i.test(text) && !wording.OF_TALK.test(text))
    return { question: text, about, outside: true };
  if (previous.outside) return undefined;
  const last = wording.questionsIn(previous.question)[0]?.first.replace(/\W+$/, "") ?? "";
  if (wording.CONTINUES.test(text)) return { question: `${last}? ${text}`, about: previous.about };
  const { topic, other } = wording.WHAT_ABOUT.exec(text)?.groups ?? {};
  const [next, old] = [topic ?? other, wording.TOPIC.exec(last)?.groups?.topic];
  if (next && namesData(next, await context.data.catalogue(), "tables")) return undefined;
  if (next && findPeriods(next, context).length > 0) {
    const [period] = findPeriods(last, context);
    const undated = period ? last.slice(0, period.start) + last.slice(period.end) : last;
    return { question: `${undated.trim()} ${next}?`, about: previous.about };
  }
  if (next && old) return { question: `${last.slice(0, -old.length)}${next}?` };
  const relates = wording.ASKS.test(text) && wording.RELATIONS.some(({ words }) => words.test(text));
  return about && relates && !wording.COUNTS.test(text.replace(/\bby\W*$/, "")) ? { question: text, about } : undefined;
}

/** The surer the wording, the less it takes. With no word for the chat, the chat must hold the answer. */
async function isForChat(services: ChatServices, asked: Asked, context: ReadContext): Promise<boolean> {
  const { channels, data, lastResort } = context;
  const text = asked.question.replace(/\s+/g, " ");
  const namesTable = async () => namesData(text, await data.catalogue(), "tables");
  const outweighsSample = async () => {
    const followsUp = context.query && (!wording.ASKS.test(text) || wording.WHAT_ABOUT.test(text));
    if (followsUp || !(await hasChat(services))) return false;
    const { shareHeld } = await import("./answer.js");
    const share = await shareHeld(services, asked, channels);
    return share > 0.5 || (share === 0.5 && !(await namesTable()));
  };
  if (context.beforeSample) return outweighsSample();
  if (wording.PLAINLY_CHAT.test(text)) return (await hasChat(services)) || !(await namesTable());
  const [ours, who] = [wording.OUR_TALK.test(text), wording.SOMEONE_SAID.exec(text)?.groups?.who];
  const [open, placed] = [wording.ASKS.test(text), wording.IN_CHANNEL.test(text)];
  const tagged = open && placed && /#\p{L}/u.test(text);
  const news = wording.NEWS_OF.test(text);
  if (!(ours || who || tagged || news || lastResort) || !(await hasChat(services))) return false;
  if (ours) return true;
  const { isSupported, knows } = await import("./answer.js");
  if (who && (await knows(services, channels, { speaker: who }))) return true;
  if (tagged && (await knows(services, channels, { place: text }))) return true;
  if (!lastResort && !news) return false;
  if ((news || wording.COUNTS.test(text)) && (await namesTable())) return false;
  if (lastResort && open && (placed || wording.OF_TALK.test(text))) return true;
  const catalogue = await data.catalogue();
  const onTables = Boolean(context.query) || namesData(text, catalogue, "anything");
  const { PLEASANTRY } = await import("../../../services/chat/extract/fact-rules.js");
  if (!open && !news && (onTables || !/\p{L}/u.test(text.replace(PLEASANTRY, "")))) return false;
  // Someone whose only data is chat is not asking about the bundled sample.
  const onlyChat = lastResort && !onTables && (catalogue.sample || catalogue.tables.length === 0);
  const { subjectOf } = await import("./inquiry.js");
  const meansIt = !wording.WHAT_IS.test(text) && subjectOf(text) !== "";
  if (meansIt && (onlyChat || (lastResort && catalogue.sample && (await outweighsSample())))) return true;
  return isSupported(services, asked, channels);
}

async function read(services: ChatServices, request: string, context: ReadContext) {
  if (request.length > LONGEST_QUESTION || wording.questionsIn(request).length !== 1) return undefined;
  const question = request.trim();
  const previous = Request.safeParse(context.previous).data;
  const followUp = previous && (await asFollowUp(question, previous, context));
  const standsIn = wording.PRONOUN.test(wording.questionsIn(question)[0]?.first ?? "");
  const asked = followUp ?? { question, about: standsIn ? previous?.subject : undefined };
  if (!followUp && !(await isForChat(services, asked, context))) return undefined;
  const { subjectOf } = await import("./inquiry.js");
  const value: Request = { ...asked, subject: asked.about || subjectOf(asked.question) };
  return { value, start: 0, end: request.length };
}

export const chatWorkflow = (services: ChatServices): Workflow =>
  defineWorkflow({
    name: "ask the chat",
    triggers: [],
    lastResort: true,
    beforeSample: true,
    async split(request) {
      const questions = wording.questionsIn(request).map(({ text }) => text);
      const plain = questions.some((text) => wording.PLAINLY_CHAT.test(text));
      return questions.length > 1 && (plain || (await hasChat(services))) ? questions : [];
    },
    slots: { request: { type: "custom", read: (text, context) => read(services, text, context) } },
    async steps({ request }, { firstId: id, request: text }) {
      if (!request) return undefined;
      const { question, about, outside } = request;
      if (outside) return [{ id, tool: "web_search", params: { query: `${question} ${about ?? ""}`.trim() } }];
      const steps = [{ id, tool: "ask_chat", params: { question, ...(about && { about }) } }];
      const { subjectOf } = await import("./inquiry.js");
      // A whole plan is worded by template, so an overview costs no model call.
      const isOverview = wording.SUMS_UP.test(question) && !about && !subjectOf(question);
      return isOverview ? { steps, result: id, parts: [{ text, steps: [id] }] } : steps;
    },
  });
