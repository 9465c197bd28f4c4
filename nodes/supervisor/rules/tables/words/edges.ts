import { type Token, tagged } from "../tokens.js";

/** One way to read the pieces from `from` up to `to`. Each costs about 1, so longer matches win. */
export interface Edge {
  from: number;
  to: number;
  tokens: Token[];
  cost: number;
}

export const UNKNOWN_COST = 20;

/** What the words on either side of an edge may mean, before any reading is chosen. Fillers are looked past. */
export class Neighbours {
  constructor(readonly edges: Edge[]) {}

  /** The edges that end where `edge` starts, or that start where it ends. */
  beside(edge: Edge, side: "before" | "after"): Edge[] {
    const found = new Set<Edge>();
    const places = new Set([side === "before" ? edge.from : edge.to]);
    for (const place of places) {
      for (const other of this.edges.filter(({ from, to }) => (side === "before" ? to : from) === place)) {
        if (tagged(other.tokens[0], "filler")) places.add(side === "before" ? other.from : other.to);
        else found.add(other);
      }
    }
    return [...found];
  }

  before(edge: Edge): Token[] {
    return this.beside(edge, "before").flatMap(({ tokens }) => tokens.slice(-1));
  }

  after(edge: Edge): Token[] {
    return this.beside(edge, "after").flatMap(({ tokens }) => tokens.slice(0, 1));
  }

  /** The meanings one step further, past a word that passes `test`. */
  beyond(edge: Edge, side: "before" | "after", test: (token: Token) => boolean): Token[] {
    return this.beside(edge, side)
      .filter(({ tokens }) => tokens.every(test))
      .flatMap((other) => this[side](other));
  }

  /** The other meanings of the same words. */
  rivals(edge: Edge): Token[] {
    return this.edges
      .filter((other) => other !== edge && other.from === edge.from && other.to === edge.to)
      .flatMap(({ tokens }) => tokens);
  }

  /** The meanings of all other words. */
  elsewhere(edge: Edge): Token[] {
    return this.edges.filter(({ from, to }) => to <= edge.from || from >= edge.to).flatMap(({ tokens }) => tokens);
  }
}
