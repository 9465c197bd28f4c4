import { Parser } from "htmlparser2";
import { markdownLink } from "./fields.js";

type Attributes = Record<string, string | undefined>;
type Render = (inner: string, attributes: Attributes) => string;

const marked =
  (mark: string): Render =>
  (inner) => {
    const words = inner.trim();
    return words ? inner.replace(words, () => mark + words + mark) : inner;
  };
const block: Render = (inner) => `\n${inner}\n`;
const fenced: Render = (inner) => `\n\`\`\`\n${inner}\n\`\`\`\n`;
const quote: Render = (inner) => `\n${inner.trim().replace(/\n+/g, "\n").replace(/^/gm, "> ")}\n\n`;
const nothing: Render = () => "";
const cell: Render = (inner) => `${inner.trim()} | `;
const pictured: Render = (_, { alt = "", itemtype = "" }) => (/emoji/i.test(itemtype) ? alt : "");

/** Any other element gives its text. */
const ELEMENTS = new Map<string, Render>([
  ...["p", "div", "ul", "ol", "table", "h1", "h2", "h3", "h4", "h5", "h6"].map((name) => [name, block] as const),
  ...Object.entries<Render>({
    b: marked("**"),
    strong: marked("**"),
    i: marked("_"),
    em: marked("_"),
    s: marked("~~"),
    strike: marked("~~"),
    del: marked("~~"),
    code: marked("`"),
    pre: fenced,
    codeblock: fenced,
    blockquote: quote,
    br: () => "\n",
    hr: () => "\n",
    li: (inner) => `- ${inner.trim()}\n`,
    tr: (inner) => `${inner.replace(/ \| $/, "")}\n`,
    td: cell,
    th: cell,
    a: (inner, { href }) => markdownLink(inner, href),
    emoji: (_, { alt = "" }) => alt,
    img: pictured,
    script: nothing,
    style: nothing,
  }),
]);
const VERBATIM = new Set(["pre", "codeblock"]);
/** Deeper elements give only their text, so that the work stays in step with the length. */
const DEEPEST = 30;

/**
 * A Teams body as Markdown. `mentioned` gives who an `<at>` stands for: Teams writes one for each word of a name, and
 * those become one mention.
 */
export function fromTeams(html: string, mentioned: (at: string) => string | undefined): string {
  const open: { before: string; attributes: Attributes }[] = [];
  let [text, verbatim] = ["", 0];
  let last: string | undefined;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        open.push({ before: text, attributes });
        text = "";
        if (VERBATIM.has(name)) verbatim += 1;
      },
      ontext(words) {
        if (words.trim() && open.at(-1)?.attributes.id === undefined) last = undefined;
        text += verbatim ? words.replaceAll("\u00a0", " ") : words.replace(/\s+/g, " ");
      },
      onclosetag(name) {
        const { before = "", attributes = {} } = open.pop() ?? {};
        if (VERBATIM.has(name)) verbatim -= 1;
        if (name === "at") {
          const person = mentioned(attributes.id ?? "");
          text = before + (person && person === last ? text : `@${text}`);
          last = person;
          return;
        }
        const isPlain = open.length > DEEPEST || (verbatim > 0 && name !== "br");
        text = before + ((isPlain ? undefined : ELEMENTS.get(name)?.(text, attributes)) ?? text);
      },
    },
    { recognizeSelfClosing: true },
  );
  parser.end(html);
  const lines = text.split("\n").map((line) => line.trimEnd());
  return lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
