import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { IconButton } from "../icon.js";
import { messageOf } from "../words.js";

export interface Notice {
  text: string;
  failed?: boolean;
}

export const Notify = createContext<(notice?: Notice) => void>(() => {});

/** Runs what the user asked for, and tells them if it fails. */
export function useAttempt(): (action: () => Promise<unknown>) => Promise<void> {
  const notify = useContext(Notify);
  return async (action) => {
    notify();
    await action().catch((error) => notify({ text: messageOf(error), failed: true }));
  };
}

/** The region is always there, since a screen reader announces only changes to one that it knows. */
export function NoticeBar({ notice }: { notice?: Notice }) {
  const notify = useContext(Notify);
  return (
    <div aria-live="polite">
      {notice && (
        <div class={notice.failed ? "notice failed" : "notice"}>
          <p role={notice.failed ? "alert" : undefined}>{notice.text}</p>
          <IconButton name="close" label="Dismiss" onClick={() => notify()} />
        </div>
      )}
    </div>
  );
}
