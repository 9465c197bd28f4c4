import { useContext, useRef, useState } from "preact/hooks";
import { api } from "../api/index.js";
import { key } from "../api/request.js";
import type { Overview, Thread, Uploads } from "../api/shapes.js";
import { Failure } from "../failure.js";
import { Icon, IconButton } from "../icon.js";
import type { Loaded } from "../use-loaded.js";
import { size } from "../words.js";
import { Brand } from "./brand.js";
import { Confirm, type Removal } from "./confirm.js";
import { Notify, useAttempt } from "./notices.js";
import { go, linkTo } from "./route.js";
import { ThemeSwitch } from "./theme-switch.js";
import type { useThreads } from "./use-threads.js";

interface Props {
  thread?: string;
  inWiki: boolean;
  threads: ReturnType<typeof useThreads>;
  uploads: Loaded<Uploads>;
  overview?: Overview;
  pickFile(): void;
  filesChanged(): void;
  onSignOut(): void;
}

const titleOf = ({ title }: Thread) => title ?? "Untitled";

/** A column on a wide screen, and a drawer on a narrow one. */
export function Sidebar({ thread, inWiki, threads, uploads, overview, pickFile, filesChanged, onSignOut }: Props) {
  const drawer = useRef<HTMLElement>(null);
  const start = useRef<HTMLAnchorElement>(null);
  const [removal, setRemoval] = useState<Removal>();
  const attempt = useAttempt();
  const notify = useContext(Notify);
  const shut = () => drawer.current?.togglePopover(false);

  const removing = (done: string, action: () => Promise<void>) => () =>
    attempt(async () => {
      await action();
      notify({ text: done });
      // The button that had the focus goes with its row.
      start.current?.focus();
    });
  const askToDelete = (doomed: Thread) =>
    setRemoval({
      title: "Delete this thread?",
      detail: `“${titleOf(doomed)}” and its results will be gone for good.`,
      verb: "Delete",
      remove: removing("The thread is deleted.", async () => {
        await api.removeThread(doomed.id);
        threads.reload();
        if (doomed.id === thread) go({});
      }),
    });
  const askToRemove = (name: string) =>
    setRemoval({
      title: "Remove this file?",
      detail: `New questions will no longer see “${name}”.`,
      verb: "Remove",
      remove: removing(`Removed ${name}.`, () => api.removeUpload(name).then(filesChanged)),
    });
  function addFile() {
    shut();
    pickFile();
  }

  return (
    <>
      <nav id="sidebar" ref={drawer} popover="auto" aria-label="Threads and files">
        <Brand />
        <a ref={start} class="button new" href={linkTo({})} onClick={shut}>
          <Icon name="plus" /> New thread
        </a>
        {(inWiki || Boolean(overview?.channels.length)) && (
          <a class="to-wiki" href={linkTo({ wiki: "" })} aria-current={inWiki && "page"} onClick={shut}>
            <Icon name="book" /> Wiki
          </a>
        )}
        <section class="threads">
          <h2>Threads</h2>
          <Failure of={threads} />
          {threads.value?.list.length === 0 && <p class="none">None yet</p>}
          <ul>
            {threads.value?.list.map((each) => (
              <li key={each.id}>
                <a href={linkTo({ thread: each.id })} aria-current={each.id === thread && "page"} onClick={shut}>
                  {each.outcome === "needs_approval" && <span class="waits" role="img" aria-label="Needs approval" />}
                  {titleOf(each)}
                </a>
                <IconButton name="remove" label={`Delete ${titleOf(each)}`} onClick={() => askToDelete(each)} />
              </li>
            ))}
          </ul>
          {threads.value?.hasMore && (
            <button type="button" class="link" onClick={threads.more}>
              Older threads
            </button>
          )}
        </section>
        <section class="files">
          <h2>Your files</h2>
          {!threads.error && <Failure of={uploads} />}
          <ul>
            {uploads.value?.uploads.map(({ name, bytes }) => (
              <li key={name}>
                <span title={`${name}, ${size(bytes)}`}>{name}</span>
                <IconButton name="remove" label={`Remove ${name}`} onClick={() => askToRemove(name)} />
              </li>
            ))}
          </ul>
          <button type="button" class="link" onClick={addFile}>
            Add a file
          </button>
        </section>
        <footer>
          {key.get() && (
            <p class="user">
              <span>{overview && `${overview.user}${overview.role === "read" ? " (read only)" : ""}`}</span>
              <button type="button" class="link" onClick={onSignOut}>
                Sign out
              </button>
            </p>
          )}
          <ThemeSwitch />
        </footer>
      </nav>
      {removal && <Confirm removal={removal} onClose={() => setRemoval(undefined)} />}
    </>
  );
}
