import type { TableInfo } from "../../../../../state/catalogue.js";
import type { Schema } from "../schema.js";
import { is, ofKind, type Token, tagged } from "../tokens.js";
import type { Edge } from "./edges.js";
import { misfitOf } from "./misfit.js";

/** A meaning for every word of the question. The cheapest is the likeliest. */
export interface Reading {
  tokens: Token[];
  cost: number;
}

const BEAM = 32;
const MEANINGS_PER_PHRASE = 12;

/**
 * The edges of each run of words, by `from to`. Of a phrase that many tables share, such as "name", only the meanings
 * near the tables that the question names are kept.
 */
function byRun(edges: Edge[], schema: Schema): Map<string, Edge[]> {
  const runs = new Map<string, Edge[]>();
  for (const edge of edges) {
    const key = `${edge.from} ${edge.to}`;
    if (!runs.get(key)?.push(edge)) runs.set(key, [edge]);
  }
  const nounsOf = ({ tokens }: Edge) => ofKind(tokens, "table", "column", "value");
  const rare = [...runs.values()].filter((run) => run.length <= MEANINGS_PER_PHRASE).flat();
  const tables = [...new Set(rare.flatMap(nounsOf).map(({ table }) => table))];
  const score = (edge: Edge) => {
    const [noun] = nounsOf(edge);
    return noun ? edge.cost + Math.min(8, ...tables.map((table) => schema.distance(table, noun.table))) : 0;
  };
  for (const [key, run] of runs) {
    if (run.length > MEANINGS_PER_PHRASE)
      runs.set(key, run.toSorted((a, b) => score(a) - score(b)).slice(0, MEANINGS_PER_PHRASE));
  }
  return runs;
}

/** The likeliest ways through the edges, best first. `topic` is the table of the question before. */
export function readingsOf(edges: Edge[], schema: Schema, text: string, topic?: TableInfo): Reading[] {
  const length = edges.reduce((most, { to }) => Math.max(most, to), 0);
  const runs = byRun(edges, schema);
  const beams: (Reading & { spent: number })[][] = [[{ tokens: [], cost: 0, spent: 0 }]];
  for (let to = 1; to <= length; to += 1) {
    const extended = beams.flatMap((beam, from) =>
      (runs.get(`${from} ${to}`) ?? []).flatMap((edge) =>
        beam.map((reading) => {
          const tokens = [...reading.tokens, ...edge.tokens.filter((token) => !tagged(token, "filler"))];
          const spent = reading.spent + edge.cost;
          return { tokens, spent, cost: spent + misfitOf(tokens, schema, text, topic) };
        }),
      ),
    );
    extended.sort((a, b) => a.cost - b.cost);
    const best = extended[0]?.cost ?? 0;
    // Each step costs more as the question grows, so a long one keeps fewer readings.
    const width = to > 20 ? BEAM / 4 : BEAM;
    const mayPair = (tokens: Token[]) => is(tokens.at(tagged(tokens.at(-1), "versus", "and", "or") ? -2 : -1), "value");
    beams.push(extended.filter(({ cost, tokens }) => cost < best + 8 || mayPair(tokens)).slice(0, width));
  }
  return beams[length] ?? [];
}
