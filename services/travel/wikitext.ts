import wtf from "wtf_wikipedia";
import { z } from "zod";
import { clipped } from "../text/clipped.js";
import { type Entry, PLACE_NAME, Section } from "./guide.js";

const LONGEST = { name: 100, description: 700, detail: 160 };
/** A shorter paragraph leads in a list, or points elsewhere. */
const SHORTEST_PARAGRAPH = 60;
const UNITS = { km: "km", mi: "mi", m: "m", ft: "ft", km2: "km²", ha: "ha", kg: "kg", c: "°C", f: "°F" };
const HEADINGS: [RegExp, Section][] = [
  [/^see\b/i, "see"],
  [/^do\b/i, "do"],
  [/^eat\b/i, "eat"],
  [/^drink\b/i, "drink"],
];

const field = z.string().optional().catch(undefined);
const Template = z.object({
  ...{ template: field, type: field, name: field, content: field },
  ...{ url: field, address: field, hours: field, price: field },
  list: z.array(z.string()).catch([]),
});
type Template = z.infer<typeof Template>;
type Expand = (body: string, kept: unknown[], parse: (body: string) => unknown) => string;

const written =
  (word: (template: Template) => string): Expand =>
  (body, _kept, parse) =>
    word(Template.parse(parse(body)));

/** The library knows Wikipedia's templates. Without these it would drop Wikivoyage's amounts and marked names. */
wtf.extend((_models: unknown, templates: Record<string, Expand>) => {
  for (const code of Intl.supportedValuesOf("currency"))
    templates[code.toLowerCase()] = written(({ list }) => (list[0] ? `${code} ${list[0]}` : ""));
  for (const [name, unit] of Object.entries(UNITS))
    templates[name] = written(({ list }) => (list[0] ? `${list[0]} ${unit}` : ""));
  templates.marker = written(({ name }) => (name ? `'''${name}'''` : ""));
});

/** Any other template that holds words leaves a mark, so that a quotation shows its gap. */
const templateFallbackFn: Expand = (body, kept, parse) => {
  const template = Template.parse(parse(body));
  kept.push(template);
  return template.list.length > 0 && !template.name ? "…" : "";
};

const plain = (text = "") =>
  text
    .replace(/\[(?:https?:)?\/\/[^\s\]]+ ?([^\]]*)\]/g, "$1")
    .replace(/<\/?[a-z][^<>]*>|[\p{Cc}\s]+/giu, " ")
    .replace(/ +/g, " ")
    .replace(/^[\s…]+/, "")
    .trim();

const detail = (text?: string) => clipped(plain(text), LONGEST.detail) || undefined;

function webAddress(text = ""): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : undefined;
}

const entry = (section: Section, kind: Entry["kind"], name?: string, description?: string): Entry => ({
  section,
  kind,
  name: clipped(plain(name), LONGEST.name),
  description: clipped(plain(description), LONGEST.description),
});

function listing({ template, type, name, content, url, address, hours, price }: Template, under?: Section): Entry[] {
  const section = template === "listing" ? (Section.safeParse(type).data ?? under) : Section.safeParse(template).data;
  // A sight under "Go next" lies in another place.
  if (!section || !under) return [];
  const details = { url: webAddress(url), address: detail(address), hours: detail(hours), price: detail(price) };
  return [{ ...entry(section, "listing", name, content), ...details }];
}

const Line = z.object({ text: z.string(), formatting: z.object({ bold: z.array(z.string()).optional() }).optional() });
const Paragraph = z.object({ sentences: z.array(Line) });
const SectionJson = z.object({
  paragraphs: z.array(Paragraph).catch([]),
  lists: z.array(z.array(Line)).catch([]),
  templates: z.array(Template).catch([]),
});

function entriesOf(part: wtf.Section, under: Section | undefined): Entry[] {
  if (!under) return [];
  const { paragraphs, lists, templates } = SectionJson.parse(part.json({}));
  const mentions = lists.flat().flatMap(({ text, formatting }) => {
    const [name] = formatting?.bold ?? [];
    const rest = name && text.startsWith(name) && text.slice(name.length).replace(/^[\s.,:–—-]+/, "");
    return typeof rest === "string" ? [entry(under, "mention", name, rest)] : [];
  });
  const prose = paragraphs
    .map(({ sentences }) => entry(under, "text", part.title(), sentences.map(({ text }) => text).join(" ")))
    .filter(({ description }) => description.length >= SHORTEST_PARAGRAPH);
  return [...templates.flatMap((template) => listing(template, under)), ...mentions, ...prose];
}

const targets = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), ([, title = ""]) => title.replaceAll("_", " ").trim());
const FIRST_LINK_OF_ITEM = /^\*[^\n[]*\[\[([^[\]|#]+)/gm;

/** A city's districts, or else a region's cities, or else its parts, in the page's order. */
function partsOf(title: string, wikitext: string): string[] {
  const links = targets(wikitext, /\[\[([^[\]|#]+)/g).map((link) => (link.startsWith("/") ? title + link : link));
  const cities = /^==\s*(?:cities|towns)[^=\n]*==\s*$([\s\S]*?)(?=^==[^=]|(?![\s\S]))/im.exec(wikitext)?.[1] ?? "";
  const found = [
    links.filter((link) => link.startsWith(`${title}/`)).map((link) => link.replace(/\/$/, "")),
    targets(cities, FIRST_LINK_OF_ITEM),
    targets(wikitext, /\|\s*region\d+(?:name|items)\s*=\s*\[\[([^[\]|#]+)/gi),
  ].map((titles) => titles.filter((part) => part !== title && PLACE_NAME.test(part)));
  return [...new Set(found.find((titles) => titles.length > 0))];
}

export function readPage(title: string, wikitext: string) {
  // Within a template, the library would leave both sides of a link's bar.
  const page = wtf(wikitext.replace(/\[\[(?!file:|image:|category:)[^[\]|]*\|([^[\]|]*)\]\]/gi, "$1"), {
    templateFallbackFn,
  });
  let under: Section | undefined;
  const entries = page.sections().flatMap((part) => {
    if (part.depth() === 0) under = HEADINGS.find(([pattern]) => pattern.test(part.title()))?.[1];
    return entriesOf(part, under);
  });
  return {
    entries: entries.filter(({ name }) => name),
    parts: partsOf(title, wikitext),
    /** Words that say where the place lies. */
    whereabouts: [page.sections()[0]?.text({}), ...targets(wikitext, /\{\{\s*isPartOf\s*\|([^{}|]+)/gi)].join(" "),
    /** What a disambiguation page offers. */
    choices: [...new Set(targets(wikitext, FIRST_LINK_OF_ITEM))].filter((choice) => PLACE_NAME.test(choice)),
  };
}
