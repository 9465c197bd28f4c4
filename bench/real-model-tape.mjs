// A loopback relay to the model's server that keeps every reply, so that a run can be resumed, or replayed with no model.
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createServer, request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { json, text } from "node:stream/consumers";

/** A reply is filed by question, kind and turn, so that it is found again after a prompt has been reworded. */
export async function openTape({ url, key, file, questions }) {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const taped = new Map(lines.map((line) => JSON.parse(line)).map(({ id, reply }) => [id, reply]));
  const longestFirst = questions.toSorted((a, b) => b.length - a.length);
  const calls = [];

  async function replyTo(request) {
    const asked = request.messages.find(({ role }) => role === "user").content;
    const question = longestFirst.find((each) => asked.includes(each));
    const kind = request.response_format?.json_schema?.name ?? "prose";
    const call = { question, kind };
    const id = JSON.stringify([question, kind, calls.filter((c) => c.question === question && c.kind === kind).length]);
    calls.push(call);
    if (!taped.has(id)) {
      if (!url) throw new Error(`The tape has no reply for ${id}.`);
      taped.set(id, await post(`${url}/chat/completions`, key, request));
      appendFileSync(file, `${JSON.stringify({ id, request, reply: taped.get(id) })}\n`);
    }
    const reply = kind === "prose" ? finished(taped.get(id)) : taped.get(id);
    call.text = reply.choices[0].message.content;
    return reply;
  }

  const server = createServer(async (incoming, outgoing) => {
    const [status, body] = await json(incoming)
      .then(replyTo)
      .then(
        (reply) => [200, reply],
        ({ message }) => [400, { error: { message } }],
      );
    outgoing.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, calls, close: () => server.close() };
}

/** `fetch` gives up on a reply after five minutes, which a model on a busy CPU can take. */
async function post(url, key, body) {
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const sent = (url.startsWith("https:") ? httpsRequest : httpRequest)(url, { method: "POST", headers });
  const [response] = await once(sent.end(JSON.stringify(body)), "response");
  if (response.statusCode !== 200) throw new Error(await text(response));
  return json(response);
}

/** Assay drops prose that met the token limit unread. Its whole sentences are passed on, so that the verifier is tried. */
function finished(reply) {
  const [choice] = reply.choices;
  if (choice.finish_reason !== "length") return reply;
  const content = /^[\s\S]*(?:[.!?](?=\s)|\n)/.exec(choice.message.content)?.[0] ?? choice.message.content;
  return { ...reply, choices: [{ ...choice, finish_reason: "stop", message: { ...choice.message, content } }] };
}
