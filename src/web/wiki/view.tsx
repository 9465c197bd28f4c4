import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/index.js";
import { Failure } from "../failure.js";
import { useAttempt } from "../shell/notices.js";
import { linkTo } from "../shell/route.js";
import { useLoaded } from "../use-loaded.js";
import { Markdown } from "./markdown.js";

interface Props {
  /** Empty for the overview. */
  path: string;
  canWrite: boolean;
  notice: ComponentChildren;
}

/** Null when there is no wiki. */
async function pageAt(path: string) {
  const wanted = path || (await api.wiki()).pages[0]?.path;
  return wanted ? api.wikiPage(wanted) : null;
}

const shownTime = (iso: string) => new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function WikiView({ path, canWrite, notice }: Props) {
  const loaded = useLoaded(() => pageAt(path), [path]);
  const { value: page, error } = loaded;
  const [refreshing, setRefreshing] = useState(false);
  const attempt = useAttempt();
  const article = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${page?.title ?? "Wiki"} · Assay`;
  }, [page?.title]);
  // The link that had the focus went with the page before.
  useEffect(() => article.current?.focus({ preventScroll: true }), []);

  async function refresh() {
    if (refreshing) return;
    setRefreshing(true);
    await attempt(() => api.refreshWiki().then(loaded.reload));
    setRefreshing(false);
  }

  return (
    <>
      <div class="scroller">
        <article id="wiki" class="column wiki" ref={article} tabIndex={-1} aria-label={page?.title ?? "Wiki"}>
          <Failure of={loaded} />
          {error && path && <a href={linkTo({ wiki: "" })}>Go to the overview</a>}
          {page === undefined && !error && <p class="quiet">Loading…</p>}
          {page === null && (
            <p class="quiet">
              There is no chat that you may read. An export is added with <code>assay ingest export.zip</code>.
            </p>
          )}
          {page && <Markdown text={page.markdown} path={page.path} />}
          {page && (
            <footer class="quiet">
              <span aria-live="polite">{refreshing ? "Refreshing…" : `Refreshed ${shownTime(page.refreshedAt)}`}</span>
              {canWrite && (
                <button type="button" class="link" aria-disabled={refreshing} onClick={refresh}>
                  Refresh
                </button>
              )}
            </footer>
          )}
        </article>
      </div>
      <div class="column">{notice}</div>
    </>
  );
}
