import { AssayError } from "../../../state/errors.js";
import { isLoopback, parseAddress, variable } from "../../http/address.js";
import type { Provider } from "../provider.js";

export const vertex: Provider = (id, env) => {
  const name = `vertex:${id}`;
  const project = variable(env, "GOOGLE_CLOUD_PROJECT");
  const location = variable(env, "GOOGLE_CLOUD_LOCATION") ?? "global";
  const token = variable(env, "VERTEX_ACCESS_TOKEN");
  const host = variable(env, "VERTEX_ENDPOINT");
  const address = host ? parseAddress(host.includes("://") ? host : `https://${host}`, "VERTEX_ENDPOINT") : undefined;
  if (address?.protocol === "http:") {
    throw new AssayError("bad_setting", "VERTEX_ENDPOINT must speak HTTPS. Give it as HOST or HOST:PORT.");
  }
  return {
    name,
    identity: `${name} ${project} ${location} ${address}`,
    // Without a token, the search for credentials calls Google.
    local: Boolean(address && token && isLoopback(address)),
    keyAdvice: token
      ? "Check VERTEX_ACCESS_TOKEN, which expires, and its access to GOOGLE_CLOUD_PROJECT."
      : "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS or VERTEX_ACCESS_TOKEN.",
    async send(call) {
      if (!project) throw new AssayError("bad_setting", `${name} needs a project. Set GOOGLE_CLOUD_PROJECT.`);
      if (!/^gem(ini|ma)/i.test(id)) {
        throw new AssayError("bad_setting", `${name} is not a Gemini or Gemma model. Correct the id after "vertex:".`);
      }
      const { generate } = await import("./gemini.js");
      return generate({ id, project, location, token, endpoint: address?.host }, call);
    },
  };
};
