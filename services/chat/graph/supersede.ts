import { stemmer } from "stemmer";
import { type Choice, declinesOnly } from "./choice.js";
import { termsOf, within } from "./terms.js";

/** Decisions that say the same in one channel stand and fall together. */
interface Standing {
  signature: string;
  choice: Choice;
  channel: string;
  ids: string[];
  fallen: boolean;
}

/** Bounds the work for each decision, so that the whole grows no faster than the chat. */
const MOST_RIVALS = 200;
const stems = (words: string) => new Set(["", ...words.split(" ").map(stemmer)]);
/** Verbs that take one value at a time. A report can be sent to two people, but a budget has one cap. */
const ONE_VALUE = stems("set cap limit price keep schedule launch release ship start open hold freeze");
const ONE_NAME = stems("hold host assign keep");

const same = (a: string[], b: string[]) => a.length === b.length && within(a, b);
const withVerb = ({ subject, verb }: Choice) => (verb ? [...new Set([...subject, verb])].sort() : subject);

/** Whether giving up `later.replaced` reaches something that was used for `subject`. */
export function reaches(later: Choice, subject: string[]): boolean {
  const wholeJob = later.replacedJob !== undefined && same(later.subject, termsOf(later.replacedJob));
  return wholeJob || within(later.subject, subject) || within(subject, later.subject);
}

/** The later one names what the earlier chose, and gives it up. */
function givesUp(later: Choice, earlier: Choice, sameChannel: boolean): boolean {
  if (later.replaced.length === 0 || (declinesOnly(later) && later.verb !== earlier.verb)) return false;
  if (!within(later.replaced, earlier.chosen)) {
    const cancels = later.chosen.length === 0 && earlier.replaced.length === 0 && sameChannel;
    return cancels && [earlier.subject, withVerb(earlier)].some((terms) => same(later.replaced, terms));
  }
  if (earlier.sort === "name" && (earlier.job || earlier.verb === "")) return reaches(later, earlier.subject);
  // A day or a figure is chosen for many things, so here the subject must be named.
  if (later.subject.length === 0) return sameChannel && earlier.verb === "" && same(later.replaced, earlier.chosen);
  return within(later.subject, withVerb(earlier));
}

/** The later one takes up what the earlier gave up. */
function takesBack(later: Choice, earlier: Choice, sameChannel: boolean): boolean {
  if (earlier.replaced.length === 0 || later.adds) return false;
  if (declinesOnly(earlier) && later.verb !== earlier.verb) return false;
  if (later.chosen.length === 0)
    return (
      sameChannel && later.verb === earlier.verb && later.replaced.length === 0 && same(later.subject, earlier.replaced)
    );
  if (!same(later.chosen, earlier.replaced)) return false;
  if (later.subject.length > 0 && same(later.subject, earlier.subject)) return true;
  if (later.subject.length === 0)
    return sameChannel && later.sort === "name" && (later.changes || earlier.chosen.length === 0);
  return sameChannel && earlier.subject.length === 0 && earlier.chosen.length === 0 && later.sort === "name";
}

/** The later one gives the same subject another value, where there is room for only one. */
function differs(later: Choice, earlier: Choice, sameChannel: boolean): boolean {
  if (later.adds || !later.sort || later.sort !== earlier.sort || !(sameChannel || later.changes)) return false;
  if (within(later.chosen, earlier.chosen) || within(earlier.chosen, later.chosen)) return false;
  if (later.replaced.length > 0 || (later.job && earlier.job && later.job !== earlier.job)) return false;
  if (later.sort === "words" && !later.changes) return false;
  if (later.job && later.subject.length === 0) return later.changes && sameChannel && later.job === earlier.job;
  const subject = later.subject.length > 0 ? later.subject : withVerb(later);
  if (subject.length === 0 || !(same(subject, earlier.subject) || same(subject, withVerb(earlier)))) return false;
  return (
    later.changes || (later.verb === earlier.verb && (later.sort === "name" ? ONE_NAME : ONE_VALUE).has(later.verb))
  );
}

/** Give it each decision in time order. It returns the ids of the standing ones that this one supersedes. */
export function superseder(): (id: string, choice: Choice, channel: string) => string[] {
  const bySignature = new Map<string, Standing>();
  const byWords = new Map<string, Standing[]>();
  const keysOf = (choice: Choice) => {
    const wholes = [choice.subject, withVerb(choice), choice.replaced].map((terms) => terms.join(" "));
    return new Set(
      [...wholes, ...choice.chosen, ...choice.replaced, choice.job ? `#${choice.job}` : ""].filter(Boolean),
    );
  };
  return (id, choice, channel) => {
    const keys = keysOf(choice);
    const rivals = new Set([...keys].flatMap((key) => byWords.get(key) ?? []));
    const meeting = (rule: typeof differs) =>
      [...rivals].filter((rival) => !rival.fallen && rule(choice, rival.choice, rival.channel === channel));
    const others = meeting(differs);
    // "Move the beta to June" may mean its start or its end, and "switch to MySQL" either of two databases.
    const readings = others.map(({ choice: { verb, subject } }) => `${choice.sort === "name" ? "" : verb} ${subject}`);
    const unclear = new Set(readings).size > 1;
    const fallen = new Set([...meeting(givesUp), ...meeting(takesBack), ...(unclear ? [] : others)]);
    for (const rival of fallen) {
      rival.fallen = true;
      bySignature.delete(rival.signature);
    }
    const signature = JSON.stringify([channel, choice]);
    const restated = bySignature.get(signature);
    if (restated) restated.ids.push(id);
    else {
      const standing = { signature, choice, channel, ids: [id], fallen: false };
      bySignature.set(signature, standing);
      for (const key of keys)
        byWords.set(key, [
          ...(byWords.get(key) ?? []).filter((rival) => !rival.fallen).slice(1 - MOST_RIVALS),
          standing,
        ]);
    }
    return [...fallen].flatMap(({ ids }) => ids);
  };
}
