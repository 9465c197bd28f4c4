import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path inside the package, whether this runs from the source or from `dist/`. */
export function packagePath(path: string): string {
  const root = existsSync(new URL("../package.json", import.meta.url)) ? "../" : "../../";
  return fileURLToPath(new URL(root + path, import.meta.url));
}
