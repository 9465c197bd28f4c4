import type { Message } from "../../../state/chat.js";
import { termsOf } from "../../search/terms.js";
import { isDecision } from "../extract/decisions.js";
import { CHANGE, CONTRAST, HANDOVER } from "./change-cues.js";
import { areClose, asks, asserted, hasSubstance, isReply, READ_CHARACTERS } from "./exchange.js";
import { isTelling } from "./telling.js";
import { measuresIn, otherValue, unitsIn } from "./values.js";

const MOST_WORDS = 12;
/** One shared word ties two messages of a channel, if no more than this many later ones have it. */
const RARE = 5;
const SAME_MATTER = 2;
/** A statement that repeats this much of a decision with another name is as likely to change it as one that says so. */
const TAKEN_UP = 3;
/** These say that something was decided or assigned, or in which currency, and not what. */
const FRAMING = new Set(
  termsOf("settle choose chose chosen pick opt vote final responsible charge handle project euro dollar pound"),
);
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const CAPITAL = String.raw`\p{Lu}[\p{L}\p{N}]+`;
/** A sentence's first word has its capital anyway, so it takes more to show that it is a name. */
const NAME = new RegExp(
  String.raw`(?:(?<=[\p{L},] )${CAPITAL}|\b\p{Lu}{2,}\b|${CAPITAL}(?= (?:then|it is)\b| \p{Lu}\p{L}+ (?:then|it is)\b))(?: ${CAPITAL})*`,
  "gu",
);
const VERB = /(?<=\b(?:(?:decided|agreed|opted|voted|going) to|will|let['’]s) |['’]ll )\p{Ll}+/gu;
/** "Saturdays" is a subject, where "Saturday" only dates a message. */
const RECURRING = /^(?:mon|tues|wednes|thurs|fri|satur|sun)days$/i;
/** "3D" and "20x" name a thing, where "3rd" and "7am" only date it. */
const CODE = /^\d+(?!(?:st|nd|rd|th|[ap]m|h|k|min)$)\p{L}+$/u;
const NUMBERED = /(\p{L}{3,}) #?(\d+)\b(?![.,:]\d)/gu;
const PASSED_OVER = /(?<=\b(?:rather than|instead of) (?:the |an? )?)[\p{L}\p{N}]+/giu;

const passedOverIn = (text: string) => termsOf(text.match(PASSED_OVER)?.join(" ") ?? "");
const numberedIn = (text: string) =>
  [...text.matchAll(NUMBERED)].flatMap(({ 1: kind = "", 2: number }) =>
    termsOf(kind)
      .filter(isTelling)
      .map((term) => ({ term, number })),
  );

export interface Statement {
  message: Message;
  /** The part of the message that is at stake. */
  text: string;
  /** What it replies to, where that holds its subject. */
  context?: string | undefined;
  /** The question that it is quoted for. */
  question?: string | undefined;
  /** It tells of one moment, so only a correction in the same exchange bears on it. */
  passing?: boolean;
}

export interface Tie {
  message: Message;
  /** Its wording suggests a change. */
  changes: boolean;
  /** How closely it is tied to the statement. */
  weight: number;
  /** Nothing but one word speaks for it. */
  faint?: boolean;
  /** It shares one word, and no name. */
  loose?: boolean;
  /** It is a reaction that came at once. */
  prompt?: boolean;
}

/** A decision that follows from a finding has figures of its own, and corrects nothing. */
export const corrects = (text: string, said: string): boolean =>
  otherValue(text, said) && (isDecision(text) || !isDecision(said));

/** The stemmer does not join a thing to whoever deals in it, as "paint" to "painter" or "collection" to "collector". */
function agentForms(word: string): string[] {
  const root = /^(\p{L}{4,})[eo]rs?$/u.exec(word)?.[1];
  return root
    ? [root]
    : /^\p{Ll}{4,}$/u.test(word)
      ? ["er", "or"].map((end) => word.replace(/(?:e|(?<=[st])ion)?s?$/, end))
      : [];
}

/** Finds what ties later messages to a statement. `people` are the terms of the authors' names. */
export function tiesOf({ message, text: whole, context = "", question = "" }: Statement, people: Set<string>) {
  const [text, asked] = [whole.slice(0, READ_CHARACTERS), context.slice(0, READ_CHARACTERS)];
  const tells = (term: string) => (isTelling(term) || CODE.test(term)) && !FRAMING.has(term) && !people.has(term);
  const namesIn = (said: string) => (said.match(NAME) ?? []).map((name) => termsOf(name).filter(tells));
  const words = [...new Set(`${text} ${asked}`.match(WORD))]
    .filter((word) => RECURRING.test(word) || termsOf(word).some(tells))
    .slice(0, MOST_WORDS);
  const own = new Set(words.flatMap(termsOf));
  const forms = words.flatMap((word) => agentForms(word).map((form) => ({ form, word })));
  /** Each term that is looked for, and the statement's term that it stands for. */
  const roots = new Map([
    ...forms.flatMap(({ form, word }) => termsOf(form).map((term) => [term, termsOf(word)[0] ?? term] as const)),
    ...[...own].map((term) => [term, term] as const),
  ]);
  const runs = namesIn(text);
  const [names, verbs, units] = [runs.flat(), termsOf(text.match(VERB)?.join(" ") ?? ""), unitsIn(text)];
  const subject = termsOf(text).filter((term) => own.has(term) && !units.includes(term));
  const [decides, inContext, measures] = [isDecision(text), termsOf(asked), measuresIn(text)];
  const namesPerson = (said: string) => termsOf(said).some((term) => people.has(term));
  const onPerson = namesPerson(text);
  const namesOther = (said: string) => namesIn(said).some((name) => name.some((term) => !own.has(term)));
  const [wanted, numbered] = [termsOf(question), numberedIn(question)];
  /** To one who asks about bay 3, bay 4 is another thing. */
  const elsewhere = (said: string) =>
    numbered.flatMap(({ term, number }) => {
      const numbers = numberedIn(said).flatMap((each) => (each.term === term ? [each.number] : []));
      return numbers.length > 0 && !numbers.includes(number) ? term : [];
    });
  const sharedBy = (said: string) => {
    const others = elsewhere(said);
    return [...new Set(termsOf(said).flatMap((term) => (others.includes(term) ? [] : (roots.get(term) ?? []))))];
  };

  /** Two telling words tie them, or a name. One word does in a channel where it is rare, if it is part of the subject. */
  function tieOf(other: Message, holders: (term: string) => number): Tie[] {
    const content = other.content.slice(0, READ_CHARACTERS);
    const said = asserted(other);
    if (said.length === 0 && !asks(other)) return [];
    // To repeat a measure and give another of its unit is to speak of it, whatever the other words.
    const again = measures.length > 0 && other.channel === message.channel ? measuresIn(said.join(" ")) : [];
    const revises = measures.some(({ sort, text }) => {
      const figures = again.filter((each) => each.sort === sort).map((each) => each.text);
      return figures.includes(text) && figures.some((figure) => !measures.some((each) => each.text === figure));
    });
    if (revises) return [{ message: other, changes: true, weight: 2 }];
    const shared = sharedBy(content);
    const capitals = termsOf(content.match(/\p{Lu}[\p{L}\p{N}]+/gu)?.join(" ") ?? "");
    // "Old" in lower case is not the Old Mill.
    const named = runs.some((run) =>
      run.some((term) => shared.includes(term) && (run.length === 1 || capitals.includes(term))),
    );
    const [here, close] = [other.channel === message.channel, shared.length >= SAME_MATTER];
    const [word = ""] = shared;
    const aside =
      names.includes(word) ||
      verbs.includes(word) ||
      (units.includes(word) && subject.length > 0 && !wanted.includes(word));
    if (!close && !named && (!word || !here || aside || holders(word) > RARE)) return [];

    const atOnce = areClose(message, other);
    const reacts = atOnce && isReply(other) && other.author !== message.author;
    const changes = said.some((each) => {
      const held = sharedBy(each).length;
      if ((here || close) && CHANGE.test(each)) return close || !decides || !HANDOVER.test(each);
      if (!here || reacts) return false;
      if (passedOverIn(each).some((term) => subject.includes(term) && !passedOverIn(text).includes(term))) return true;
      return (
        corrects(text, each) ||
        (held >= SAME_MATTER && ((decides && held >= TAKEN_UP && namesOther(each)) || CONTRAST.test(each)))
      );
    });
    const handsOn = onPerson && namesPerson(content);
    const faint = !(close || named || changes || handsOn || asks(other) || said.some((each) => CONTRAST.test(each)));
    const incidental =
      !(isTelling(word) || CODE.test(word)) ||
      !termsOf(content).includes(word) ||
      (asked !== "" && !inContext.includes(word));
    // "Fair enough", said at once, is not about the fair.
    if (faint && (incidental || (atOnce && !hasSubstance(other)))) return [];
    const weight = shared.reduce((sum, term) => sum + (names.includes(term) ? 1 : 0.5) + 0.5 / holders(term), 0);
    const loose = !(close || named || handsOn);
    // Of much talk on a project, what names someone is the likeliest to hand it on.
    return [{ message: other, changes, weight: weight + Number(handsOn), faint, loose, prompt: reacts && !changes }];
  }

  return {
    /** The words to look later messages up by. */
    wanted: [...words, ...forms.map(({ form }) => form), ...measures.map(({ text }) => text)].join(" "),

    among(later: Message[]): Tie[] {
      const held = later.map(({ content }) => sharedBy(content.slice(0, READ_CHARACTERS)));
      return later.flatMap((other) => tieOf(other, (term) => held.filter((terms) => terms.includes(term)).length));
    },

    choosesName: decides && names.length > 0,

    setsFigure: question !== "" && measures.length > 0,

    /** Of the author's next messages, the first that gives a bare figure as a new state. */
    figureIn: (next: Message[]): Message | undefined =>
      next.find((other) =>
        asserted(other).some(
          (said) =>
            corrects(text, said) && measuresIn(said).length === 0 && (CHANGE.test(said) || /\bnow\b/i.test(said)),
        ),
      ),

    /** Of the author's next messages up to their next decision, the first that gives another name and no subject for it. */
    rivalIn(next: Message[]): Message | undefined {
      const end = next.findIndex((other) => asserted(other).some(isDecision));
      return next.slice(0, end < 0 ? undefined : end).find((other) => {
        const said = asserted(other).join(" ");
        const fresh = namesIn(said).flat();
        const rest = termsOf(said).filter((term) => tells(term) && !fresh.includes(term));
        return namesOther(said) && rest.length <= 1;
      });
    },
  };
}
