import { AssayError } from "../../state/errors.js";

/** An empty variable, as a copied `.env.example` leaves it, counts as unset. */
export const variable = (env: NodeJS.ProcessEnv, name: string): string | undefined => env[name]?.trim() || undefined;

/** The message leaves the value out, since an address may hold a secret. */
export function parseAddress(text: string, name: string): URL {
  const address = URL.canParse(text) ? new URL(text) : undefined;
  if (address && /^https?:$/.test(address.protocol) && !address.username && !address.password) return address;
  throw new AssayError("bad_setting", `${name} is not usable. Give an http(s) address with no user name or password.`);
}

export const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/**
 * A route of the service at `root`. A root that already ends in the route, or in its first folders, does not repeat them.
 * Empty values of `query` are left out.
 */
export function routeAt(root: string, route: string, query: Record<string, string | undefined> = {}): URL {
  const url = new URL(root);
  const path = url.pathname.replace(/\/$/, "");
  const starts = route.split("/").map((_, count, folders) => folders.slice(0, count + 1).join("/"));
  url.pathname = path + route.slice(starts.findLast((start) => path.endsWith(start))?.length);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  return url;
}
