import { fragmentsOf } from "../../services/text/prose.js";
import type { Claim, Draft } from "../../state/draft.js";
import type { Prose } from "../../state/evidence.js";

/** Flattens prose to text, keeping where each fragment fell. */
export function toDraft(prose: Prose): Draft {
  let text = "";
  const claims: Claim[] = [];
  for (const piece of fragmentsOf(prose)) {
    const start = text.length;
    text += typeof piece === "string" ? piece : piece.text;
    if (typeof piece !== "string") claims.push({ start, end: text.length, source: piece.source });
  }
  return { author: "template", text, claims, warnings: [] };
}
