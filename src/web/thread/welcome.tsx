import { counted } from "../../../services/text/prose.js";
import type { Overview } from "../api/shapes.js";
import { distinct, spaced } from "../words.js";
import { Suggestions } from "./suggestions.js";

const MOST_SUGGESTIONS = 6;

interface Props {
  overview?: Overview;
  ask(question: string): void;
  pickFile(): void;
}

export function Welcome({ overview, ask, pickFile }: Props) {
  return (
    <section class="welcome">
      <h1>What would you like to know?</h1>
      <p class="lead">Ask in plain words. Every figure in an answer opens the cell, query and source behind it.</p>
      {overview?.problems.map((problem) => (
        <p key={problem} class="failure">
          {problem}
        </p>
      ))}
      {overview && <Suggestions questions={distinct(overview.suggestions).slice(0, MOST_SUGGESTIONS)} ask={ask} />}
      {overview?.sample && (
        <p class="quiet">
          You are looking at the bundled sample data.{" "}
          <button type="button" class="link" onClick={pickFile}>
            Upload a file
          </button>{" "}
          to ask about your own.
        </p>
      )}
      {overview && overview.channels.length > 0 && (
        <details>
          <summary>{counted(overview.channels.length, "chat channel")} to ask about</summary>
          <dl class="catalogue">
            {overview.channels.map(({ name, messages }) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{counted(messages, "message")}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
      {overview && overview.tables.length > 0 && (
        <details>
          <summary>{counted(overview.tables.length, "table")} to ask about</summary>
          <dl class="catalogue">
            {overview.tables.map(({ name, rows, columns }) => (
              <div key={name}>
                <dt>
                  {spaced(name)} {typeof rows === "number" && <span class="quiet">{counted(rows, "row")}</span>}
                </dt>
                <dd>{columns.map(spaced).join(", ")}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </section>
  );
}
