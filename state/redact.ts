const SHORTEST_SECRET = 8;

/** Removes passwords in addresses, whatever looks like a provider's key, and the environment's keys and tokens. */
export function redact(text: string, env: NodeJS.ProcessEnv = process.env): string {
  const secrets = Object.entries(env)
    .flatMap(([name, value = ""]) => (/(^|_)(KEY|TOKEN|SECRET|PASSWORD)(_|$)/.test(name) ? value.split(/\s+/) : []))
    .concat(env.AGENT_SERVE_KEYS?.split(",").map((entry) => entry.trim().replace(/^[^:]*:\w+:/, "")) ?? [])
    .filter(({ length }) => length >= SHORTEST_SECRET);
  return secrets
    .reduce((safe, secret) => safe.replaceAll(secret, "[hidden]"), text)
    .replace(/(:\/\/[^\s:/@]*:)[^\s@]+@/g, "$1[hidden]@")
    .replace(/\b(sk-|gsk_|ya29\.|AIza|Bearer )[\w*.-]{8,}/g, "[hidden]");
}
