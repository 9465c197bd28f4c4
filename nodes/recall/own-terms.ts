import type { Run } from "../../services/runtime.js";
import { obstacleTo, termsIn } from "../../services/sources/catalogue/own-terms.js";
import { patiently } from "../../services/sources/patience.js";
import { OwnTerm } from "../../state/catalogue.js";
import { faultOf } from "../../state/errors.js";
import type { Specialist } from "../../state/specialist.js";
import type { ThreadMemory } from "../../state/turn.js";

const PATIENCE = { timeoutMs: 4000, working: () => false, background: false };
const REST_MS = 30_000;
const UNREAD = "Your own definitions could not be read, so none was used.";

/** When each specialist that kept a question waiting is next asked, unless its reply comes sooner. */
const resting = new WeakMap<Specialist, number>();

/** The user's own terms that the question may need. Whatever goes wrong costs those terms, and never the answer. */
export async function ownTerms(
  question: string,
  { history }: ThreadMemory,
  run: Run,
): Promise<{ terms: OwnTerm[]; warnings: string[] }> {
  const lists = await Promise.all(run.registry.specialists.map((specialist) => vocabularyOf(specialist, run)));
  const warnings = lists.includes(undefined) ? [UNREAD] : [];
  const conversation = [...history.map((past) => past.question), question].join("\n");
  const known = lists.flatMap((list) => list ?? []);
  const terms: OwnTerm[] = [];
  for (const term of termsIn(conversation, known)) {
    const obstacle = await obstacleTo(term, run.data).catch(() => "the data could not be read");
    if (!obstacle) terms.push(term);
    else if (termsIn(question, [term]).length > 0)
      warnings.push(`Your definition of "${term.phrases[0]}" was not used, because ${obstacle}.`);
  }
  return { terms, warnings };
}

async function vocabularyOf(specialist: Specialist, { user, telemetry }: Run): Promise<OwnTerm[] | undefined> {
  if (!specialist.vocabularyOf) return [];
  if (Date.now() < (resting.get(specialist) ?? 0)) return undefined;
  try {
    const reply = specialist.vocabularyOf(user).then((terms) => {
      resting.delete(specialist);
      return terms.map((term) => OwnTerm.parse(term));
    });
    return await patiently(reply, { ...PATIENCE, source: specialist.name });
  } catch (error) {
    if (faultOf(error).code === "timeout") resting.set(specialist, Date.now() + REST_MS);
    telemetry.error("A user's own terms could not be read", error);
    return undefined;
  }
}
