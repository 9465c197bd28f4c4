import fc from "fast-check";
import { expect, it } from "vitest";
import { ENGLISH } from "../../../../../nodes/supervisor/rules/tables/words/english.js";
import { Query } from "../../../../../state/query.js";
import { brief } from "./brief.js";
import { CASES } from "./cases.js";
import { read } from "./library.js";

const SETTINGS = { seed: 7, numRuns: 300 };
const cases = Object.values(CASES).flat();
const single = fc.constantFrom(...cases.filter(([question]) => !/>>|starts with/.test(question)));
const usedWord = fc.constantFrom(...cases.flatMap(([question]) => question.split(" ")));

it("gives a well-formed query or a doubt inside the text, whatever the words", async () => {
  const words = fc.array(fc.oneof(usedWord, usedWord, usedWord, fc.constantFrom(...ENGLISH.keys())), { maxLength: 7 });
  const texts = fc.oneof(
    words.map((each) => each.join(" ")),
    fc.string({ unit: "grapheme" }),
  );
  await fc.assert(
    fc.asyncProperty(
      texts,
      fc.constantFrom("", "total fine by desk >> ", "the 3 heaviest books >> "),
      async (text, earlier) => {
        const reading = await read(earlier + text);
        if (reading.kind === "query") expect(Query.safeParse(reading.query).error).toBeUndefined();
        if (reading.kind === "doubt") expect(reading.doubt.span?.end).toBeLessThanOrEqual(text.length);
      },
    ),
    { ...SETTINGS, numRuns: 600 },
  );
}, 60_000);

it("never reads past a word that means nothing", async () => {
  await fc.assert(
    fc.asyncProperty(single, fc.nat(), fc.stringMatching(/^zq[a-z]{2,7}$/), async ([question], position, nonsense) => {
      const words = question.split(" ");
      const reading = await read(words.toSpliced(position % (words.length + 1), 0, nonsense).join(" "));
      expect(reading.kind).toBe("doubt");
    }),
    SETTINGS,
  );
});

it("reads the same whatever the case and spacing", async () => {
  const recase = fc.constantFrom(
    (text: string) => text.toUpperCase(),
    (text: string) => text.toLowerCase(),
  );
  await fc.assert(
    fc.asyncProperty(
      single,
      recase,
      fc.constantFrom(" ", "  ", "\t", "\u00a0"),
      async ([question, expected], change, space) => {
        const reading = await read(` ${change(question)} `.replaceAll(" ", space));
        expect(reading.kind === "query" ? brief(reading.query) : reading).toBe(expected);
      },
    ),
    SETTINGS,
  );
});
