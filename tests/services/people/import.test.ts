import { expect, it, onTestFinished } from "vitest";
import { everyone } from "../../../services/people/directory.js";
import { importPeople } from "../../../services/people/import/index.js";
import { TEAM } from "../../../services/relationships/contract.js";
import { relationshipStore } from "../../../services/relationships/index.js";
import { loadSettings } from "../../../services/settings.js";
import { run } from "../../src/cli/run.js";
import { openAssay, scratchFile, scratchFolder } from "../../support/assay.js";

function open() {
  const settings = loadSettings({ home: scratchFolder() }, {});
  const store = relationshipStore(settings);
  onTestFinished(() => store.close());
  return {
    load: (text, replace) => importPeople(scratchFile("people.csv", text), { store, settings, replace }),
    async lines() {
      const { people, managers } = await everyone(store.space(TEAM));
      return people.map(({ id, name }) => `${name}>${people.find((it) => it.id === managers.get(id))?.name ?? ""}`);
    },
  };
}

it.each([
  ["names", "Name,Reports To\nAnn Oak,N/A\nBo Elm,ann  oak\n"],
  ["ids from a spreadsheet", "Employee #;First Name;Surname;Manager ID\r\n1;Ann;Oak;\r\n\r\n2;Bo;Elm;1.0\r\n"],
  [
    "addresses, below a title",
    "Staff list\n\nFull Name,E-mail,Supervisor Email\nAnn Oak,a@x.org,\nBo Elm,b@x.org,A@x.org\n",
  ],
  ["last name first", 'employee,line manager\nAnn Oak,\nBo Elm,"Oak, Ann"\n'],
])("finds managers by %s", async (_, text) => {
  const { load, lines } = open();
  expect(await load(text)).toMatchObject({ created: 2, warnings: [] });
  expect(await lines()).toEqual(["Ann Oak>", "Bo Elm>Ann Oak"]);
});

it("is waited for by close", async () => {
  const assay = await openAssay();
  const ended = [];
  const importing = assay
    .importPeople(scratchFile("people.csv", "name,manager\nAnn Oak,\n"))
    .finally(() => ended.push("import"));
  await assay.close();
  expect(ended).toEqual(["import"]);
  expect(await importing).toMatchObject({ created: 1 });
});

it("names each fault by its line, and writes nothing", async () => {
  const { load, lines } = open();
  const text = "id,name,manager\n1,Al Ash,\n2,Al Ash,\n3,Bo,Al Ash\n4,Cy,Nemo\n5,Di,5\n1,Ed,\n7,,1\n,Bo,\n";
  const { problems } = await load(text).catch((error) => error);
  const expected = [
    /line 2.*line 3/,
    /"Nemo" is not/,
    /own manager/,
    /"1" is on line 2/,
    /no name/,
    /"Bo" is on line 4/,
  ];
  expect(problems).toMatchObject(
    expected.map((it, index) => ({ line: index + 4, message: expect.stringMatching(it) })),
  );
  expect(await lines()).toEqual([]);
});

it("updates on a second import, and removes people only when told to", async () => {
  const { load, lines } = open();
  const first = "name,title,manager\nAnn,Chief,\nBo,Lead,Ann\nCy,Clerk,Bo\n";
  await load(first);
  expect(await load(first)).toMatchObject({ created: 0, updated: 0, unchanged: 3 });
  expect(await load("id,name,manager\n9,Cy,Ann\n")).toMatchObject({
    kept: 2,
    changes: ["Cy: employee_id from none to 9; manager from Bo to Ann"],
  });
  expect((await load("id,name\n9,Cyrus\n")).changes).toEqual(["Cyrus: name from Cy to Cyrus"]);
  expect(await lines()).toEqual(["Ann>", "Bo>Ann", "Cyrus>Ann"]);
  await expect(load("name,manager\nCyrus,Bo\n", true)).rejects.toThrow('"Bo" is not among');
  await expect(load("name,manager\n", true)).rejects.toThrow("lists nobody");
  expect(await load("name,manager\nAnn,\nCyrus,\n", true)).toMatchObject({ removed: 1, updated: 1 });
  expect(await lines()).toEqual(["Ann>", "Cyrus>"]);
});

it("is what assay import does with a file of names and managers", async () => {
  const home = ["--home", scratchFolder()];
  const loop = await run(["import", scratchFile("hr.csv", "name,manager\nAnn,Bo\nBo,Ann\n"), ...home]);
  expect(loop).toMatchObject({ code: 0, out: expect.stringMatching(/2 created.*cycle/s) });
  const bad = await run(["import", scratchFile("hr.csv", "name,manager\nCy,Nemo\n"), ...home]);
  expect(bad).toMatchObject({ code: 1, err: expect.stringContaining("hr.csv, line 2") });
  const titles = scratchFile("hr.csv", "name,title\nAnn,Chief\n");
  expect((await run(["import", titles, "--people", ...home])).out).toContain("title from none to Chief");
  expect((await run(["import", titles, "--replace", ...home])).code).toBe(1);
});
