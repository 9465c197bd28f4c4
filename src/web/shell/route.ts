import { useEffect, useState } from "preact/hooks";

/** What the address's fragment names. With neither, the empty page. */
interface Route {
  thread?: string;
  /** The path of a wiki page. Empty is the first. */
  wiki?: string;
}

export const linkTo = ({ thread, wiki }: Route) =>
  `#${new URLSearchParams({ ...(thread && { thread }), ...(wiki !== undefined && { wiki }) })}`;

export const go = (route: Route) => location.assign(linkTo(route));

export function currentRoute(): Route {
  const named = new URLSearchParams(location.hash.slice(1));
  return { thread: named.get("thread") || undefined, wiki: named.get("wiki") ?? undefined };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = () => setRoute(currentRoute());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
