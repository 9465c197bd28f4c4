import { execFile } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { Settings } from "../../state/settings.js";
import { scratchFolder } from "../support/assay.js";

const PAGES = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((p) => p.endsWith(".md"));
const blocksOf = (page) => [...readFileSync(page, "utf8").matchAll(/^```(sh|js)\n(.*?)^```/gms)];

/** A folder in which the built package is installed, beside the examples. */
function project() {
  const folder = scratchFolder();
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(resolve("."), join(folder, "node_modules/assay-graph"));
  for (const name of ["zod", "@langchain"])
    symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name));
  chmodSync("dist/src/cli/main.js", 0o755);
  symlinkSync(resolve("dist/src/cli/main.js"), join(folder, "node_modules/.bin/assay"));
  cpSync("examples", join(folder, "examples"), { recursive: true });
  return folder;
}

/** A `js` block is a program. In an `sh` block, the lines that call Assay run, in order. */
function scriptOf(language, code) {
  if (language === "js") return code;
  const lines = code
    .replaceAll("\\\n", " ")
    .replace(/^(npm ci && )?npm start -- |^npx assay /gm, "assay ")
    .split("\n");
  return lines.filter((line) => /^(\w+=\S+ )*assay |\| assay /.test(line)).join("\n");
}

describe.each(PAGES)("%s", (page) => {
  const examples = blocksOf(page).map(([, language, code]) => [scriptOf(language, code), language]);

  test.each(examples.filter(([script]) => script))(
    "example %# runs",
    async (script, language) => {
      const cwd = project();
      const file = language === "js" ? "example.mjs" : "example.sh";
      writeFileSync(join(cwd, file), script);
      const env = { ...process.env, PATH: [join(cwd, "node_modules/.bin"), process.env.PATH].join(delimiter) };
      const [command, ...args] = language === "js" ? [process.execPath, file] : ["bash", "-e", file];
      const { stdout, stderr } = await promisify(execFile)(command, args, { cwd, env });
      expect(stdout + stderr).not.toBe("");
    },
    180_000,
  );

  test("links only to files that exist", () => {
    const links = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => link);
    for (const link of links) expect(() => readFileSync(resolve(page, "..", link))).not.toThrow();
  });
});

test("every page is listed in the README, and every setting in its page", () => {
  for (const page of PAGES.slice(1)) expect(readFileSync("README.md", "utf8")).toContain(`(${page})`);
  for (const name of Object.keys(Settings.shape))
    expect(readFileSync("docs/settings.md", "utf8")).toContain(`\`${name}\``);
});

test("the Docker image holds each folder that the package reads as it runs", () => {
  const [dockerfile, ignored] = [readFileSync("Dockerfile", "utf8"), readFileSync(".dockerignore", "utf8")];
  const { files } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const folder of files.filter((name) => name !== "docs")) {
    expect(dockerfile).toContain(`COPY --from=build /app/${folder} ${folder}\n`);
    if (folder !== "dist") expect(ignored).toContain(`!${folder}\n`);
  }
});
