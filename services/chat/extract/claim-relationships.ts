import type { Claims, Mention, Message } from "../../../state/chat.js";
import { AT_NAME, CAPITALS, HANDLE, PIECE_OF_WORK, personOf, thingOf } from "./claim-names.js";

export type Stated = Pick<Claims["relationships"][number], "from" | "type" | "to">;
type End = "person" | "thing";

/** `turned` words name the relationship's ends the other way round. */
const VERBS: { type: string; from: End; to: End; words: string; turned?: string }[] = [
  {
    type: "OWNS",
    from: "person",
    to: "thing",
    words: "owns?|(?:the owner of|responsible for|in charge of)|(?:took|taken|takes?|taking) over",
    turned: "owned by",
  },
  { type: "LEADS", from: "person", to: "thing", words: "leads?|leading|the lead (?:of|on|for)", turned: "led by" },
  { type: "WORKS_ON", from: "person", to: "thing", words: "work(?:s|ing)? on|picking up" },
  { type: "REPORTS_TO", from: "person", to: "person", words: "report(?:s|ing)? to" },
  { type: "USES", from: "thing", to: "thing", words: "uses?|using|runs? on|running on|built (?:on|with)|written in" },
  { type: "DEPENDS_ON", from: "thing", to: "thing", words: "depends? on|dependent on|rel(?:ies|y) on" },
  { type: "BLOCKED_BY", from: "thing", to: "thing", words: "blocked (?:by|on)", turned: "blocks|blocking" },
];
const FORMS = VERBS.flatMap(({ words, turned, ...verb }) =>
  [words, ...(turned ? [turned] : [])].map((form) => ({ ...verb, form, turned: form === turned })),
);
export const TYPES = VERBS.map(({ type }) => type);
export const VERB_HINT = new RegExp(` (?:${FORMS.map(({ form }) => form).join("|")}) `);

const NAME = `(?:(?:[Tt]he )?[Pp]roject ${CAPITALS}|${PIECE_OF_WORK.replace("the", "[Tt]he")}|(?:[Tt]he )?${CAPITALS}(?: project)?|${AT_NAME}|${HANDLE}|\\p{Ll}[\\p{L}\\p{N}]*)`;
const AND = /,? and |, /;
const NAMES = `${NAME}(?:(?:, ${NAME}){0,4},? and ${NAME})?`;
const VERB = new RegExp(
  `(?<helpers>(?:['’]m)?(?: (?:is|are|am|has|have|does|do|now|still|also|currently|not|no longer|(?:is|are|does|do)n['’]t)){0,3})` +
    ` (?:${FORMS.map(({ form }) => `(${form})`).join("|")}) `,
  "g",
);
/** A subject opens its clause, so that "the fix for Beacon depends on" says nothing of Beacon. */
const SUBJECT = new RegExp(`(?:^|[,;:] (?:and |but |so )?| but |^(?:FYI|Also|Now|So|And|But) )(${NAMES})$`, "u");
const ONE_NAME = new RegExp(`^${NAME}(?![\\p{L}\\p{N}]|['’]s)`, "u");
const NEGATED = /\bno|n['’]t/;
const OWN_CLAUSE = /^ (?:is|are|was|will|has|does|can|\p{Ll}+s) /u;
const LONGEST_SUBJECT = 160;

/** The names that a text starts with, without one that starts a clause of its own. */
function objectsOf(text: string): string[] {
  const names: string[] = [];
  let rest = text;
  for (let name = ONE_NAME.exec(rest)?.[0]; name && names.length < 6; name = ONE_NAME.exec(rest)?.[0]) {
    rest = rest.slice(name.length);
    if (names.length > 0 && (OWN_CLAUSE.test(rest) || rest.search(VERB) === 0)) break;
    names.push(name);
    const joint = /^(?:,? and |, )/.exec(rest);
    if (!joint) break;
    rest = rest.slice(joint[0].length);
  }
  return names;
}

/** Each "name verb name" of a sentence. A denial has the type `NOT_` and the verb's. */
export function relationshipsIn(sentence: string, message: Message): Stated[] {
  const text = sentence.replace(/\*|`|(?<!\w)_|_(?!\w)/g, "");
  const stated: Stated[] = [];
  const mentionOf = (end: End, name: string, opening: boolean): Mention | undefined => {
    if (end === "thing" && name !== "I" && !name.startsWith("@")) return thingOf(name, opening);
    return /^(?:[Tt]he |[Pp]roject |\p{Ll}[\p{L}\p{N}]*$)/u.test(name) ? undefined : personOf(name, message);
  };
  let last = { end: -1, subjects: [""] };
  for (const match of [...text.matchAll(VERB)]) {
    const verb = FORMS[match.slice(2).findIndex(Boolean)];
    if (!verb) continue;
    const before = text.slice(0, match.index);
    const start = before.length > LONGEST_SUBJECT ? `…${before.slice(-LONGEST_SUBJECT)}` : before;
    const since = last.end < 0 ? "" : before.slice(last.end).slice(-LONGEST_SUBJECT);
    const joined = / and (\S+(?: \S+)?)$/.exec(since)?.[1];
    const named = joined ?? SUBJECT.exec(start)?.[1];
    const subjects = since.endsWith(" and") ? last.subjects : (named?.split(AND) ?? []);
    last = { end: match.index + match[0].length, subjects };
    const type = NEGATED.test(match.groups?.helpers ?? "") ? `NOT_${verb.type}` : verb.type;
    const [near, far] = verb.turned ? [verb.to, verb.from] : [verb.from, verb.to];
    for (const subject of subjects) {
      if (ONE_NAME.exec(subject)?.[0] !== subject) continue;
      const one = mentionOf(near, subject, text.startsWith(subject));
      for (const object of objectsOf(text.slice(last.end))) {
        const other = mentionOf(far, object, false);
        if (one && other) stated.push(verb.turned ? { from: other, type, to: one } : { from: one, type, to: other });
      }
    }
  }
  return stated;
}
