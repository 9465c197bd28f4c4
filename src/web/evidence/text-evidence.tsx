import type { ComponentChildren } from "preact";
import { CitationView } from "../answer/citation.js";
import { assumed } from "../answer/facts.js";
import type { Chosen } from "./chosen.js";

/** The text, with `words` marked wherever they are not part of a longer number. */
function Quote({ text, words }: { text: string; words: string }) {
  const literal = words.replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  const pieces = text.split(new RegExp(`(?<!\\d[.,]?)(${literal})(?![.,]?\\d)`, "u"));
  return <blockquote>{pieces.map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece))}</blockquote>;
}

const Section = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section>
    <h3>{title}</h3>
    {children}
  </section>
);

/** For a figure that comes from the question, a passage or an assumption. */
export function TextEvidence({ chosen: { answer, question, figure } }: { chosen: Chosen }) {
  const { kind, description = "" } = figure.source ?? {};
  if (kind === "question" && question) {
    return (
      <Section title="Your question">
        <Quote text={question} words={figure.text} />
      </Section>
    );
  }
  if (kind === "passage") {
    const isNamed = (id: string) => description.includes(`[${id}]`) || description.endsWith(` ${id}`);
    const citation = answer.citations.find(({ id }) => isNamed(id));
    if (!citation) return null;
    return (
      <Section title="Source">
        <p>
          <CitationView citation={citation} />
        </p>
        {citation.quote && <Quote text={citation.quote} words={figure.text} />}
      </Section>
    );
  }
  const isMeant = (name: string) => description.startsWith(`${name},`) || description === `the assumption ${name}`;
  const assumption = kind === "assumption" && answer.assumptions.find(({ name }) => isMeant(name));
  if (!assumption) return null;
  return (
    <Section title="Assumed">
      <p>{assumed(assumption)}</p>
      <p class="quiet">This is not from your data. If it is wrong, so are the figures that rest on it.</p>
    </Section>
  );
}
