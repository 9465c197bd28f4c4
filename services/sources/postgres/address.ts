import { AssayError } from "../../../state/errors.js";

/** An entry of the `data` setting that is no path. It may hold a password, so no message repeats it. */
export const isAddress = (entry: string): boolean => /^\s*(postgres(ql)?:|[a-z][a-z\d+.:-]+:\/\/)/i.test(entry);

/** The files and folders among the entries of the `data` setting. */
export const pathsOf = (data: string[]): string[] => data.filter((entry) => !isAddress(entry));

/** The entries of a comma-separated list. A comma in an address's password parts nothing. */
export const entriesOf = (list: string): string[] =>
  (list.match(/\s*\w+:\/\/[^/]*@[^,]*|[^,]+/g) ?? []).map((entry) => entry.trim());

export function readAddress(entry: string): URL {
  if (!/^postgres(ql)?:\/\//i.test(entry.trim())) {
    throw new AssayError("bad_input", "Data can be a file, a folder or a postgres:// address, but no other address.");
  }
  const address = URL.canParse(entry) ? new URL(entry) : undefined;
  // After an unescaped `/`, `?` or `#`, the rest of a password would pass for the database's name or an option.
  const strayed = !address?.username && /^[^/]*\/\/[^/?]*:[^/?]*\?.*@/.test(entry);
  if (address && !strayed && !address.pathname.includes("@") && !entry.includes("#")) return address;
  const form = "postgres://USER:PASSWORD@HOST:PORT/DATABASE";
  const advice = `Write it as ${form}, with any / ? # or % in the password percent-encoded.`;
  throw new AssayError("bad_input", `A PostgreSQL address in the data cannot be read. ${advice}`);
}

/** An entry of the `data` setting, fit to be shown. A path stays as it is. */
export function withoutPassword(entry: string): string {
  if (!isAddress(entry)) return entry;
  const address = readAddress(entry);
  address.password = "";
  for (const name of [...address.searchParams.keys()]) if (/password/i.test(name)) address.searchParams.delete(name);
  return address.href;
}

/** As answers and errors name the database. */
export function nameOf({ host, pathname }: URL): string {
  return `PostgreSQL ${host}${pathname}`.trim();
}
