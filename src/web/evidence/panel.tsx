import { useLayoutEffect, useRef } from "preact/hooks";
import { capitalize } from "../../../services/text/words.js";
import type { FigureSource } from "../../../state/evidence.js";
import { unitAfter } from "../answer/unit.js";
import { IconButton } from "../icon.js";
import { distinct, spaced } from "../words.js";
import type { Chosen } from "./chosen.js";
import { TableEvidence } from "./table-evidence.js";
import { TextEvidence } from "./text-evidence.js";

/** Where the panel has room beside the answer. The style sheet has the same width. */
const BESIDE = "(min-width: 1180px)";
const LONGEST_HEADLINE = 24;

const KINDS: Record<FigureSource["kind"], string> = {
  cell: "A cell of the result",
  row_count: "A count of the result's rows",
  aggregate: "Worked out over the result's rows",
  derived: "Worked out from cells",
  question: "From your question",
  passage: "From a cited passage",
  assumption: "An assumption",
  query: "A constant of the query",
  note: "Reported by a step",
};

export function EvidencePanel({ chosen, onClose }: { chosen: Chosen; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useRef<HTMLHeadingElement>(null);
  const { answer, figure, opener } = chosen;

  function close() {
    dialog.current?.close();
    opener.focus();
    onClose();
  }
  useLayoutEffect(() => {
    if (!dialog.current?.open) dialog.current?.[matchMedia(BESIDE).matches ? "show" : "showModal"]();
    heading.current?.focus();
    // Beside the answer it is not modal, so the browser does not close it.
    const onKey = ({ key }: KeyboardEvent) => key === "Escape" && !document.querySelector(":modal") && close();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [chosen]);

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop, and Escape does the same
    <dialog
      ref={dialog}
      class="evidence"
      aria-label="Behind this figure"
      onCancel={close}
      onClick={({ target }) => target === dialog.current && dialog.current?.matches(":modal") && close()}
    >
      <header class="bar">
        <h2 ref={heading} tabIndex={-1}>
          Behind this figure
        </h2>
        <IconButton name="close" label="Close" onClick={close} />
      </header>
      <Evidence key={`${answer.metadata.request_id} ${answer.metadata.timestamp} ${figure.start}`} chosen={chosen} />
    </dialog>
  );
}

function Evidence({ chosen }: { chosen: Chosen }) {
  const { text, source, supported, reason } = chosen.figure;
  const ids = distinct([source?.table, ...(source?.cells ?? []).map(({ table }) => table)]);
  const tables = chosen.answer.data.filter(({ id }) => ids.includes(id));
  const unit = unitAfter(chosen.answer, chosen.figure).trim();
  const exact = source?.value?.toLocaleString("en-US", { maximumSignificantDigits: 15 });
  const digits = (written: string) => Number(written.replace(/[^\d.]/g, ""));
  return (
    <div class="body">
      <section>
        <p class="kind">{supported && source ? KINDS[source.kind] : "Not traced"}</p>
        <p class={text.length > LONGEST_HEADLINE ? "headline long" : "headline"}>
          {text}
          {unit && <small>{unit}</small>}
        </p>
        {/* Underscores within quotes belong to the data. */}
        <p>{source ? capitalize(source.description.replace(/^[^"[]*/, spaced)) : reason}</p>
        {exact && digits(exact) !== digits(text) && <p class="quiet">Exact value: {exact}</p>}
        {source?.assumed && <p class="caution">This rests on a number that a model supplied, not on your data.</p>}
      </section>
      <TextEvidence chosen={chosen} />
      {source && tables.map((table) => <TableEvidence key={table.id} table={table} source={source} />)}
    </div>
  );
}
