import type { Answer, Status } from "../../../state/answer.js";
import type { Assumption } from "../../../state/evidence.js";
import { distinct, spaced } from "../words.js";
import { CitationView } from "./citation.js";
import { assumed, Facts } from "./facts.js";
import { Message } from "./message.js";
import { Result } from "./result.js";
import { Working } from "./working.js";

const FLAGS: Partial<Record<Status, string>> = {
  partial: "Answered in part",
  declined: "Not answered",
  failed: "Failed",
};

interface Props {
  answer: Answer;
  /** Absent when the answer follows a decision. */
  question?: string;
  ask(question: string): void;
}

export function AnswerView({ answer, question, ask }: Props) {
  const { status, message, data, result } = answer;
  const table = data.find(({ id }) => id === result);
  // The message has said a lone cell already.
  const shown = table && table.row_count > 0 && table.row_count * table.columns.length > 1 ? table : undefined;
  const flag = (question || status !== "declined") && FLAGS[status];
  const isStated = ({ name, value }: Assumption) =>
    answer.figures.some(({ source }) => source?.description.startsWith(`${name}, from`)) ||
    message.includes(`${spaced(name)}: ${value}`);
  return (
    <div class="answer">
      {flag && <p class={`badge ${status}`}>{flag}</p>}
      <Message {...{ answer, question, ask }} />
      {shown && <Result answer={answer} table={shown} />}
      <Facts
        facts={{
          "Read as": distinct([answer.interpretation]),
          Notes: answer.warnings.filter((warning) => !message.includes(warning.replace(/\.$/, ""))),
          Assumed: answer.assumptions.filter((each) => !isStated(each)).map(assumed),
          Cited: answer.citations.map((citation) => <CitationView key={citation.id} citation={citation} />),
          Source: distinct([distinct(data.map(({ source }) => source)).join(", ")]),
        }}
      />
      {(answer.metadata.steps.length > 0 || answer.figures.length > 0) && <Working answer={answer} shown={shown} />}
    </div>
  );
}
