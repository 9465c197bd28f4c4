import type { Route } from "./paths.js";

export const startsWith = (route: Route, start: Route): boolean => start.every((hop, index) => hop === route[index]);

export const sameRoute = (a: Route, b: Route): boolean => a.length === b.length && startsWith(a, b);

/** The hops with which all of `routes` begin. */
export function sharedStart([first = [], ...others]: Route[]): Route {
  const parting = first.findIndex((hop, index) => others.some((route) => route[index] !== hop));
  return parting < 0 ? first : first.slice(0, parting);
}

/** Whether each row at the end of `from` has at most one row at the end of `to`. */
export function determines(from: Route, to: Route): boolean {
  const { length } = sharedStart([from, to]);
  return from.slice(length).every((hop) => hop.many) && to.slice(length).every((hop) => !hop.many);
}

/**
 * `route`, then `further`. A step back along the last hop means the row that the route came from. Within the first
 * `fixed` hops that holds only where there is no other such row.
 */
export function extend(route: Route, further: Route, fixed = 0): Route {
  const whole = [...route];
  for (const hop of further) {
    const last = whole.at(-1);
    if (last?.link === hop.link && last.many !== hop.many && (last.many || whole.length > fixed)) whole.pop();
    else whole.push(hop);
  }
  return whole;
}
