import { LastingOutage } from "../../state/errors.js";

/** A reply's text. Reading stops at the limit, with an error that ends in `advice`. */
export async function readBody(
  body: AsyncIterable<Uint8Array> | null,
  { name, megabytes, advice }: { name: string; megabytes: number; advice: string },
): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > megabytes * 1024 ** 2) throw new LastingOutage(`${name} sent over ${megabytes} MB. ${advice}`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** A reply may repeat a secret as it is, or as an address or JSON spells it. */
export function hideSecrets(text: string, secrets: (string | undefined)[]): string {
  const spellings = secrets.flatMap((secret) =>
    secret
      ? [
          secret,
          new URLSearchParams({ "": secret }).toString().slice(1),
          JSON.stringify(secret).slice(1, -1),
          secret.replaceAll("/", "\\/"),
        ]
      : [],
  );
  return spellings.reduce((safe, spelling) => safe.replaceAll(spelling, "[hidden]"), text);
}
