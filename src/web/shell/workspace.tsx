import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/index.js";
import { Choice, type Chosen } from "../evidence/chosen.js";
import { EvidencePanel } from "../evidence/panel.js";
import { Failure } from "../failure.js";
import { Icon } from "../icon.js";
import { Conversation } from "../thread/conversation.js";
import { Welcome } from "../thread/welcome.js";
import { useLoaded } from "../use-loaded.js";
import { WikiView } from "../wiki/view.js";
import { Brand } from "./brand.js";
import { DropZone } from "./drop-zone.js";
import { type Notice, NoticeBar, Notify } from "./notices.js";
import { useRoute } from "./route.js";
import { Sidebar } from "./sidebar.js";
import { uploadAll } from "./upload.js";
import { useThreads } from "./use-threads.js";

export function Workspace({ onSignOut }: { onSignOut(): void }) {
  const { thread, wiki } = useRoute();
  const inWiki = wiki !== undefined;
  const [notice, notify] = useState<Notice>();
  const [chosen, choose] = useState<Chosen>();
  const picker = useRef<HTMLInputElement>(null);
  // A change to the records can alter which data is in use, so the empty page asks afresh.
  const overview = useLoaded(api.overview, [thread === undefined]);
  const uploads = useLoaded(api.uploads, []);
  const threads = useThreads();
  const title = threads.value?.list.find(({ id }) => id === thread)?.title;

  useEffect(() => choose(undefined), [thread, wiki]);
  useEffect(() => {
    if (!inWiki) document.title = title ? `${title} · Assay` : "Assay";
  }, [title, inWiki]);

  function filesChanged() {
    uploads.reload();
    overview.reload();
  }
  const upload = (files: File[]) => uploadAll(files, uploads.value?.maxBytes, notify).then(filesChanged);
  const pickFile = () => picker.current?.click();
  function picked({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    upload([...(input.files ?? [])]);
    input.value = "";
  }

  return (
    <Notify.Provider value={notify}>
      <Choice.Provider value={{ chosen, choose }}>
        <div class="workspace">
          <button
            type="button"
            class="button skip"
            onClick={() => document.getElementById(inWiki ? "wiki" : "question")?.focus()}
          >
            Skip to the {inWiki ? "wiki page" : "question box"}
          </button>
          <Sidebar
            {...{ thread, inWiki, threads, uploads, pickFile, filesChanged, onSignOut }}
            overview={overview.value}
          />
          <main>
            <header class="bar">
              <button type="button" class="icon-button menu" popovertarget="sidebar" aria-label="Threads and files">
                <Icon name="menu" />
              </button>
              <Brand />
              {overview.value?.sample && !inWiki && <span class="badge">Sample data</span>}
            </header>
            {inWiki ? (
              <WikiView
                key={wiki}
                path={wiki}
                canWrite={overview.value?.role === "write"}
                notice={<NoticeBar notice={notice} />}
              />
            ) : (
              <Conversation
                key={thread}
                {...{ thread, pickFile }}
                canWrite={overview.value?.role !== "read"}
                onChange={threads.reload}
                notice={<NoticeBar notice={notice} />}
                empty={(ask) => (
                  <>
                    <Failure of={overview} />
                    <Welcome overview={overview.value} {...{ ask, pickFile }} />
                  </>
                )}
              />
            )}
          </main>
          {chosen && <EvidencePanel chosen={chosen} onClose={() => choose(undefined)} />}
        </div>
        <input ref={picker} type="file" multiple hidden onChange={picked} />
        <DropZone onFiles={upload} />
      </Choice.Provider>
    </Notify.Provider>
  );
}
