import { unescape as decoded } from "node:querystring";

const SHORTEST_SECRET = 8;

/** Where an address holds a password: before its host, or in its query. */
const ADDRESS_PASSWORD = /(:\/\/[^\s:/@]*:)([^\s/]+|[^\s@]+)(?=@)|([?&](?:ssl)?password=)([^\s&]+)/g;

const SECRET_VARIABLE = /(^|_)(KEY|TOKEN|SECRET|(PG)?PASSWORD)(_|$)/;
const SECRET_SETTING = /(Key|Token|Password)$/;

const keyOf = (entry: string) => entry.trim().replace(/^[^:]*:\w+(@[^:]*)?:/, "");

/** Those of every Assay in this process: an error does not know which one it came from. */
const remembered = new Set<string>();

/** From now on `redact` hides the keys and passwords in these settings too, wherever they were given. */
export function rememberSecrets(settings: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(settings)) {
    for (const text of [value].flat().filter((entry) => typeof entry === "string")) {
      if (name === "serveKeys") remembered.add(keyOf(text));
      if (SECRET_SETTING.test(name)) remembered.add(text);
      for (const [, , before, , within] of text.matchAll(ADDRESS_PASSWORD)) {
        const password = before ?? within ?? "";
        remembered.add(password).add(decoded(password));
      }
    }
  }
}

/** Removes passwords in addresses, whatever looks like a provider's key, and the environment's and settings' secrets. */
export function redact(text: string, env: NodeJS.ProcessEnv = process.env): string {
  const secrets = Object.keys(env)
    .flatMap((name) => (SECRET_VARIABLE.test(name) ? (env[name] ?? "").split(/\s+/) : []))
    .concat(env.AGENT_SERVE_KEYS?.split(",").map(keyOf) ?? [], [...remembered])
    .filter(({ length }) => length >= SHORTEST_SECRET)
    // One secret may be a part of another.
    .sort((a, b) => b.length - a.length);
  return secrets
    .reduce((safe, secret) => safe.replaceAll(secret, "[hidden]"), text)
    .replace(ADDRESS_PASSWORD, "$1$3[hidden]")
    .replace(/\b(sk-|gsk_|ya29\.|AIza|Bearer )[\w*.-]{8,}/g, "[hidden]");
}
