import type { Element } from "domhandler";
import { allIn, childrenOf, nameOf, oneLine, textIn } from "./markup.js";

const OPERATOR = /^[=+\-−±∓×·⋅∗*<>≤≥≠≈≡∝∼→∈]$/;
const ACCENTS: Record<string, string> = {
  "˙": "dot",
  "\u0307": "dot",
  ".": "dot",
  "·": "dot",
  "¨": "ddot",
  "¯": "bar",
  "‾": "bar",
  "^": "hat",
  ˆ: "hat",
  "~": "tilde",
  "˜": "tilde",
  "→": "vec",
};

/** Whether the first character is a bracket that the last one closes. */
function isEnclosed(text: string): boolean {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    depth += Number("([{".includes(text.charAt(at))) - Number(")]}".includes(text.charAt(at)));
    if (depth === 0) return at > 0 && at === text.length - 1;
  }
  return false;
}

const isAtom = (text: string) => /^(?:[\p{L}\p{M}\p{N}.′∞]*|.)$/u.test(text) || isEnclosed(text);
const grouped = (text = "") => (isAtom(text) ? text : `(${text})`);
/** A symbol with its scripts needs no brackets in a fraction. */
const operand = (text = "") => (/^[\p{L}\p{M}\p{N}._^]+$/u.test(text) ? text : grouped(text));

/** `_i`, or `^(n + 1)`. */
export const script = (mark: "_" | "^", text = ""): string => (text ? mark + grouped(text) : "");

const scripted = (base = "", below?: string, above?: string) =>
  (/^[\p{L}\p{M}\p{N}]+\([^()]*\)$/u.test(base) || (!above && /^[\p{L}\p{N}]+\^[\p{L}\p{N}]+$/u.test(base))
    ? base
    : base.includes("^")
      ? grouped(base)
      : operand(base)) +
  script("_", below) +
  script("^", above);

/** Factors that stand side by side are kept apart by a space, and a fraction among them by brackets. */
function row(parts: string[], element: Element): string {
  const children = childrenOf(element);
  const isBreak = (at: number) => parts[at] === undefined || /^[=+\-−±<>≤≥≠≈≡∝,;.()[\]{}]$/.test(parts[at]);
  const pieces = parts.map((part, at) => {
    const child = children[at];
    const isFactor =
      !(isBreak(at - 1) && isBreak(at + 1)) || /[)\]}]/.test(parts[at - 1] ?? "") || parts[at + 1] === "(";
    return child && isFraction(child) && isFactor ? `(${part})` : part;
  });
  return pieces
    .filter(Boolean)
    .map((part, at, all) => {
      const before = all[at - 1];
      if (before === undefined || /^[)\]},;.′!]/.test(part) || /[([{]$/.test(before)) return part;
      return part.startsWith("(") && /^\p{L}+$/u.test(before) && !OPERATOR.test(before) ? part : ` ${part}`;
    })
    .join("");
}

function isFraction(element: Element): boolean {
  const [only, ...others] = childrenOf(element);
  if (nameOf(element) === "mfrac") return true;
  return ["mrow", "mstyle"].includes(nameOf(element)) && !!only && others.length === 0 && isFraction(only);
}

function fenced(parts: string[], { attribs: { open = "(", close = ")", separators = "," } }: Element): string {
  const marks = [...separators.replace(/\s/g, "")];
  const inner = parts.map((part, at) => (at === 0 ? part : `${marks[at - 1] ?? marks.at(-1) ?? ""} ${part}`));
  return oneLine(open + inner.join("") + close);
}

/** After the base come pairs of scripts, and after `mprescripts` those that stand before it. */
function multiscripts([base = "", ...parts]: string[], element: Element): string {
  const split = childrenOf(element).findIndex((child) => nameOf(child) === "mprescripts");
  const scripts = (list: string[]) => list.map((part, at) => script(at % 2 ? "^" : "_", part)).join("");
  if (split < 0) return grouped(base) + scripts(parts);
  return `{${scripts(parts.slice(split))}}${grouped(base)}${scripts(parts.slice(0, split - 1))}`;
}

const LAYOUTS: Record<string, (parts: string[], element: Element) => string> = {
  msub: ([base, below]) => scripted(base, below),
  munder: ([base, below]) => scripted(base, below),
  msup: ([base, above]) => scripted(base, "", above),
  mover: ([base, above = ""]) => (ACCENTS[above] ? `${ACCENTS[above]}(${base})` : scripted(base, "", above)),
  msubsup: ([base, below, above]) => scripted(base, below, above),
  munderover: ([base, below, above]) => scripted(base, below, above),
  mmultiscripts: multiscripts,
  mfrac: ([top, bottom], { attribs }) =>
    Number.parseFloat(attribs.linethickness ?? "") === 0 ? `${top}; ${bottom}` : `${operand(top)}/${operand(bottom)}`,
  msqrt: (parts, element) => `sqrt(${row(parts, element)})`,
  mroot: ([base, degree]) => `root(${base}, ${degree})`,
  mfenced: fenced,
  mtable: (rows) => rows.join("; "),
  semantics: ([shown = ""]) => shown,
  mphantom: () => "",
};

function linear(element: Element): string {
  const children = childrenOf(element);
  const layout = LAYOUTS[nameOf(element)] ?? row;
  return children.length === 0 && layout !== fenced ? textIn(element) : layout(children.map(linear), element);
}

/** The author's TeX where the element carries it, and otherwise its presentation MathML on one line. */
export function mathText(math: Element): string {
  const annotation = allIn(math, "annotation").find(({ attribs }) =>
    /tex/i.test(attribs.encoding?.split("/").pop() ?? ""),
  );
  // A comment sign before a line break is how TeX continues a line.
  const tex = (math.attribs.alttext ?? textIn(annotation))
    .replace(/(?<!\\)%\r?\n/g, "")
    .replaceAll("\\displaystyle", "");
  return oneLine(tex) || linear(math);
}
