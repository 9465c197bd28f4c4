import { type Scope, typed } from "../grammar/cursor.js";
import { hasWord, is, type Kind, type Noun, ofKind, type Span, type Token, tagged, Unclear } from "../tokens.js";
import { GLUE, type Tag } from "../words/english.js";

/** Words that say nothing more once all else has its place. */
const IDLE: Tag[] = [
  ...GLUE,
  "show",
  "which",
  "comma",
  "and",
  "all",
  "only",
  "overall",
  "by",
  "again",
  "those",
  "their",
  "also",
  "contains",
];

/** The words are understood, and ask for what no query can give. A less likely meaning of them must not stand in. */
export class Unanswerable extends Unclear {}

/** The phrases of a question that have no place in the query yet. Each step takes the ones that it accounts for. */
export class Draft {
  /** What the answer lists: the X of "which X", "top 5 X" and "X with ...". */
  subject?: Noun;
  /** The subject follows "which". */
  asked = false;

  constructor(
    public tokens: Token[],
    readonly scope: Scope,
  ) {}

  get ranks(): boolean {
    return this.all("extreme").length > 0 || this.has("sort", "ascending", "descending");
  }

  earlier(token: Token): Token[] {
    return this.tokens.slice(0, this.tokens.indexOf(token));
  }

  all<K extends Kind>(...kinds: K[]): Token<K>[] {
    return ofKind(this.tokens, ...kinds);
  }

  has(...tags: Tag[]): boolean {
    return hasWord(this.tokens, ...tags);
  }

  word(...tags: Tag[]): Token | undefined {
    return this.tokens.find((token) => tagged(token, ...tags));
  }

  beside(token: Token, offset: number): Token | undefined {
    return this.tokens[this.tokens.indexOf(token) + offset];
  }

  replace(token: Token, ...replacements: Token[]): void {
    this.tokens = this.tokens.flatMap((each) => (each === token ? replacements : [each]));
  }

  drop(...tokens: (Token | undefined)[]): void {
    this.tokens = this.tokens.filter((each) => !tokens.includes(each));
  }

  take<K extends Kind>(...kinds: K[]): Token<K>[] {
    const taken = this.all(...kinds);
    this.drop(...taken);
    return taken;
  }

  takeWords(...tags: Tag[]): boolean {
    const found = this.has(...tags);
    this.tokens = this.tokens.filter((token) => !tagged(token, ...tags));
    return found;
  }

  note(sentence: string): void {
    this.scope.notes.push(sentence);
  }

  typed(span: Span): string {
    return typed(this.scope, span);
  }

  /** No word that carries meaning may be left. */
  finish(): void {
    const left = this.tokens.find((token) => !tagged(token, ...IDLE));
    if (is(left, "word") && left.tag === "future")
      throw new Unclear(left, "The data holds what has happened, so I cannot answer for {}.");
    if (left) throw new Unclear(left);
  }
}
