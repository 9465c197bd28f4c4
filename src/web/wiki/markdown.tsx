import { Lexer, type MarkedToken, type Token } from "marked";
import { type ComponentChildren, h } from "preact";
import { linkTo } from "../shell/route.js";

/** Stands for the wiki's folder while a relative link is resolved. */
const ROOT = "wiki://root/";

const PLAIN_TAGS: Record<string, string> = { paragraph: "p", strong: "strong", em: "em", blockquote: "blockquote" };

/** Only an extension adds other kinds of token, and none is used. */
const isBuiltIn = (_token: Token): _token is MarkedToken => true;

/** Builds elements from the lexer's tokens and parses no HTML, so markup in a message stays text. */
export function Markdown({ text, path }: { text: string; path: string }) {
  const all = (tokens: Token[]): ComponentChildren[] => tokens.filter(isBuiltIn).map(one);

  function one(token: MarkedToken): ComponentChildren {
    switch (token.type) {
      case "space":
        return null;
      case "heading":
        return h(`h${token.depth}`, null, all(token.tokens));
      case "list":
        return h(token.ordered ? "ol" : "ul", null, all(token.items));
      case "list_item":
        return <li>{all(token.tokens)}</li>;
      case "link":
        return (
          <Link href={token.href} from={path}>
            {all(token.tokens)}
          </Link>
        );
      case "codespan":
        return <code>{token.text}</code>;
      case "hr":
        return <hr />;
      case "br":
        return <br />;
      case "escape":
        return token.text;
      case "text":
        return token.tokens ? all(token.tokens) : token.raw;
      default: {
        const tag = PLAIN_TAGS[token.type];
        return tag && "tokens" in token ? h(tag, null, all(token.tokens ?? [])) : token.raw;
      }
    }
  }
  // Without GitHub's extensions, an address in a message does not become a link.
  return <>{all(Lexer.lex(text, { gfm: false }))}</>;
}

/** The address may come from data, so it leads only to a wiki page, or to http or https. */
function Link({ href, from, children }: { href: string; from: string; children: ComponentChildren }) {
  if (/^https?:\/\//i.test(href)) {
    return (
      <a href={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  }
  const address = URL.canParse(href, ROOT + from) ? new URL(href, ROOT + from) : undefined;
  if (!address?.href.startsWith(ROOT)) return <>{children}</>;
  // Unlike decodeURIComponent, this does not throw at a stray percent sign.
  const wiki = new URLSearchParams(`path=${address.pathname.slice(1)}`).get("path") ?? "";
  return <a href={linkTo({ wiki })}>{children}</a>;
}
