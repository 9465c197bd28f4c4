import { z } from "zod";
import type { Link } from "../../../services/mcp/link.js";
import { nearestNames } from "../../../services/sources/catalogue/names.js";
import { snakeCase } from "../../../services/text/words.js";
import { faultOf } from "../../../state/errors.js";
import type { Data } from "../../../state/source.js";
import { defineWorkflow, type ReadContext, type SlotReading, type Workflow } from "../../../state/workflow.js";
import { listingOf, prefixOf } from "./names.js";

const Arguments = z.looseObject({});
const POLITE = "(?:(?:can|could|would) you )?(?:please )?";

interface Request {
  /** Absent when the tools are to be listed. */
  tool?: string;
  params: Record<string, unknown>;
}

function patternsFor(name: string) {
  const server = `(?:(?:the|my|our) )?(?:(?:mcp )?server |mcp )?${name}(?: mcp)?(?: server)?`;
  const tools = "(?:mcp )?tools";
  const tool = String.raw`(?:the )?(?:tool )?(?<tool>[\w./-]*\w)(?: tool)?`;
  const verb = "(?:call|run|use|invoke|execute)";
  const given = String.raw`(?:,?(?: with| using)?(?: (?:the )?(?:arguments|args|parameters|params))?:?\s*(?<json>\{.*))?`;
  const whole = (forms: string[]) =>
    forms.map((form) => new RegExp(`^\\s*${POLITE}${form}(?:,? please)?[.?!]?\\s*$`.replaceAll(" ", "\\s+"), "is"));
  return {
    list: whole([
      `(?:what|which) ${tools} (?:does|has) ${server} (?:have|got|offer|provide|expose|support)`,
      `(?:what|which) ${tools} (?:are (?:there |available )?|can I (?:use|call) )(?:on|in|from|with) ${server}`,
      `(?:(?:list|show(?: me)?|what are) )?(?:all )?(?:the )?(?:available )?${tools} (?:of|on|in|from|for) ${server}`,
      `(?:(?:list|show(?: me)?|what are) )?(?:all )?${server}(?:['’]s?)? ${tools}`,
      `(?:tell|show) me (?:what|which) ${tools} ${server} (?:has|offers|provides)`,
      `what can ${server} do`,
    ]),
    call: whole([
      `${verb} ${tool} (?:on|of|from|in) ${server}${given}`,
      `${verb} ${server}(?:(?:['’]s?|:)? |__|[./:])${tool}${given}`,
      `(?:ask|tell|use|on) ${server},? (?:to )?${verb} ${tool}${given}`,
      `${verb} ${tool}${given} (?:on|from) ${server}`,
      String.raw`${server}(?: |__|[./:])${tool} (?:with )?(?<json>\{.*)`,
      // Arguments in words are a model's to read.
      `(?:call|invoke) ${server} ${tool} with (?<json>.+)`,
    ]),
  };
}

/** With a table or column of tools, "the tools in the workshop" is about those. */
async function hasToolsInData(data: Data): Promise<boolean> {
  const { tables } = await data.catalogue();
  return tables.some((table) => [table, ...table.columns].some(({ name }) => /(^|_)tools?(_|$)/.test(name)));
}

function paramsIn(json: string): Record<string, unknown> | undefined {
  try {
    return Arguments.parse(JSON.parse(json.replace(/(?<=\})(?:,? please)?[.?!]?\s*$/i, "")));
  } catch {
    return undefined;
  }
}

/** Lists a server's tools or calls one, without a model. Only a request that names the server in these forms starts it. */
export function byName(server: string, link: Link): Workflow {
  let patterns: ReturnType<typeof patternsFor> | undefined;
  const form = `call ${server} TOOL with {"NAME": "VALUE"}`;

  async function read(question: string, { data }: ReadContext): Promise<SlotReading<Request>> {
    if (!question.toLowerCase().includes(server.toLowerCase())) return undefined;
    patterns ??= patternsFor(server);
    const all = { start: 0, end: question.length };
    if (patterns.list.some((pattern) => pattern.test(question))) {
      const theirs = !/\b(mcp|server)\b/i.test(question) && (await hasToolsInData(data));
      return theirs ? undefined : { value: { params: {} }, ...all };
    }
    const { tool, json } = patterns.call.map((pattern) => pattern.exec(question)?.groups).find(Boolean) ?? {};
    // "Run sales report" may well be about a table.
    if (!tool || !(json || /\b(call|invoke|tool|mcp|server)\b|_/i.test(question))) return undefined;
    const params = paramsIn(json ?? "{}");
    if (params) return { value: { tool, params }, ...all };
    return { doubt: { message: `The arguments must be one JSON object, as in: ${form}` }, forModel: true };
  }

  return defineWorkflow({
    name: `${server} tools`,
    triggers: [],
    slots: { request: { type: "custom", read } },
    example: `What tools does the ${server} server have?`,
    repeatable: false,
    async steps({ request }, { firstId: id, request: text }) {
      if (!request) return undefined;
      const { tool, params } = request;
      let names: string[];
      try {
        names = (await link.tools()).map(({ name }) => name);
      } catch (error) {
        return { steps: [], result: null, parts: [{ text, steps: [], cause: faultOf(error) }] };
      }
      if (!tool) return [{ id, tool: listingOf(server), params }];
      const alike = names.includes(tool) ? [tool] : names.filter((name) => snakeCase(name) === snakeCase(tool));
      if (alike.length === 1) return [{ id, tool: prefixOf(server) + alike[0], params }];
      return { doubt: { message: `${server} has no tool "${tool}". ${nearestNames(tool, names)}` } };
    },
  });
}
