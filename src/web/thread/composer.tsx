import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { formatNumber } from "../../../services/text/prose.js";
import { LIMITS } from "../../../state/limits.js";
import { Icon, IconButton } from "../icon.js";

const DRAFT = "assay.draft";

export const forgetDraft = () => sessionStorage.removeItem(DRAFT);

interface Props {
  field: RefObject<HTMLTextAreaElement>;
  placeholder: string;
  busy: boolean;
  /** Calls `onTaken` once the server has the question. */
  ask(question: string, onTaken: () => void): void;
  pickFile(): void;
}

/** What is typed outlasts a refusal, a sign-in and a reload. It is cleared only when the server has taken it. */
export function Composer({ field, placeholder, busy, ask, pickFile }: Props) {
  const [text, setText] = useState(() => sessionStorage.getItem(DRAFT) ?? "");
  const excess = text.trim().length - LIMITS.questionCharacters;
  const ready = text.trim() !== "" && excess <= 0 && !busy;

  function type(typed: string) {
    setText(typed);
    sessionStorage.setItem(DRAFT, typed);
  }
  function submit(event: Event) {
    event.preventDefault();
    if (ready) ask(text.trim(), () => field.current?.value === text && type(""));
  }
  useLayoutEffect(() => {
    const box = field.current;
    if (!box) return;
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight}px`;
  }, [text]);

  return (
    <>
      <form class="composer" onSubmit={submit}>
        <IconButton name="upload" label="Upload a file" onClick={pickFile} />
        <textarea
          id="question"
          ref={field}
          rows={1}
          aria-label="Your question"
          enterkeyhint="send"
          placeholder={placeholder}
          value={text}
          onInput={({ currentTarget }) => type(currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
          }}
        />
        <button type="submit" class="icon-button send" aria-label="Ask" aria-disabled={!ready}>
          <Icon name="send" />
        </button>
      </form>
      {excess > 0 && (
        <p class="failure" role="alert">
          A question holds at most {formatNumber(LIMITS.questionCharacters)} characters. Cut {formatNumber(excess)}.
        </p>
      )}
    </>
  );
}
