import { describe, expect, test } from "vitest";
import { TEAM } from "../../services/relationships/contract.js";

export const person = (id, name = id, properties = {}) => ({ id, kind: "Person", name, properties });
export const reports = (from, to) => ({ from, type: "REPORTS_TO", to });
export const DOWN = { type: "REPORTS_TO", direction: "in" };

const episode = (id, at, name = id) => ({ id, kind: "Episode", name, at, properties: {} });
const idsOf = (entities) => entities.map(({ id }) => id);
const PEOPLE = { kind: "Person" };

/** The fewest links to each entity, by trying every link until nothing improves. */
function distances(start, pairs) {
  const best = new Map([[start, 0]]);
  for (const _ of pairs)
    for (const [near, far] of pairs)
      if (best.get(near) + 1 < (best.get(far) ?? Infinity)) best.set(far, best.get(near) + 1);
  return best;
}

/** `open` gives an empty store, and `again`, which opens the same one as another process would. */
export function relationshipsConformance(open) {
  describe.each([TEAM, "user:ann"])("the space %s", (name) => {
    test("gives back what was written, and replaces an entity without losing its links", async () => {
      const space = (await open()).store.space(name);
      const properties = { text: "a'\"`\\\0 $x", whole: 3, part: 0.5, yes: false, list: ["x"], none: [], name: "n" };
      const ann = { ...person("a' OR 1", "Ann 😀", { ...properties, _assay_key: "k" }), at: 1_700_000_000_123 };
      const link = { ...reports("b", ann.id), properties: { since: 2020 } };
      await space.write({ entities: [person("b", "Old"), ann, person("b")], links: [reports("b", ann.id), link] });
      await space.write({ links: [link] });
      expect(await space.find(PEOPLE)).toStrictEqual([ann, person("b")]);
      await space.write({ entities: [episode(ann.id, 5)] });
      expect(await space.find(PEOPLE)).toStrictEqual([person("b")]);
      expect(await space.find({ kind: "Episode" })).toStrictEqual([episode(ann.id, 5)]);
      expect(await space.links("REPORTS_TO")).toStrictEqual([link]);
    });

    test("finds whole words apart from case, accents and punctuation", async () => {
      const space = (await open()).store.space(name);
      const names = ["José García-López", "Raj Mehta", "Rajesh Rao", "Sean O'Brien", "Ирина Ким"];
      await space.write({ entities: names.map((text) => person(text)) });
      const find = async (...words) => idsOf(await space.find({ ...PEOPLE, words, limit: 1 }));
      expect(await find("LOPEZ", "jose")).toEqual([names[0]]);
      expect(await find("ráj")).toEqual([names[1]]);
      expect(await find("rao")).toEqual([names[2]]);
      expect(await find("O’Brien")).toEqual([names[3]]);
      expect(await find("ирина")).toEqual([names[4]]);
      for (const words of [["ra"], ["raj", "rao"], ["%"], ["r_j"]]) expect(await find(...words)).toEqual([]);
    });

    test("finds by id and time, the latest first", async () => {
      const space = (await open()).store.space(name);
      const entities = [episode("none"), episode("1", 1), episode("2b", 2), episode("2a", 2), episode("3", 3)];
      await space.write({ entities: [...entities, person("p")] });
      const find = async (criteria) => idsOf(await space.find({ kind: "Episode", ...criteria }));
      expect(await find({})).toEqual(["3", "2a", "2b", "1", "none"]);
      expect(await find({ from: 2, to: 3 })).toEqual(["2a", "2b"]);
      expect(await find({ to: 2 })).toEqual(["1"]);
      expect(await find({ limit: 2 })).toEqual(["3", "2a"]);
      expect(await find({ ids: ["1", "p", "3", "1", "missing"] })).toEqual(["3", "1"]);
      expect(await find({ ids: [] })).toEqual([]);
      expect(await space.count("Episode")).toBe(5);
    });

    test("removes and unlinks before it adds, and a loose link changes nothing", async () => {
      const space = (await open()).store.space(name);
      const entities = [person("a"), person("b"), person("c"), episode("e", 1)];
      await space.write({ entities, links: [reports("b", "a"), reports("c", "b"), reports("e", "a")] });
      await space.write({
        remove: { ids: ["e"] },
        unlink: { type: "REPORTS_TO", from: ["b", "c"] },
        links: [reports("c", "a")],
      });
      const version = await space.version();
      const loose = space.write({ remove: PEOPLE, entities: [person("d")], links: [reports("d", "a")] });
      await expect(loose).rejects.toMatchObject({ code: "bad_input" });
      expect([await space.version(), await space.links("REPORTS_TO")]).toEqual([version, [reports("c", "a")]]);
      await space.write({ remove: PEOPLE, entities: [person("a"), person("c")] });
      expect([await space.count("Person"), await space.links("REPORTS_TO")]).toEqual([2, []]);
    });
  });

  test("spaces with the same ids and kinds keep apart", async () => {
    const { store } = await open();
    const spaces = [TEAM, "ann", 'ann","b'].map((name) => store.space(name));
    for (const [index, space] of spaces.entries())
      await space.write({ entities: [person("a"), person(`b${index}`)], links: [reports(`b${index}`, "a")] });
    for (const [index, space] of spaces.entries()) {
      expect(idsOf(await space.find(PEOPLE))).toEqual(["a", `b${index}`]);
      expect(await space.links("REPORTS_TO")).toEqual([reports(`b${index}`, "a")]);
      expect((await space.walk("a", DOWN)).reached).toEqual([{ entity: person(`b${index}`), depth: 1, via: "a" }]);
    }
    await expect(spaces[1].write({ links: [reports("b0", "a")] })).rejects.toMatchObject({ code: "bad_input" });
    await spaces[0].write({ remove: PEOPLE });
    await spaces[1].write({ remove: { ids: ["a"] } });
    expect(await Promise.all(spaces.map((space) => space.count("Person")))).toEqual([0, 1, 2]);
  });

  test("the version follows another's writes to that space alone, and writes at once all land", async () => {
    const { store, again } = await open();
    const [mine, theirs, team] = [store.space("ann"), again().space("ann"), store.space(TEAM)];
    const before = [await mine.version(), await team.version()];
    const writes = [0, 1, 2, 3, 4, 5].map((index) =>
      (index % 2 ? mine : theirs).write({ entities: [person("shared"), person(`${index}`)] }),
    );
    await Promise.all(writes);
    expect(await mine.count("Person")).toBe(7);
    const version = await mine.version();
    await theirs.write({ entities: [person("shared", "Renamed")] });
    expect(new Set([before[0], version, await mine.version()]).size).toBe(3);
    expect(await team.version()).toBe(before[1]);
  });

  test("a ladder of diamonds with 2^40 ways is walked once", async () => {
    const space = (await open()).store.space(TEAM);
    const rungs = Array.from({ length: 41 }, (_, level) => [`l${level}`, `r${level}`]);
    const links = rungs
      .slice(1)
      .flatMap((rung, above) => rung.flatMap((id) => rungs[above].map((to) => reports(id, to))));
    await space.write({ entities: rungs.flat().map((id) => person(id)), links });
    const { reached, cycle } = await space.walk("l0", DOWN);
    expect([reached.length, reached.at(-1).depth, cycle]).toEqual([80, 40, false]);
    expect(await space.walk("nobody", DOWN)).toEqual({ reached: [], cycle: false, complete: true });
  });

  test("walks of seeded random graphs agree with a search of every link", async () => {
    const space = (await open()).store.space(TEAM);
    let seed = 7;
    const below = (bound) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % bound;
    };
    const graphs = Array.from({ length: 20 }, (_, graph) => {
      const ids = Array.from({ length: 2 + below(10) }, (_, index) => `${graph}.${index}`);
      const any = () => ids[below(ids.length)];
      const link = () => ({ from: any(), type: below(6) ? "REPORTS_TO" : "KNOWS", to: any() });
      return { ids, any, links: Array.from({ length: ids.length + below(ids.length * 2) }, link) };
    });
    const entities = graphs.flatMap(({ ids }) => ids.map((id) => person(id)));
    await space.write({ entities, links: graphs.flatMap(({ links }) => links) });
    const outcomes = new Set();
    for (const { any, links } of graphs)
      for (const direction of ["in", "out"]) {
        const [start, depth, limit] = [any(), [undefined, 1, 2][below(3)], [undefined, undefined, 2][below(3)]];
        const pairs = links
          .filter(({ type }) => type === "REPORTS_TO")
          .map(({ from, to }) => (direction === "out" ? [from, to] : [to, from]));
        const best = distances(start, pairs);
        const depths = [...best.values()].filter((steps) => steps > 0 && steps <= (depth ?? Infinity));
        const { reached, cycle, complete } = await space.walk(start, { type: "REPORTS_TO", direction, depth, limit });
        expect(reached.map((found) => found.depth)).toEqual(depths.sort((a, b) => a - b).slice(0, limit));
        expect(new Set(reached.map(({ entity }) => entity.id)).size).toBe(reached.length);
        for (const found of reached) {
          expect([best.get(found.entity.id), best.get(found.via) + 1]).toEqual([found.depth, found.depth]);
          expect(pairs).toContainEqual([found.via, found.entity.id]);
        }
        expect(complete).toBe(depths.length === reached.length);
        const leadsBack = pairs.some(([near, far]) => far === start && best.get(near) < (depth ?? Infinity));
        if (complete) expect(cycle).toBe(leadsBack);
        outcomes.add(complete ? `cycle ${cycle}` : "cut");
      }
    expect(outcomes.size).toBe(3);
  });
}
