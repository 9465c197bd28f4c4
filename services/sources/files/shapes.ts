import { basename, dirname, extname, sep } from "node:path";
import { snakeCase, wordsOf } from "../../text/words.js";
import { readHeader } from "../catalogue/headers.js";
import { monthNumber } from "./cells/dates.js";
import { groupBy } from "./group-by.js";
import type { Part } from "./part.js";
import { areDifferentThings } from "./part-names.js";

/** The parts that form one table. */
export interface Group {
  name: string;
  parts: [Part, ...Part[]];
  /** `places` has the column's place in each part, or -1 where a part lacks it. `unitless` parts omit its unit. */
  columns: { header: string; places: number[]; unitless: number[] }[];
  /** For several parts: what tells each from the others. In a series their names differ only in a date or number. */
  origin?: { header: string; values: string[]; isSeries: boolean; separates: boolean };
}

interface Shaped {
  part: Part;
  name: string;
  /** The name without its dates and numbers. */
  subject: string[];
  keys: string[];
}

const PLAIN_INNER =
  /^(sheet|tabelle|feuil|hoja|foglio|blad|planilha|table|data|rows|records|results?|items|values?|features) ?\d*$/i;
const stem = (path: string) => basename(path, extname(path));
const isCounter = (word: string) =>
  /^([qhwv]|fy)?\d+$|^(copy|data|part|week|snappy)$|^(?=.*\d)[\da-f]{4,}$/.test(word) || monthNumber(word) > 0;
const subjectOf = (name: string) =>
  wordsOf(name)
    .map((word) => word.replace(/(?<=^\p{L}{3,})\d+$/u, ""))
    .filter((word) => !isCounter(word));

