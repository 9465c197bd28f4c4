import { fold } from "../../../../../services/text/words.js";
import { findHours } from "../../../../../services/time/hours.js";
import { numberInWords } from "../../../../../services/units/counts.js";
import { readUnit } from "../../../../../services/units/spellings.js";
import type { ReadingContext } from "../../../../../state/reading.js";
import type { ValueMatch } from "../../../../../state/source.js";
import { isAmount, isDate, placeIn, placesOf } from "../schema.js";
import { is, type Meaning, ofKind, type Place, type Span, type Token, tagged } from "../tokens.js";
import { asidesIn } from "./asides.js";
import { deadlinesIn } from "./deadlines.js";
import { durationsIn } from "./durations.js";
import { type Edge, UNKNOWN_COST } from "./edges.js";
import { ENGLISH, isFunctionWord, SYMBOLS, WEAK } from "./english.js";
import type { Lexicon } from "./lexicon.js";
import { withoutMisplaced } from "./misplaced.js";
import { periodsIn } from "./periods.js";
import type { Entry } from "./phrase-index.js";
import { numbersIn, type Piece, quotesIn } from "./pieces.js";
import { liveEntries, participles } from "./precedence.js";
import { withoutOutranked } from "./rivals.js";
import { singular } from "./singular.js";
import { correction } from "./spelling.js";
import { isPast, PLURAL_PARTICLE } from "./verbs.js";

const LONGEST_PHRASE = 12;
const FIRMS = /\b(company|brand|maker|manufacturer|breeder|publisher|supplier|vendor|contractor|carrier)( name)?$/;

/** Every meaning that any run of the question's words can have. */
class Scanner {
  edges: Edge[] = [];
  private readonly corrected = new Map<number, string>();

  constructor(
    private readonly text: string,
    private readonly pieces: Piece[],
    private readonly lexicon: Lexicon,
    private readonly context: ReadingContext,
  ) {}

  async scan(): Promise<Edge[]> {
    const { text, context } = this;
    // Where nothing is dated, "February" is more likely a stored value.
    const dated = context.catalogue.tables.some((table) => this.lexicon.schema.dateOf(table));
    for (const period of periodsIn(text, context)) this.addSpan(period, { kind: "period", period }, dated ? 0.5 : 3);
    for (const found of findHours(text)) this.addSpan(found, { kind: "hours", hours: found.value }, 0.5);
    for (const number of numbersIn(text)) this.addSpan(number, number.meaning, 1);
    for (const { 0: words, 1: half, index } of text.matchAll(
      /(?<=\b(?:over|under|than|least|most) )(half )?an hour\b(?! and)/gi,
    )) {
      const hours: Meaning = { kind: "number", value: half ? 0.5 : 1, unit: readUnit("hours") };
      this.addSpan({ start: index, end: index + words.length }, hours, 1);
    }
    for (const [from, to] of this.runs()) this.addPhrase(from, to);
    this.addShared();
    this.addTexts();
    this.addPassed();
    this.edges.push(...durationsIn(this.pieces, this.lexicon));
    this.edges.push(...deadlinesIn(this.pieces, this.edges));
    this.addVintages();
    this.addPostcodes();
    await this.addStoredValues();
    for (const aside of asidesIn(text, this.edges)) this.addSpan(aside, { kind: "word", tag: "filler" }, 1);
    for (const index of this.unexplained()) this.respell(index);
    this.addRestated();
    this.edges = withoutOutranked(this.edges, text);
    this.edges = withoutMisplaced(this.edges, { text, schema: this.lexicon.schema, previous: context.previous });
    this.keepQuotesWhole();
    for (const from of this.pieces.keys())
      this.add(from, from + 1, { meanings: [{ kind: "unknown" }], cost: UNKNOWN_COST });
    return this.edges;
  }

  private runs(): [number, number][] {
    const count = this.pieces.length;
    return this.pieces.flatMap((_, from) =>
      Array.from({ length: Math.min(LONGEST_PHRASE, count - from) }, (_run, index): [number, number] => [
        from,
        from + index + 1,
      ]),
    );
  }

  private span(from: number, to: number): Span {
    return { start: this.pieces[from]?.start ?? 0, end: this.pieces[to - 1]?.end ?? 0 };
  }

