// Writes dist/page/, which the server serves. Everything that the page needs is bundled, so it calls no other host.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** A shared file may import from Node for code that the page never calls. Such an import is dropped. */
const withoutNode = {
  name: "without-node",
  setup: (bundler) => bundler.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false })),
};

const { outputFiles, metafile } = await build({
  entryPoints: {
    index: "src/web/index.html",
    icon: "src/web/icon.svg",
    style: "src/web/styles/index.css",
    theme: "src/web/theme.ts",
    main: "src/web/main.tsx",
  },
  outdir: "dist/page",
  loader: { ".html": "copy", ".svg": "copy" },
  tsconfig: "src/web/tsconfig.json",
  bundle: true,
  minify: true,
  target: "es2023",
  metafile: true,
  write: false,
  plugins: [withoutNode],
});
const [needed] = Object.values(metafile.outputs).flatMap(({ imports }) => imports);
if (needed) throw new Error(`The page runs code that needs ${needed.path}, which no browser has.`);

const folderOf = (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [];
const licences = [...new Set(Object.keys(metafile.inputs).flatMap(folderOf))].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});

mkdirSync("dist/page", { recursive: true });
for (const { path, text } of [...outputFiles, { path: "dist/page/licences.txt", text: licences.join("\n\n") }]) {
  // A file that is up to date is left alone, as a server or npm pack may be reading it.
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
}
