import {
  type DocumentNode,
  GraphQLError,
  Kind,
  parse,
  specifiedRules,
  type ValidationRule,
  validate,
} from "graphql/index.js";
import { schema } from "./schema.js";

/** The rate limit counts requests, so these bound the work that one can ask for. */
const MOST_TOKENS = 1000;
const MOST_ALIASES = 10;

const bounded: ValidationRule = (context) => {
  let aliases = 0;
  return {
    Field({ alias }) {
      if (alias && ++aliases === MOST_ALIASES + 1)
        context.reportError(new GraphQLError(`A request may hold ${MOST_ALIASES} aliases. Split it into several.`));
    },
    // Fragments are held to this too, so none can bring in a second mutation.
    SelectionSet({ selections }) {
      const asked = selections.filter((each) => each.kind !== Kind.FIELD || each.name.value !== "__typename");
      if (asked.length > 1 && context.getParentType() === schema.getMutationType())
        context.reportError(new GraphQLError("A request may hold one mutation. Send each on its own."));
    },
  };
};

export function readOperation(query: string): { document: DocumentNode } | { errors: readonly GraphQLError[] } {
  try {
    const document = parse(query, { maxTokens: MOST_TOKENS });
    const errors = validate(schema, document, [...specifiedRules, bounded]);
    return errors.length > 0 ? { errors } : { document };
  } catch (error) {
    if (error instanceof GraphQLError) return { errors: [error] };
    throw error;
  }
}
