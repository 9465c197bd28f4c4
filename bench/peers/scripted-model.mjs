// One OpenAI-compatible model on loopback for every contender. It never errs and makes the fewest calls that a request
// allows, but it may use only the tools and values that the request shows it.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as textOf } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { callKey, specialistOf } from "./shapes.mjs";

export const MODEL_MS = 200;

const needs = (step) => Object.values(step.from ?? {}).map(([id]) => id);
const wording = (steps) => steps.map(({ says }) => says).join(" ");
const answerTo = ({ steps, asked }) => ({ content: wording(asked.map((id) => steps[id])) });

function plan({ question, steps, asked }, shown) {
  const planned = steps.map((step, id) => {
    if (!shown.includes(`## ${step.tool}`)) throw new Error(`The planner was not shown ${step.tool}.`);
    const references = Object.entries(step.from ?? {}).map(([name, [earlier, column]]) => [
      name,
      `\${step[${earlier}].data[0].${column}}`,
    ]);
    const params = JSON.stringify({ ...step.args, ...Object.fromEntries(references) });
    return { id, tool: step.tool, params, depends_on: needs(step), fallback: "" };
  });
  // As the planner's prompt asks: a part for each thing that the user wants.
  const parts = asked.map((id) => ({ text: steps[id].part ?? question, steps: [id] }));
  const reply = { kind: "plan", message: "", steps: planned, result: asked.at(-1), parts, replan: false };
  return { content: JSON.stringify(reply) };
}

/** Calls all that is ready, or hands it to the agents that can. With nothing left that it can do, it reports. */
function act(shape, calls, request, shown) {
  const offered = request.tools.map((tool) => tool.function.name);
  const isDone = (step) => calls.includes(callKey(step.tool, step.args));
  const ready = shape.steps.filter((step) => !isDone(step) && needs(step).every((id) => isDone(shape.steps[id])));
  const own = ready.filter(({ tool }) => offered.includes(tool));
  const unseen = own.flatMap(({ args }) => Object.values(args)).find((value) => !shown.includes(value));
  if (unseen) throw new Error(`An agent would need ${unseen}, which it was not shown.`);
  const task = `${shape.question} ${wording(shape.steps.filter(isDone))}`.trim();
  const handovers = [...new Set(ready.map(({ tool }) => specialistOf(tool)))].flatMap((name) => [
    { tool: `ask_${name}`, args: { request: task } },
    { tool: `transfer_to_${name}`, args: {} },
  ]);
  const wanted = [...own, ...handovers.filter(({ tool }) => offered.includes(tool))];
  if (wanted.length === 0) {
    const done = shape.steps.filter((step) => isDone(step) && offered.includes(step.tool));
    return done.length > 0 ? { content: wording(done) } : answerTo(shape);
  }
  const made = request.parallel_tool_calls === false ? wanted.slice(0, 1) : wanted;
  const tool_calls = made.map(({ tool, args }) => ({
    id: `call_${crypto.randomUUID().slice(0, 8)}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(args) },
  }));
  return { content: null, tool_calls };
}

/** `calls` is the tools' log. `begin` names the shape to play, and gives the list that its requests are added to. */
export async function startModel(calls) {
  let [shape, requests] = [undefined, []];

  function complete(body) {
    const request = JSON.parse(body);
    requests.push(request);
    const shown = JSON.stringify(request.messages);
    const isPlanner = request.response_format?.json_schema?.name === "plan";
    const message = request.tools
      ? act(shape, calls, request, shown)
      : isPlanner
        ? plan(shape, shown)
        : answerTo(shape);
    const finish_reason = message.tool_calls ? "tool_calls" : "stop";
    const choices = [{ index: 0, message: { role: "assistant", ...message }, finish_reason }];
    return { id: crypto.randomUUID(), object: "chat.completion", created: 0, model: "scripted", choices };
  }

  const server = createServer(async (incoming, outgoing) => {
    // The wait covers the script's own work, so that a long prompt costs no more time than a short one.
    const thinking = sleep(MODEL_MS);
    let [status, reply] = [200, undefined];
    try {
      reply = complete(await textOf(incoming));
    } catch ({ message }) {
      [status, reply] = [418, { error: { message } }];
    }
    await thinking;
    outgoing.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    baseURL: `http://127.0.0.1:${server.address().port}/v1`,
    begin(next) {
      [shape, requests, calls.length] = [next, [], 0];
      return requests;
    },
    close: () => server.close().closeAllConnections(),
  };
}
