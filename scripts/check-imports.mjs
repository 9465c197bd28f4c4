// Imports run one way: src -> nodes, routing -> services -> state. Specialists do not import each other, and no
// other node imports one. Usage: node scripts/check-imports.mjs [project folder]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import ts from "typescript";

const LEVELS = { src: 3, nodes: 2, routing: 2, services: 1, state: 0 };

const levelOf = (path) => LEVELS[path.split("/")[0]];
const specialistOf = (path) => /^nodes\/specialists\/([^/]+)\//.exec(path)?.[1];

function faultOf(file, target) {
  if (!(levelOf(target) <= levelOf(file))) return "against the direction of imports";
  const specialist = specialistOf(target);
  if (specialist && specialist !== specialistOf(file) && !file.startsWith("src/")) return "only src names a specialist";
}

const root = process.argv[2] ?? ".";
const files = Object.keys(LEVELS)
  .filter((folder) => existsSync(join(root, folder)))
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)))
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => file.replaceAll(sep, "/"));

for (const file of files) {
  for (const { fileName } of ts.preProcessFile(readFileSync(join(root, file), "utf8")).importedFiles) {
    const fault = fileName.startsWith(".") && faultOf(file, posix.join(posix.dirname(file), fileName));
    if (!fault) continue;
    console.error(`${file} imports ${fileName}: ${fault}`);
    process.exitCode = 1;
  }
}