  private typed(from: number, to: number): string {
    const { start, end } = this.span(from, to);
    return this.text.slice(start, end);
  }

  private range({ start, end }: Span): [number, number] {
    return [
      this.pieces.findIndex((piece) => piece.end > start),
      this.pieces.findLastIndex((piece) => piece.start < end) + 1,
    ];
  }

  /** The words of a run, or none if it starts or ends with a symbol. */
  private words(from: number, to: number): string[] {
    if (this.pieces[from]?.symbol || this.pieces[to - 1]?.symbol) return [];
    return this.pieces
      .slice(from, to)
      .flatMap((piece, index) => (piece.symbol ? [] : (this.corrected.get(from + index) ?? piece.text)));
  }

  private addSpan(span: Span, meaning: Meaning, cost: number): void {
    const [from, to] = this.range(span);
    if (from >= 0 && to > from)
      this.edges.push({ from, to, cost, tokens: [{ ...meaning, start: span.start, end: span.end }] });
  }

  private add(from: number, to: number, { meanings, cost, readAs }: Entry): void {
    const words = this.words(from, to);
    const respelled = [...this.corrected.keys()].some((index) => index >= from && index < to);
    const meant = readAs ?? (respelled ? `"${words.join(" ")}"` : undefined);
    const note = meant && `I read "${this.typed(from, to)}" as ${meant}.`;
    const last = words.at(-1) ?? "";
    const tokens = meanings.map((meaning): Token => {
      const token = { ...meaning, ...this.span(from, to), note };
      if (is(token, "table") && token.verbal && isPast(words.join(" "))) return { ...token, plural: true };
      return is(token, "table", "column") ? { ...token, plural: singular(last) !== last } : token;
    });
    this.edges.push({ from, to, tokens, cost: 1 + cost });
  }

  /** A small word that is written or placed as a name is: "grade A", "in the US", "in IT". */
  private standsAsName(index: number): boolean {
    const word = this.typed(index, index + 1);
    const shouted = index > 0 && word !== "I" && /^\p{Lu}{1,3}$/u.test(word) && /\p{Ll}/u.test(this.text);
    const placed = /^(us|me|it)$/i.test(word) && /^(in|the|from)$/.test(this.pieces[index - 1]?.text ?? "");
    return shouted || placed || (/^a$/i.test(word) && index === this.pieces.length - 1);
  }

  private addPhrase(from: number, to: number): void {
    const words = this.words(from, to);
    const typed = this.typed(from, to);
    const symbol = Object.hasOwn(SYMBOLS, typed) ? SYMBOLS[typed] : undefined;
    const pause = typed === "-" && /^(how|what|which|who|can|could|please)$/.test(this.pieces[to]?.text ?? "");
    if (symbol) this.add(from, to, { meanings: [pause ? { kind: "word", tag: "comma" } : symbol], cost: 0 });
    const unit = to - from <= 3 && readUnit(typed);
    if (unit && typed !== "s") this.add(from, to, { meanings: [{ kind: "unit", unit }], cost: 0.9 });
    if (words.length === 0) return;
    const unbroken = words.length === to - from;
    if (unbroken) this.addSpelledNumber(from, to, words.join(" "));
    const isName = to - from === 1 && this.standsAsName(from);
    // In "which pump runs hottest", the word is a verb.
    const acting = this.pieces[from - 2]?.text === "which" && ENGLISH.get(words.join(" ").replace(/s$/, ""));
    const verbs = (acting || []).filter((meaning) => meaning.kind === "word" && meaning.tag === "verb");
    const general = (unbroken ? (ENGLISH.get(words.join(" ")) ?? verbs) : []).filter(
      (meaning) => !(isName && meaning.kind === "word" && ["filler", "those"].includes(meaning.tag)),
    );
    const listed = this.lexicon
      .find(words)
      .filter(({ meanings: [first] }) => unbroken || first?.kind === "value" || !/[,;]/.test(typed));
    const rated = this.pieces[to]?.text === "rate";
    const phrasal = PLURAL_PARTICLE.test(words[1] ?? "") || (words[1] === "up" && isPast(typed));
    const content = rated || phrasal || !words.slice(0, words.length === 2 ? 1 : undefined).some(isFunctionWord);
    const inflected = content && (general.length === 0 || isPast(typed) || rated);
    const related = inflected ? this.lexicon.findByStem(words) : [];
    this.addEntries(from, to, liveEntries(words.join(" "), this.pieces[from - 1]?.text ?? "", listed, related));
    const isVerb = general.some((meaning) => meaning.kind === "word" && ["verb", "act"].includes(meaning.tag));
    const helped = this.pieces.slice(0, from).some(({ text }) => /^(did|does|do)n?$/.test(text));
    const past = this.pieces.slice(0, from).some(({ text }) => /^didn?$/.test(text));
    const acts = general.some((meaning) => meaning.kind === "word" && meaning.tag === "act");
    if (isVerb && !inflected && (helped || (acts && this.pieces[from - 1]?.text !== "to")))
      this.addEntries(from, to, participles(this.lexicon.findByStem(words), past));
    if (helped && listed.length + general.length + related.length === 0)
      this.addEntries(from, to, this.lexicon.findDone(words));
    if (listed.length === 0 && unbroken) this.addEntries(from, to, this.lexicon.findSpan(words));
    if (listed.length === 0 && unbroken) this.addEntries(from, to, this.lexicon.findShortened(words));
    for (const [index, meaning] of general.entries()) {
      const weak = meaning.kind === "word" && WEAK.includes(meaning.tag);
      this.add(from, to, { meanings: [meaning], cost: (weak && words.length === 1 ? 1.2 : 0.3) + index * 0.3 });
    }
  }

