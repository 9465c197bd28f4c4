import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { medians } from "./medians.mjs";

const PEOPLE = 100_000;
const REPORTS_EACH = 8;
const ALLOWANCE_MS = 50;

const SYLLABLES = ["ba", "de", "fi", "go", "hu", "ka", "le", "mi", "no", "ru"];
const spelt = (digits) => digits.replace(/\d/g, (digit) => SYLLABLES[digit]).replace(/^./, (it) => it.toUpperCase());
const nameOf = (index) =>
  `${spelt(String(index % 1000).padStart(3, "0"))} ${spelt(`${100 + Math.floor(index / 1000)}`)}n`;

/** What one would write by hand on the store's own tables, for the same four columns. It trusts that there is no cycle. */
const DIRECT = `WITH RECURSIVE tree (id, name, title, manager, level) AS (
    SELECT id, name, NULL, NULL, 0 FROM entities WHERE space = 'team' AND kind = 'Person' AND name = ?
    UNION ALL
    SELECT person.id, person.name, person.body ->> '$.properties.title', tree.name, level + 1
    FROM tree CROSS JOIN links CROSS JOIN entities AS person
    WHERE links.space = 'team' AND links.type = 'REPORTS_TO' AND links.target = tree.id
      AND person.space = 'team' AND person.id = links.source
  ) SELECT name, title, manager, level FROM tree WHERE level > 0`;

export async function run({ createAssay, folder }) {
  const [home, file] = [join(folder, "home"), join(folder, "people.csv")];
  const managerOf = (index) => (index === 0 ? "" : nameOf(Math.floor((index - 1) / REPORTS_EACH)));
  const lines = Array.from({ length: PEOPLE }, (_, index) => `${nameOf(index)},Grade ${index % 9},${managerOf(index)}`);
  writeFileSync(file, `name,title,manager\n${lines.join("\n")}\n`);
  const assay = await createAssay({ home, offline: true });
  await assay.importPeople(file);
  const sqlite = new Sqlite(join(home, "relationships.sqlite"), { readonly: true });
  try {
    const direct = () => sqlite.prepare(DIRECT).raw().all(nameOf(0));
    const ask = () => assay.ask(`Who reports to ${nameOf(0)} at any depth?`);
    const answer = await ask();
    if (answer.status !== "answered") throw new Error(`The tree was not answered: ${answer.message}`);
    const sorted = (rows) => rows.map((row) => row.slice(0, 4).join()).sort();
    const [given, wanted] = [sorted((await assay.table(answer.result)).rows), sorted(direct())];
    if (wanted.length !== PEOPLE - 1 || given.join() !== wanted.join()) throw new Error("The two trees differ.");

    const steps = [];
    const asking = async () => steps.push((await ask()).metadata.steps[0].duration_ms);
    const [asked, queried] = await medians(7, asking, direct);
    const step = steps.sort((a, b) => a - b)[steps.length >> 1];
    return [
      {
        name: `a whole reporting tree of ${PEOPLE.toLocaleString("en")} people, less ${ALLOWANCE_MS} ms, against the direct query`,
        ratio: (asked - ALLOWANCE_MS) / queried,
        target: 2,
        detail: `${asked.toFixed(0)} ms, of which ${step.toFixed(0)} in the step that reads the store, against ${queried.toFixed(0)} ms`,
      },
    ];
  } finally {
    sqlite.close();
    await assay.close();
  }
}