/** Headers as they are compared between parts. Repeats are numbered. */
function headerKeys(headers: string[]): string[] {
  const seen = new Map<string, number>();
  return headers.map((header) => {
    const key = wordsOf(header).join("") + (header.match(/[%\p{Sc}]/gu)?.join("") ?? "");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${key} ${seen.get(key)}`;
  });
}

const headingOf = (header: string) => readHeader(header, "number", new Set(), new Set());

/** Gives one spelling to headers that state the same unit, or that omit the only unit which other parts state. */
function sameSpellings(parts: Part[]): Map<string, string> {
  const headers = parts.length > 1 ? [...new Set(parts.flatMap((part) => part.headers))] : [];
  const read = headers.map((header) => ({ header, ...headingOf(header) }));
  return new Map(
    groupBy(read, ({ words, scale }) => [words, scale]).flatMap((same) => {
      const stated = same.filter(({ unit }) => unit);
      const [first] = stated;
      const meet = parts.some((part) => same.filter(({ header }) => part.headers.includes(header)).length > 1);
      const agree = first && !meet && stated.every(({ unit }) => unit === first.unit);
      return agree ? same.map(({ header }) => [header, first.header] as const) : [];
    }),
  );
}

/** Lists of things, such as `id, name`, share a shape by chance, and so do files with no header. */
function isGeneric({ headers }: Part): boolean {
  const names = headers.map(snakeCase);
  const isList =
    /^(id|code|key|name)$/.test(names[0] ?? "") && names.some((name) => /^(name|title|label|description)$/.test(name));
  return isList || names.every((name) => !name);
}

const sharedWords = ([first, ...others]: Shaped[]) =>
  first?.subject.filter((word) => others.every(({ subject }) => subject.includes(word))) ?? [];

/** Of one shape, `sales_north` and `sales_south` belong together, but `sales` and `sales_cancelled` do not. */
function splitBySubject(same: [Shaped, ...Shaped[]]): [Shaped, ...Shaped[]][] {
  const shared = sharedWords(same).length;
  const isApart = isGeneric(same[0].part) || (shared > 0 && same.some(({ subject }) => subject.length === shared));
  return isApart ? groupBy(same, ({ subject }) => subject) : [same];
}

/** A series stays one table when a later export has gained or lost a few columns. */
function joinSeries(groups: [Shaped, ...Shaped[]][]): [Shaped, ...Shaped[]][] {
  const joined: [Shaped, ...Shaped[]][] = [];
  const bySubject = new Map<string, [Shaped, ...Shaped[]]>();
  for (const group of groups) {
    const [{ subject, keys, part }] = group;
    const isNumbered = (each: Shaped) =>
      String(each.subject) === String(subject) && snakeCase(each.name) !== subject.join("_");
    const isSeries = part.kind !== "database" && group.every(isNumbered);
    const earlier = isSeries ? bySubject.get(String(subject)) : undefined;
    const common = keys.filter((key) => earlier?.[0].keys.includes(key)).length;
    if (earlier && common >= 0.7 * Math.max(keys.length, earlier[0].keys.length)) earlier.push(...group);
    else {
      joined.push(group);
      if (isSeries) bySubject.set(String(subject), group);
    }
  }
  return joined;
}

function commonFolder(paths: string[]): string {
  const folders = dirname(paths[0] ?? "").split(sep);
  const depth = folders.findLastIndex((_, index) =>
    paths.every((path) => path.startsWith(folders.slice(0, index + 1).join(sep) + sep)),
  );
  return folders[depth] ?? "";
}

function toGroup(same: [Shaped, ...Shaped[]]): Group {
  const [first, ...others] = same;
  const parts: Group["parts"] = [first.part, ...others.map(({ part }) => part)];
  const columns = new Map<string, Group["columns"][number]>();
  for (const [position, { part, keys }] of same.entries()) {
    for (const [place, key] of keys.entries()) {
      const column = columns.get(key) ?? {
        header: part.headers[place] ?? "",
        places: same.map(() => -1),
        unitless: [],
      };
      column.places[position] = place;
      columns.set(key, column);
    }
  }
  if (others.length === 0) return { name: first.name, parts, columns: [...columns.values()] };

  for (const column of columns.values()) {
    const headers = column.places.map((place, position) => parts[position]?.headers[place]);
    const spellings = [...new Set(headers)].flatMap((header) => header ?? []);
    const [stated, ...more] = spellings.length > 1 ? spellings.filter((header) => headingOf(header).unit) : [];
    if (!stated) continue;
    column.header = stated;
    column.unitless = headers.flatMap((header, position) =>
      header && ![stated, ...more].includes(header) ? position : [],
    );
  }
  const paths = [...new Set(parts.map(({ path }) => path))];
  const shared = sharedWords(same);
  const isSeries = same.every(({ subject }) => subject.length === shared.length);
  const differences = same.map(({ subject }) => subject.filter((word) => !shared.includes(word)));
  const separates = !isSeries && areDifferentThings(differences, shared.length > 0);
  const labels: ((each: Shaped) => string | undefined)[] = [
    ({ name }) =>
      isSeries || shared.length === 0
        ? name
        : wordsOf(name)
            .filter((word) => !shared.includes(word))
            .join(" "),
    ({ part }) => (paths.length === 1 ? part.inner : stem(part.path)),
    ({ part }) => `${stem(part.path)} ${part.inner ?? ""}`,
    ({ part }) => `${basename(dirname(part.path))}/${basename(part.path)} ${part.inner ?? ""}`,
    ({ part }) => `${part.path} ${part.inner ?? ""}`,
  ];
  const values = labels
    .map((label) => same.map((each) => label(each)?.trim() ?? ""))
    .find((all) => new Set(all).size === same.length);
  return {
    name: shared.join("_") || (paths.length === 1 ? stem(first.part.path) : commonFolder(paths)),
    parts,
    columns: [...columns.values()],
    origin: {
      header: paths.length === 1 ? "source sheet" : "source file",
      values: values ?? paths,
      isSeries,
      separates,
    },
  };
}

/** Which parts form one table, and what it is called. */
export function groupParts(parts: Part[]): Group[] {
  const spellings = sameSpellings(parts);
  const shaped = groupBy(parts, ({ path }) => path).flatMap((inFile) =>
    inFile.map((part): Shaped => {
      const { path, inner, kind } = part;
      const name =
        inner && (kind === "database" || (inFile.length > 1 && !PLAIN_INNER.test(inner))) ? inner : stem(path);
      return {
        part,
        name,
        subject: subjectOf(name),
        keys: headerKeys(part.headers.map((header) => spellings.get(header) ?? header)),
      };
    }),
  );
  const shapes = groupBy(shaped, ({ part, keys }) =>
    part.kind === "database" ? [part.path, part.inner] : keys.toSorted(),
  );
  return joinSeries(shapes.flatMap(splitBySubject)).map(toGroup);
}
