import { type Span, spanOf } from "../../../services/text/spans.js";
import type { Citation, Passage } from "../../../state/evidence.js";

interface Sources {
  citations: Citation[];
  passages: Passage[];
  tables: { id?: string; rows: unknown[][] }[];
}

const LINK = /\bhttps?:\/\/[^\s<>"\]]+|\bwww\.[^\s<>"\]]+|\b10\.\d{4,9}\/[^\s<>"\]]+/gi;
const CITED = /(?<!\w)\[\^?([^[\]\n]{1,200})\](?!\()/g;
/** Brackets hold ids when each item is one word, and not an aside, a tick box or a list of values. */
const ID = /^(?!sic$|x$|\.+$|…$)\S+$/i;

/** A link without the punctuation of the sentence around it. A bracket that it opened itself stays. */
function trimmed(link: string): string {
  let end = link.length;
  let unopened = link.split(")").length - link.split("(").length;
  while (/[.,;:!?*_'’”`]/.test(link.charAt(end - 1)) || (link.charAt(end - 1) === ")" && unopened-- > 0)) end--;
  return link.slice(0, end);
}

/** The same for every way of writing one address or DOI. */
const canonical = (link: string) =>
  trimmed(link)
    .toLowerCase()
    .replace(/^(?:https?:\/\/)?(?:www\.)?(?:(?:dx\.)?doi\.org\/)?/, "")
    .replace(/\/?(?:#[^#]*)?$/, "");

/** The cited ids, DOIs and links that are not in the evidence. */
export function checkCitations(text: string, { citations, passages, tables }: Sources): (Span & { text: string })[] {
  const links = Array.from(text.matchAll(LINK), ({ 0: link, index }) => ({
    text: trimmed(link),
    start: index,
    end: index + trimmed(link).length,
  }));
  const cited = [...text.matchAll(CITED)];
  if (links.length + cited.length === 0) return [];

  const cells = tables.flatMap(({ rows }) => rows.flatMap((row) => row.filter((cell) => typeof cell === "string")));
  const written = [...cells, ...[...citations, ...passages].flatMap((source) => Object.values(source))].filter(
    (value) => typeof value === "string",
  );
  const knownLinks = new Set(written.flatMap((value) => (value.match(LINK) ?? []).map(canonical)));
  const knownIds = new Set([...cells, ...[...citations, ...passages, ...tables].map(({ id }) => id)]);
  const copied = new Set(cells.flatMap((cell) => cell.match(CITED) ?? []));
  const invented = cited.filter(({ 0: whole, 1: inner = "" }) => {
    const ids = inner.split(/[,;] */);
    if (knownIds.has(inner) || copied.has(whole) || !ids.every((id) => ID.test(id))) return false;
    return ids.some((id) => !knownIds.has(id) && !id.match(LINK));
  });
  return [
    ...links.filter((link) => !knownLinks.has(canonical(link.text))),
    ...invented.map((match) => ({ text: match[0], ...spanOf(match) })),
  ].sort((a, b) => a.start - b.start);
}
