import { useLayoutEffect, useRef } from "preact/hooks";

export interface Removal {
  title: string;
  detail: string;
  verb: string;
  remove(): void;
}

/** Focus starts on the choice that loses nothing. */
export function Confirm({ removal, onClose }: { removal: Removal; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const confirm = () => {
    close();
    removal.remove();
  };
  return (
    <dialog ref={dialog} class="confirm" aria-labelledby="confirm-title" onClose={onClose}>
      <h2 id="confirm-title">{removal.title}</h2>
      <p class="quiet">{removal.detail}</p>
      <div class="actions">
        <button type="button" class="button" onClick={close}>
          Keep
        </button>
        <button type="button" class="button danger" onClick={confirm}>
          {removal.verb}
        </button>
      </div>
    </dialog>
  );
}
