import { z } from "zod";
import { definitionId } from "../../../services/memory/definition.js";
import type { Memory } from "../../../services/memory/index.js";
import { formatNumber } from "../../../services/text/prose.js";
import { defineTool, type Tool } from "../../../state/specialist.js";
import type { Column } from "../../../state/table.js";
import { demandDefinition, demandForgetting } from "./consent.js";
import { Asked, describeAsked, localTime, scopeOf } from "./scope.js";
import { optionsFor, understand } from "./understand.js";

const ABOUT_MEMORY =
  /\b(?:remember\w*|recall|remind|forget|your memory|(?:i|we)(?:['’]ve| have| was| had)? (?:\w+ )?(?:ask|talk|discuss|look|want|wonder)\w*|my (?:\w+ )?(?:questions?|definitions?)|definitions?|define|means|i mean|from now on|last time)\b/i;
const suits = (topic: string) => ABOUT_MEMORY.test(topic);

const Phrase = z.string().trim().min(1).max(60);
const labels = (...names: string[]): Column[] => names.map((name) => ({ name, role: "label" }));
const when: Column = { name: "when", role: "time" };

const OUTCOMES: Record<string, string> = { partial: "answered in part", clarify: "asked back" };

export function memoryTools(memory: Memory): Tool[] {
  const recall = defineTool({
    name: "recall_questions",
    description:
      "Finds the questions that this user asked earlier, in any conversation. It gives no answers or figures.",
    input: Asked.extend({ limit: z.number().int().min(1).optional() }),
    effect: "read",
    analyses: true,
    // How a question was read may quote the data.
    untrusted: true,
    suits,
    async run({ limit, ...asked }, { user, settings: { timeZone, memoryItems } }) {
      const wanted = { ...scopeOf(asked, timeZone), limit: Math.min(limit ?? memoryItems, memoryItems) };
      const { episodes, more, warnings } = await memory.recall(user, wanted);
      const rows = episodes.map(({ at, question, status, followUp, reading, share }) => [
        localTime(at, timeZone),
        question,
        OUTCOMES[status] ?? status,
        followUp && reading ? reading : null,
        share === 1 ? "exact" : "near",
      ]);
      const rest = more && limit === undefined ? ["There are more. Name a period or more words to see others."] : [];
      return {
        table: { columns: [when, ...labels("question", "outcome", "read_as", "match")], rows },
        interpretation: `The questions that you asked${describeAsked(asked)}`,
        source: "memory",
        warnings: [...rest, ...warnings],
      };
    },
  });

  const list = defineTool({
    name: "list_memory",
    description: "Lists this user's own definitions, or that of one phrase, and counts their remembered questions.",
    input: z.strictObject({ phrase: Phrase.optional() }),
    effect: "read",
    analyses: true,
    untrusted: true,
    suits,
    async run({ phrase }, { user, settings: { timeZone } }) {
      const all = await memory.definitions(user);
      const shown = all.filter((each) => !phrase || definitionId(each.phrase) === definitionId(phrase));
      const rows = shown.map(({ phrase, meaning, at }) => [phrase, meaning, localTime(at, timeZone)]);
      const count = phrase ? 0 : await memory.count(user);
      const questions = `I remember ${formatNumber(count)} of your questions. Ask "What did I ask?" to see the latest.`;
      return {
        table: { columns: [...labels("phrase", "means"), when], rows },
        interpretation: phrase ? `Your definition of "${phrase}"` : "What is remembered for you",
        source: "memory",
        warnings: phrase ? [] : [count > 0 ? questions : "I remember none of your questions."],
      };
    },
  });

  const define = defineTool({
    name: "remember_term",
    description:
      "Keeps this user's own word for a column or a condition. Copy phrase and meaning from the request, word for word.",
    input: z.strictObject({ phrase: Phrase, meaning: z.string().trim().min(1).max(500) }),
    effect: "once",
    suits,
    async run({ phrase, meaning }, context) {
      const { data, user, now, settings } = context;
      const reading = { data, catalogue: await data.catalogue(), now: now(), timeZone: settings.timeZone };
      await demandDefinition({ phrase, meaning }, context, (earlier) => optionsFor(phrase, earlier, reading));
      const understood = await understand(phrase, meaning, reading);
      const replaced = await memory.define(user, { phrase, ...understood, at: now().getTime() });
      const rows = [[phrase, understood.meaning, replaced?.meaning ?? null]];
      const table = { columns: labels("phrase", "means", "replaces"), rows };
      const warnings = reading.catalogue.sample ? ["This was checked against the bundled sample data."] : [];
      return { table, interpretation: `Remember what "${phrase}" means`, source: "memory", warnings };
    },
  });

  const forget = defineTool({
    name: "forget",
    description: "Forgets one of this user's terms, their earlier questions, all their definitions, or everything.",
    input: Asked.extend({ what: z.enum(["term", "questions", "definitions", "everything"]), term: Phrase.optional() }),
    effect: "once",
    suits,
    async run(input, context) {
      demandForgetting(input, context);
      const { what, term = "", ...asked } = input;
      const gone = await memory.forget(context.user, { what, term, ...scopeOf(asked, context.settings.timeZone) });
      const columns = [{ name: "questions" }, { name: "definitions" }];
      const subject = { term: `"${term}"`, questions: `what you asked${describeAsked(asked)}` };
      return {
        table: { columns, rows: [[gone.questions, gone.definitions]] },
        interpretation: `Forget ${what === "term" || what === "questions" ? subject[what] : what}`,
        source: "memory",
      };
    },
  });

  return [recall, list, define, forget];
}
