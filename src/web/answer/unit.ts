import type { Answer } from "../../../state/answer.js";
import type { Figure } from "../../../state/evidence.js";

/** A figure's unit as the message writes it, with any space before it. After a conversion that is not its cell's. */
export function unitAfter({ message, data, assumptions }: Answer, { end }: Figure): string {
  const units = [...data.flatMap(({ columns }) => columns), ...assumptions].map(({ unit }) => unit);
  const next = /^ ?[^\s,;:()]*[^\s,;:().]/.exec(message.slice(end))?.[0] ?? "";
  return ["%", ...units].includes(next.trim()) ? next : "";
}
