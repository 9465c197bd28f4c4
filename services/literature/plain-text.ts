import { type AnyNode, type Element, isCDATA, isTag, isText, type ParentNode } from "domhandler";
import { hasClass, nameOf, oneLine, parseHtml } from "./markup.js";
import { mathText, script } from "./mathml.js";

const SCRIPTS: Record<string, "_" | "^"> = { sub: "_", inf: "_", sup: "^" };
const SPACED = /^(?:p|para|simple-para|sec|title|div|br|hsp|li|list-item|label|td|dt|dd|def-term|def-description)$/;
const ASIDES = /^(?:script|style|nav|footer|button|footnote|figure|float-anchor|bibliography)$/;

export const isAside = (element: Element): boolean =>
  ASIDES.test(nameOf(element)) || hasClass(element, /^ltx_(?:note|bibliography|authors)$/);

/** With its own spacing, so that neighbours can be joined. Maths and scripts are written on the line. */
export function runningText(node: AnyNode): string {
  if (isText(node)) return isScript(node.next) && !node.data.trim() ? "" : node.data;
  if (isCDATA(node)) return innerText(node);
  if (!isTag(node) || isAside(node)) return "";
  const name = nameOf(node);
  if (name === "math") return mathText(node);
  // JATS gives one formula in several notations.
  if (name === "alternatives") return node.children.map(runningText).findLast((text) => text.trim()) ?? "";
  const mark = SCRIPTS[name];
  if (mark) return script(mark, oneLine(innerText(node)));
  return SPACED.test(name) ? ` ${innerText(node)} ` : innerText(node);
}

const isScript = (node: AnyNode | null) => node !== null && isTag(node) && nameOf(node) in SCRIPTS;

export const innerText = (node: ParentNode): string => node.children.map(runningText).join("");

/** A title or abstract without its markup, which some publishers escape twice. */
export function plainText(fragment?: string | null): string {
  const once = innerText(parseHtml(fragment ?? ""));
  return oneLine(/<\/(?:jats:\w+|p|i|b|em|sub|sup)>|&\w+;/.test(once) ? innerText(parseHtml(once)) : once);
}
