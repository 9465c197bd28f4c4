import { useState } from "preact/hooks";
import { api } from "../api/index.js";
import { useLoaded } from "../use-loaded.js";

const PAGE = 50;

/** The user's threads, the latest first, a page more with each `more`. */
export function useThreads() {
  const [pages, setPages] = useState(1);
  const loaded = useLoaded(async () => {
    const replies = await Promise.all(Array.from({ length: pages }, (_, page) => api.threads(PAGE, page * PAGE)));
    const list = replies.flatMap(({ threads }) => threads);
    return { list, hasMore: list.length === pages * PAGE };
  }, [pages]);
  return { ...loaded, more: () => setPages(pages + 1) };
}