  /** In "between two hundred and five hundred", the "five" belongs to the word after it. */
  private addSpelledNumber(from: number, to: number, phrase: string): void {
    const number = ENGLISH.has(phrase) ? undefined : numberInWords(phrase, 0);
    if (number?.end !== phrase.length || /^(hundred|thousand|[mb]illion)$/.test(this.pieces[to]?.text ?? "")) return;
    this.add(from, to, { meanings: [{ kind: "number", value: Number(number.text) }], cost: 0.3 });
  }

  /** Spellings of one value that differ only in case or accents are one meaning; `A+` and `A-` are two. */
  private addEntries(from: number, to: number, entries: Entry[]): void {
    const merged = new Map<unknown, Entry>();
    for (const entry of entries) {
      const [meaning] = entry.meanings;
      if (meaning?.kind !== "value") {
        merged.set(entry, entry);
        continue;
      }
      const value = String(meaning.values[0]);
      // "Garden centres" are a kind of thing, and no part of the name of one. Nor is "seed" the firm "Acme Seeds".
      const last = this.words(from, to).at(-1) ?? "";
      const isName = FIRMS.test(meaning.column.label) || (meaning.column.role === "label" && singular(last) !== last);
      const isKind = isName && !fold(value).split(" ").includes(last);
      if (entry.readAs && isKind) continue;
      if (!entry.readAs && /(?<=\p{L})[+#-]+$/u.exec(value)?.[0] !== this.pieces[to - 1]?.mark) continue;
      const key = `${meaning.table.name}.${meaning.column.name}=${fold(value)}`;
      const earlier = merged.get(key)?.meanings.flatMap((each) => (each.kind === "value" ? each.values : [])) ?? [];
      const inflected = !entry.readAs && fold(value) !== this.words(from, to).join(" ");
      // Small words that take a plural, as "no shows" does, are a name.
      const named = to - from === 1 ? this.standsAsName(from) : inflected && !ENGLISH.has(last);
      const meanings = [{ ...meaning, values: [...new Set([...earlier, value])], shy: meaning.shy && !named }];
      merged.set(key, { ...entry, meanings, cost: entry.cost + (inflected && entry.cost >= 0 ? 0.3 : 0) });
    }
    for (const entry of merged.values()) this.add(from, to, entry);
  }

  /** Names that share a word: "adult and child tickets", "Room A or B". */
  private addShared(): void {
    for (const [index, { text }] of this.pieces.entries()) {
      if (!["and", "or", "vs", "versus"].includes(text) || index === 0) continue;
      const [earlier, left, , right, later] = [-2, -1, 0, 1, 2].map(
        (offset) => this.pieces[index + offset]?.text ?? "",
      );
      if (left === right) continue;
      const named = (...words: (string | undefined)[]) =>
        this.lexicon
          .find(words.map(String))
          .filter(({ cost }) => cost < 0.2)
          .map((entry) => ({ ...entry, cost: -0.1 }));
      if (later && named(right, later).length > 0) this.addEntries(index - 1, index, named(left, later));
      if (earlier && right && named(earlier, left).length > 0)
        this.addEntries(index + 1, index + 2, named(earlier, right));
    }
  }

  /** "Oil volume" names `oil used` twice over, and is one name for it. */
  private addRestated(): void {
    const amounts = this.edges.flatMap((edge) => {
      const [token, more] = edge.tokens;
      return is(token, "column") && !more && isAmount(token.column) ? [{ ...edge, token }] : [];
    });
    for (const { from, to, cost, token } of amounts) {
      for (const next of amounts.filter((each) => each.from === to && each.token.column === token.column))
        if (!isPast(this.typed(from, to)) && !next.token.total)
          this.edges.push({
            from,
            to: next.to,
            cost: cost + next.cost - 1,
            tokens: [{ ...token, end: next.token.end }],
          });
    }
  }

  /** What follows "contains" or "starts with" is plain text, and so is anything in quotes. */
  private addTexts(): void {
    for (const { to, tokens } of [...this.edges]) {
      if (!tagged(tokens[0], "contains", "starts", "ends") || to >= this.pieces.length) continue;
      const quote = quotesIn(this.text).find((span) => this.range(span)[0] === to);
      const start = this.pieces[to]?.start ?? 0;
      const span = quote ?? { start, end: start + (/^\S*[^\s?,.!]/.exec(this.text.slice(start))?.[0].length ?? 1) };
      const word = this.text.slice(span.start, span.end);
      if (quote || !ENGLISH.has(word)) this.addSpan(span, { kind: "text", text: word }, 0.9);
    }
  }

  /** Rows that "are past their due date" have one before today. After another verb, it would be about another date. */
  private addPassed(): void {
    for (const { 0: words, index } of this.text.matchAll(
      /(?<=\b(?:is|are)(?: now| already)? )past (?:their|its|the)\b/gi,
    )) {
      const [from, next] = this.range({ start: index, end: index + words.length });
      const [period] = periodsIn("before today", this.context);
      for (const { to, tokens, cost } of this.edges.filter((edge) => edge.from === next)) {
        const [date, more] = tokens;
        if (!period || more || !is(date, "column") || !isDate(date.column)) continue;
        this.edges.push({ from, to, cost, tokens: [date, { kind: "period", period, ...this.span(from, to) }] });
      }
    }
  }

  /** "Older than 2019" goes by the date that "oldest" does, or by a column of years. With both, it is asked about. */
  private addVintages(): void {
    for (const { 0: words, 1: degree = "", 2: year, index } of this.text.matchAll(
      /\b(older|newer|younger) than ((?:19|20)\d\d)\b(?! (?:day|hour|week|minute))/gi,
    )) {
      const span = { start: index, end: index + words.length };
      const [from, to] = this.range(span);
      const [period] = periodsIn(`${/^older$/i.test(degree) ? "before" : "after"} ${year}`, this.context);
      const usual = this.lexicon
        .find(["oldest"])
        .flatMap(({ meanings: [, date] }) => (date?.kind === "column" ? date : []));
      const noun = ofKind(
        this.edges.filter((edge) => edge.to <= from).flatMap(({ tokens }) => tokens),
        "table",
      ).at(-1);
      const years = this.context.catalogue.tables.flatMap(placesOf).filter(({ column }) => column.calendar === "year");
      for (const { table, column } of [...usual.filter((place) => isDate(place.column)), ...years]) {
        if (!period || (noun && noun.table !== table)) continue;
        const tokens: Token[] = [
          { kind: "column", table, column, ...span },
          { kind: "period", period, ...span },
        ];
        this.edges.push({ from, to, cost: 1, tokens });
      }
    }
  }

  /** "In 97412" is a place, where a column holds such codes. */
  private addPostcodes(): void {
    for (const { 0: code, index } of this.text.matchAll(/(?<=\b(?:in|for|from) )\d{5}\b/gi))
      for (const place of this.context.catalogue.tables.flatMap(placesOf)) {
        if (!/\b(zip|zipcode|postcode|postal)\b/.test(place.column.label)) continue;
        const values = [place.column.type === "number" ? Number(code) : code];
        this.addSpan({ start: index, end: index + code.length }, { kind: "value", ...place, values }, 0.5);
      }
  }

  private unexplained(): number[] {
    const sure = this.edges.filter(({ tokens: [first] }) => !(is(first, "value") && first.shy));
    return [...this.pieces.keys()].filter((index) => !sure.some(({ from, to }) => from <= index && index < to));
  }

  /** Searching is slow in a large table, so it is kept to words that may well be an unlisted value. */
  private async addStoredValues(): Promise<void> {
    const unlisted = ({ column }: Place) => column.type === "text" && !column.values;
    const { tables } = this.context.catalogue;
    if (!tables.some((table) => placesOf(table).some(unlisted))) return;
    const nouns = this.edges.filter(
      ({ tokens }) => is(tokens[0], "table", "column") || is(tokens[0], "word", "fn", "time", "period"),
    );
    const plain = (index: number) => nouns.some(({ from, to }) => from <= index && index < to);
    const capitalised = (index: number) => index > 0 && /^\p{Lu}/u.test(this.typed(index, index + 1));
    const afterName = this.edges.flatMap(({ to, tokens: [first] }) => {
      const opens =
        (is(first, "column") && unlisted(first)) ||
        (is(first, "table") && !first.plural && placesOf(first.table).some(unlisted));
      return opens
        ? [to, to + 1].filter((index) => index < this.pieces.length && (!plain(index) || capitalised(index)))
        : [];
    });
    const partly = this.edges.filter(({ tokens: [first] }) => is(first, "value") && (first.note || tables.length > 1));
    const quoted = quotesIn(this.text).map((span) => this.range(span)[0]);
    const titles = [...this.pieces.keys()].filter(
      (index) => capitalised(index) && capitalised(index + 1) && tables.length > 1,
    );
    const wanted = [
      ...this.unexplained(),
      ...afterName,
      ...quoted,
      ...titles,
      ...partly.map(({ from }) => from).filter((index) => !plain(index)),
    ];
    const runs = this.runs().filter(
      ([from, to]) => wanted.some((index) => from <= index && index < to) && this.words(from, to).length > 0,
    );
    if (runs.length === 0) return;
    const phraseOf = ([from, to]: [number, number]) => this.words(from, to).join(" ");
    const matches = await this.context.data.findValues([...new Set(runs.map(phraseOf))]);
    for (const run of runs)
      this.addEntries(
        ...run,
        matches.filter(({ phrase }) => phrase === phraseOf(run)).flatMap((match) => this.entryFor(match)),
      );
  }

  private entryFor({ table: name, column, value }: ValueMatch): Entry[] {
    const table = this.lexicon.schema.table(name);
    const place = table && placeIn(table, column);
    return place && !place.column.values ? [{ meanings: [this.lexicon.valueOf(place, value)], cost: 0 }] : [];
  }

  private respell(index: number): void {
    const word = correction(this.pieces[index]?.text ?? "", this.lexicon);
    if (!word) return;
    this.corrected.set(index, word);
    for (const [from, to] of this.runs()) if (from <= index && index < to) this.addPhrase(from, to);
  }

  private keepQuotesWhole(): void {
    for (const [start, end] of quotesIn(this.text).map((span) => this.range(span))) {
      this.edges = this.edges.flatMap((edge) => {
        const [first] = edge.tokens;
        if (edge.to <= start || edge.from >= end || is(first, "period")) return [edge];
        if (
          edge.from !== start ||
          edge.to !== end ||
          !is(first, "value", "column", "table", "text", "filter", "measure")
        )
          return [];
        return [is(first, "value") ? { ...edge, tokens: [{ ...first, shy: false }] } : edge];
      });
    }
  }
}

export function scan(text: string, pieces: Piece[], lexicon: Lexicon, context: ReadingContext): Promise<Edge[]> {
  return new Scanner(text, pieces, lexicon, context).scan();
}
