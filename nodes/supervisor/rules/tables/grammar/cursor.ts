import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Query } from "../../../../../state/query.js";
import type { Schema } from "../schema.js";
import { is, type Kind, type Span, spanOf, type Token } from "../tokens.js";
import type { Tag } from "../words/english.js";

/** What every rule may know of the question that it is reading. */
export interface Scope {
  text: string;
  schema: Schema;
  /** The table that "rows" means. */
  home: TableInfo;
  /** Set when the question builds on the one before. */
  previous?: Query;
  notes: string[];
}

export const typed = ({ text }: Scope, { start, end }: Span): string => text.slice(start, end).replace(/\s+/g, " ");

/** Reads tokens forward from one position. */
export class Cursor {
  position: number;

  constructor(
    readonly tokens: Token[],
    private readonly first: number,
  ) {
    this.position = first;
  }

  get earlier(): Token[] {
    return this.tokens.slice(0, this.first);
  }

  get before(): Token | undefined {
    return this.tokens[this.first - 1];
  }

  get next(): Token | undefined {
    return this.tokens[this.position];
  }

  get later(): Token[] {
    return this.tokens.slice(this.position);
  }

  /** Of all that has been read. */
  get span(): Span {
    return spanOf(...this.tokens.slice(this.first, this.position));
  }

  take<K extends Kind>(...kinds: K[]): Token<K> | undefined {
    const token = this.next;
    if (!is(token, ...kinds)) return undefined;
    this.position += 1;
    return token;
  }

  word(...tags: Tag[]): Tag | undefined {
    const token = this.next;
    return is(token, "word") && tags.includes(token.tag) ? this.take("word")?.tag : undefined;
  }

  words(...tags: Tag[]): Tag[] {
    return this.many(() => this.word(...tags));
  }

  /** Reads nothing unless `read` succeeds. */
  attempt<T>(read: () => T | undefined | false): T | undefined {
    const { position } = this;
    const result = read();
    if (!result) this.position = position;
    return result || undefined;
  }

  many<T>(read: () => T | undefined | false): T[] {
    const results: T[] = [];
    for (let result = this.attempt(read); result; result = this.attempt(read)) results.push(result);
    return results;
  }

  /** Conditions that stand before their noun, as in "late or unpaid orders". */
  modifiers(): Token[] {
    const start = this.position;
    this.many(() => {
      if (this.position > start) this.words("and", "or", "comma", "versus");
      this.word("non");
      return this.take("filter", "when", "value");
    });
    return this.tokens.slice(start, this.position);
  }
}

/** Gives what replaces the tokens that it read, or nothing if it does not apply here. */
export type Rule = (at: Cursor, scope: Scope) => Token[] | undefined | false;

/** Runs each rule over the whole question in turn, from left to right. */
export function rewrite(tokens: Token[], rules: Rule[], scope: Scope): Token[] {
  return rules.reduce((current, rule) => {
    const result: Token[] = [];
    for (let index = 0; index < current.length; ) {
      const at = new Cursor(current, index);
      const replacement = rule(at, scope);
      result.push(...(replacement || current.slice(index, index + 1)));
      index = replacement ? at.position : index + 1;
    }
    return result;
  }, tokens);
}
