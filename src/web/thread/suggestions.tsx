import { Icon } from "../icon.js";

export function Suggestions({ questions, ask }: { questions: string[]; ask(question: string): void }) {
  return (
    <ul class="suggestions" aria-label="Questions to try">
      {questions.map((question) => (
        <li key={question}>
          <button type="button" onClick={() => ask(question)}>
            <span>{question}</span>
            <Icon name="next" />
          </button>
        </li>
      ))}
    </ul>
  );
}
