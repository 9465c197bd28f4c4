import { createRequire } from "node:module";
import { join } from "node:path";

/** Loads CommonJS, which for a library of many files starts about twice as fast as `import`. */
export const load = createRequire(import.meta.url);

/** A path inside the package, whether this runs from the source or from `dist/`. */
export const packagePath = (path: string): string => join(load.resolve("assay-graph/package.json"), "..", path);
