import { basename, dirname, extname } from "node:path";
import { snakeCase, wordsOf } from "../../text/words.js";
import { monthNumber } from "./cells/dates.js";
import type { Part } from "./part.js";

/** The parts that form one table. */
export interface Group {
  name: string;
  parts: Part[];
  /** For several parts: what tells each from the others, and the header of the column that holds it. */
  origin?: { header: string; values: string[] };
}

const PLAIN_INNER =
  /^(sheet|tabelle|feuil|hoja|foglio|blad|planilha|table|data|rows|records|results?|items|values?|features) ?\d*$/i;
const stem = (path: string) => basename(path, extname(path));
const isCounter = (word: string) => /^([qhwv]|fy|part|week)?\d+$|^(copy|part)$/.test(word) || monthNumber(word) > 0;
const subject = (name: string) =>
  wordsOf(name)
    .filter((word) => !isCounter(word))
    .map((word) => word.replace(/(?<=\p{L}{3})\d+$/u, ""));

/** Headers as they are compared between parts. Repeats are numbered. */
export function headerKeys({ headers }: Part): string[] {
  const seen = new Map<string, number>();
  return headers.map((header) => {
    const key = wordsOf(header).join("") + (header.match(/[%\p{Sc}]/gu)?.join("") ?? "");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${key} ${seen.get(key)}`;
  });
}

function groupBy<T>(items: T[], keyOf: (item: T, index: number) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const [index, item] of items.entries()) {
    const key = keyOf(item, index);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** Lists of things, such as `id, name`, share a shape by chance, and so do files with no header. */
function isGeneric({ headers }: Part): boolean {
  const names = headers.map(snakeCase);
  return (
    names.every((name) => !name) ||
    (/^(id|code|key|name)$/.test(names[0] ?? "") && !names.some((name) => /date|time/.test(name)))
  );
}

export function groupParts(parts: Part[]): Group[] {
  const perFile = new Map(groupBy(parts, ({ path }) => path).map((same) => [same[0]?.path, same.length]));
  const nameOf = ({ path, inner, kind }: Part) => {
    const isAlone = perFile.get(path) === 1 && kind !== "database";
    return inner && !isAlone && (kind === "database" || !PLAIN_INNER.test(inner)) ? inner : stem(path);
  };
  const shapes = groupBy(parts, (part, index) => {
    if (part.kind === "database") return String(index);
    return JSON.stringify([headerKeys(part).sort(), isGeneric(part) && subject(nameOf(part))]);
  });
  return shapes.map((same): Group => {
    const [first = [], ...others] = same.map((part) => subject(nameOf(part)));
    const paths = [...new Set(same.map(({ path }) => path))];
    const [path = ""] = paths;
    if (same.length === 1) return { name: same.map(nameOf).join(), parts: same };
    const shared = first.filter((word) => others.every((words) => words.includes(word)));
    const name = shared.join("_") || (paths.length === 1 ? stem(path) : basename(dirname(path)));
    const labels: ((part: Part) => string)[] = [
      (part) => (paths.length === 1 ? (part.inner ?? "") : stem(part.path)),
      (part) => [stem(part.path), part.inner].filter(Boolean).join(" "),
      (part) => [basename(dirname(part.path)), basename(part.path), part.inner].filter(Boolean).join(" "),
      (part) => [part.path, part.inner].filter(Boolean).join(" "),
    ];
    const values = labels.map((label) => same.map(label)).find((all) => new Set(all).size === same.length) ?? paths;
    return { name, parts: same, origin: { header: paths.length === 1 ? "source sheet" : "source file", values } };
  });
}
