import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { onTestFinished } from "vitest";

/** Numbers from 0 to below 1, the same for the same seed. */
export function seeded(seed: number) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return Object.assign(next, { pick: (items) => items[Math.floor(next() * items.length)] });
}

const JSON_TYPE = { "content-type": "application/json" };

/** The sound reply with one value, at any depth, swapped for one of another type. */
function misshapen(body: string, random) {
  if (!/^[[{]/.test(body)) return body.replace(/<\/\w+>/, "");
  const [root, places] = [JSON.parse(body), []];
  const walk = (node) => {
    for (const key of Object.keys(node).slice(0, 8)) {
      places.push([node, key]);
      if (node[key] && typeof node[key] === "object") walk(node[key]);
    }
  };
  walk(root);
  const [node, key] = random.pick(places) ?? [{}, ""];
  node[key] = random.pick([null, undefined, [], {}, "", true, [null]]);
  return JSON.stringify(root);
}

/** Each takes the reply that the server meant to send. */
const FAULTS = {
  silence() {},
  stall: (out, body) => out.writeHead(200, JSON_TYPE).write(body.slice(0, body.length / 2)),
  reset: (out) => out.destroy(),
  cut: (out, body) => out.writeHead(200, JSON_TYPE).write(body.slice(0, body.length / 2), () => out.destroy()),
  429: (out) => out.writeHead(429, { ...JSON_TYPE, "retry-after": "0.02" }).end('{"error":{"message":"Slow down"}}'),
  503: (out) => out.writeHead(503).end(),
  half: (out, body) => out.writeHead(200, JSON_TYPE).end(body.slice(0, body.length / 2)),
  page: (out) => out.writeHead(200, { "content-type": "text/html" }).end("<!doctype html><title>Sign in</title>"),
  other: (out, _, random) =>
    out.writeHead(200, JSON_TYPE).end(random.pick(["", "null", "[]", "{}", '"ok"', "\0\uffff"])),
  misshapen: (out, body, random) => out.writeHead(200, JSON_TYPE).end(misshapen(body, random)),
  zip: (out, body) => out.writeHead(200, { ...JSON_TYPE, "content-encoding": "gzip" }).end(body),
};
export const FAULT_KINDS = Object.keys(FAULTS);

/** Spoils a share, `rate`, of the replies of every HTTP server in this process until `mend`, and lists those spoilt. */
export function spoilReplies(random, rate: number) {
  const [spoilt, open] = [[], new Set()];
  function onRequest({ response, server }) {
    open.add(response.once("close", () => open.delete(response)));
    if (random() >= rate) return;
    const kind = random.pick(FAULT_KINDS);
    response.writeHead = () => response;
    response.end = (body = "") => {
      for (const method of ["writeHead", "end"]) delete response[method];
      spoilt.push({ kind, server });
      FAULTS[kind](response, String(body), random);
    };
  }
  subscribe("http.server.request.start", onRequest);
  const mend = () => void unsubscribe("http.server.request.start", onRequest);
  onTestFinished(mend);
  // A client that gives up must hang up, or a silent server would keep its socket for good.
  return { spoilt, mend, unfinished: () => [...open].map(({ req }) => req.url) };
}
