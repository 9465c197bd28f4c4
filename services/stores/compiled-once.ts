import type { Compilable, CompiledQuery } from "kysely";

/**
 * Building a short statement takes several times as long as running it, so this builds it once. `build` must use each
 * value once, in the order given, and its SQL may not depend on them.
 */
export function compiledOnce<Values extends unknown[], Row>(
  build: (...values: Values) => Compilable<Row>,
): (...values: Values) => CompiledQuery<Row> {
  let compiled: CompiledQuery<Row> | undefined;
  return (...parameters) => {
    compiled ??= build(...parameters).compile();
    return { ...compiled, parameters };
  };
}
