import { useEffect, useState } from "preact/hooks";

/** What the address's fragment names. Without a thread, the empty page. */
export interface Route {
  thread?: string;
}

export const linkTo = (route: Route) => `#${new URLSearchParams(route.thread ? { thread: route.thread } : {})}`;

export const go = (route: Route) => location.assign(linkTo(route));

export const currentRoute = (): Route => ({
  thread: new URLSearchParams(location.hash.slice(1)).get("thread") || undefined,
});

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = () => setRoute(currentRoute());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
