import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { Answer } from "../../../state/answer.js";
import type { Figure } from "../../../state/evidence.js";
import { Choice } from "../evidence/chosen.js";
import { Suggestions } from "../thread/suggestions.js";
import { unitAfter } from "./unit.js";

interface Props {
  answer: Answer;
  question?: string;
}

/** The message line by line, each figure a button. Lines that list the suggestions give way to their buttons. */
export function Message({ answer, question, ask }: Props & { ask(question: string): void }) {
  const { message, warnings, suggestions = [] } = answer;
  const figures = answer.figures.toSorted((a, b) => a.start - b.start);
  const lastBreak = message.lastIndexOf("\n\n");
  const followsOffers = suggestions.some((offer) => message.endsWith(`\n- ${offer}`, lastBreak));
  const isNoted = followsOffers || [...warnings, "\nAssumed "].some((note) => message.includes(note, lastBreak));
  const caveatsStart = lastBreak > 0 && isNoted ? lastBreak : message.length;

  /** The list of citations has the link, so the prose need not spell its address out. */
  const prose = (from: number, to: number) =>
    answer.citations.reduce(
      (text, { id, url }) => text.replaceAll(`[${id}] ${url}`, () => `[${id}]`),
      message.slice(from, to),
    );

  function marked(from: number, to: number): ComponentChildren[] {
    const pieces: ComponentChildren[] = [];
    let at = from;
    for (const [index, figure] of figures.entries()) {
      const [start, end] = [Math.max(figure.start, at), Math.min(figure.end, to)];
      if (start >= end) continue;
      // A line may break on either side of a button, which would strand the figure's unit and brackets.
      const before = /[($€£¥₹"]*$/.exec(message.slice(at, start))?.[0] ?? "";
      const rest = message.slice(end, Math.min(to, figures[index + 1]?.start ?? to));
      const unit = rest.slice(0, unitAfter(answer, figure).length);
      const after = unit + (/^[)",.;:]*/.exec(rest.slice(unit.length))?.[0] ?? "");
      pieces.push(
        prose(at, start - before.length),
        <span class="together">
          {before}
          <FigureButton {...{ answer, question, figure }} text={message.slice(start, end)} />
          {after}
        </span>,
      );
      at = end + after.length;
    }
    return [...pieces, prose(at, to)];
  }

  const lines = [...message.matchAll(/[^\n]+/g)].filter(([line]) => !suggestions.includes(line.replace(/^- /, "")));
  const paragraph = ({ 0: line, index }: RegExpExecArray) => {
    const bullet = line.startsWith("- ");
    const looks = [bullet && "item", message.endsWith("\n\n", index) && "apart", index > caveatsStart && "caveat"];
    return (
      <p key={index} class={looks.filter(Boolean).join(" ")}>
        {marked(index + (bullet ? 2 : 0), index + line.length)}
      </p>
    );
  };
  return (
    <div class="message">
      {lines.filter(({ index }) => index < caveatsStart).map(paragraph)}
      {suggestions.length > 0 && <Suggestions questions={suggestions} ask={ask} />}
      {lines.filter(({ index }) => index > caveatsStart).map(paragraph)}
    </div>
  );
}

function FigureButton({ answer, question, figure, text }: Props & { figure: Figure; text: string }) {
  const { chosen, choose } = useContext(Choice);
  return (
    <button
      type="button"
      class={figure.supported && !figure.source?.assumed ? "figure" : "figure doubtful"}
      title="See where this comes from"
      aria-haspopup="dialog"
      aria-expanded={chosen?.figure === figure}
      onClick={({ currentTarget: opener }) => choose({ answer, question, figure, opener })}
    >
      {text}
    </button>
  );
}
