import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { Answer } from "../../../state/answer.js";
import type { Figure } from "../../../state/evidence.js";
import { Choice } from "../evidence/chosen.js";

interface Props {
  answer: Answer;
  question?: string;
}

/** The message line by line, each figure a button. Lines that list the suggestions give way to their buttons. */
export function Message({ answer, question }: Props) {
  const { message, figures, warnings, suggestions = [] } = answer;
  const caveats = message.lastIndexOf("\n\n");
  const hasCaveats = caveats > 0 && [...warnings, "Assumed "].some((note) => message.includes(note, caveats));

  function marked(from: number, to: number): ComponentChildren[] {
    const pieces: ComponentChildren[] = [];
    let at = from;
    for (const figure of figures.toSorted((a, b) => a.start - b.start)) {
      const [start, end] = [Math.max(figure.start, at), Math.min(figure.end, to)];
      if (start >= end) continue;
      pieces.push(
        message.slice(at, start),
        <FigureButton {...{ answer, question, figure }} text={message.slice(start, end)} />,
      );
      at = end;
    }
    return [...pieces, message.slice(at, to)];
  }

  const lines = [...message.matchAll(/[^\n]+/g)].filter(([line]) => !suggestions.includes(line.replace(/^- /, "")));
  return (
    <div class="message">
      {lines.map(({ 0: line, index }) => {
        const bullet = line.startsWith("- ");
        const looks = [
          bullet && "item",
          message[index - 2] === "\n" && "apart",
          hasCaveats && index > caveats && "caveat",
        ];
        return (
          <p key={index} class={looks.filter(Boolean).join(" ")}>
            {marked(index + (bullet ? 2 : 0), index + line.length)}
          </p>
        );
      })}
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
