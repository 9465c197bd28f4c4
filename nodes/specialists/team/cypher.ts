import { z } from "zod";
import { hasPeople } from "../../../services/people/directory.js";
import { HOW_TO_IMPORT } from "../../../services/people/person.js";
import type { RelationshipStore } from "../../../services/relationships/contract.js";
import { AssayError } from "../../../state/errors.js";
import { defineTool, type Tool } from "../../../state/specialist.js";
import { findFigures } from "../../verifier/figures/index.js";
import { suits } from "./suits.js";

const DESCRIPTION = [
  "One read-only Cypher query on the people, only for what the team_ tools cannot say, such as who has the most reports.",
  "Schema: (:Person {name, title, department, email, employee_id})-[:REPORTS_TO]->(:Person), from a person to their one manager.",
  "The other columns of the staff table are properties too. All are text, any but name may be absent, and name is the full name.",
  "Start every pattern from :Person, and give each relationship its type.",
  "No writes, CALL or LOAD CSV. Reporting lines may form a cycle. Return properties or aggregates, each named with AS.",
].join(" ");

/** A comment, a quoted text or name, a count of rows, a word, the bounds of a path, or a number. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|(?<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`)|(?:LIMIT|SKIP)\s+\d+|[\p{L}_][\p{L}\p{N}_]*|\*\s*\d*\s*\.\.\s*\d*(?=\s*\])|(?<number>0x[\da-f_]+|0o[0-7_]+|(?:\d[\d_]*(?:\.\d[\d_]*)?|(?<!\.)\.\d+)(?:e[-+]?\d+)?)/giu;

/** Prose repeats text cells unchecked, so a figure within quotes is the model's own too. */
export function literalsOf(query: string): number[] {
  const values = [...query.matchAll(TOKEN)].flatMap(({ groups: { text, number } = {} }) => {
    if (text) return findFigures(text.slice(1, -1).replaceAll("_", " ")).map(({ value }) => value);
    return number ? Number(number.replaceAll("_", "")) : [];
  });
  return [...new Set(values)];
}

export function cypherTool(store: RelationshipStore, cypher: NonNullable<RelationshipStore["cypher"]>): Tool {
  return defineTool({
    name: "cypher",
    description: DESCRIPTION,
    input: z.strictObject({ query: z.string().min(1).max(20_000) }),
    effect: "read",
    suits,
    async run({ query }, { signal, settings }) {
      if (!(await hasPeople(store))) throw new AssayError("declined", `Neo4j holds no people yet. ${HOW_TO_IMPORT}`);
      const { columns, rows, complete } = await cypher(query, { signal, maxRows: settings.maxRows });
      return {
        table: { columns: columns.map((name) => ({ name })), rows },
        complete,
        interpretation: "Model-written Cypher on the people",
        query,
        source: store.name,
        constants: literalsOf(query).map((value) => ({ value })),
        warnings: ["A model wrote the Cypher behind this answer, so check that it says what you meant."],
      };
    },
  });
}
