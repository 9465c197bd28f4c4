import fc from "fast-check";
import { evaluate } from "mathjs";
import { expect, test } from "vitest";
import { firstIn, parseXml } from "../../../services/literature/markup.js";
import { mathText } from "../../../services/literature/mathml.js";

const read = (inner, attributes = "") => mathText(firstIn(parseXml(`<m:math${attributes}>${inner}</m:math>`), "math"));
const tag =
  (name) =>
  (...parts) =>
    `<m:${name}>${parts.join("")}</m:${name}>`;
const [i, n, o, row, frac, sub, sup, fenced] = "mi mn mo mrow mfrac msub msup mfenced".split(" ").map(tag);

test.each([
  [frac(row(i("a"), o("+"), i("b")), row(n("2"), i("c"))), "(a + b)/(2 c)"],
  [frac(n("1"), n("2")) + i("m") + sup(i("v"), n("2")), "(1/2) m v^2"],
  [sub(i("T"), row(i("i"), o(","), i("t"))), "T_(i, t)"],
  [tag("msubsup")(o("∫"), n("0"), i("T")) + i("q"), "∫_0^T q"],
  [i("f") + fenced(i("x"), i("y")), "f(x, y)"],
  [`<m:mfenced open="[" close=")" separators=";">${i("a")}${i("b")}${i("c")}</m:mfenced>`, "[a; b; c)"],
  [sub(tag("mover")(i("Q"), o("˙")), i("s")), "dot(Q)_s"],
  [tag("msqrt")(i("a"), o("−"), i("b")), "sqrt(a − b)"],
  [i("a") + o("&#x2062;") + i("b"), "a b"],
  [tag("mmultiscripts")(i("C"), "<m:none/><m:none/><m:mprescripts/><m:none/>", n("14")), "{^14}C"],
  [tag("mtable")(tag("mtr")(tag("mtd")(i("a"))), tag("mtr")(tag("mtd")(i("b")))), "a; b"],
  [tag("semantics")(i("x"), '<m:annotation encoding="text/plain">ex</m:annotation>'), "x"],
])("writes %s on one line", (inner, line) => expect(read(inner)).toBe(line));

test("keeps the author's TeX", () => {
  expect(read(i("x"), ' alttext="\\displaystyle\\frac{a}{%\nb}=5\\%"')).toBe("\\frac{a}{b}=5\\%");
  expect(read(tag("semantics")(i("x"), '<m:annotation encoding="application/x-tex">x^{2}</m:annotation>'))).toBe(
    "x^{2}",
  );
});

test("the line has the value of the layout, however it nests", () => {
  const number = fc.integer({ min: 2, max: 9 }).map((value) => ({ value, xml: n(value) }));
  const { term } = fc.letrec((tie) => {
    const pair = (make) => fc.tuple(tie("term"), tie("term")).map(([a, b]) => make(a, b));
    return {
      term: fc.oneof(
        { maxDepth: 4 },
        number,
        pair((a, b) => ({ value: a.value + b.value, xml: row(a.xml, o("+"), b.xml), sum: true })),
        pair((a, b) => ({ value: a.value / b.value, xml: frac(a.xml, b.xml) })),
        pair((a, b) => {
          const [left, right] = [a, b].map(({ xml, sum }) => (sum ? fenced(xml) : xml));
          return { value: a.value * b.value, xml: row(left, o("*"), right) };
        }),
        tie("term").map((a) => ({ value: a.value ** 2, xml: sup(a.xml, n(2)) })),
        tie("term").map((a) => ({ value: 1.01 ** (1 / a.value), xml: sup(n(1.01), frac(n(1), a.xml)) })),
        tie("term").map((a) => ({ value: Math.sqrt(a.value), xml: tag("msqrt")(a.xml) })),
      ),
    };
  });
  const agrees = ({ value, xml }) => void expect(evaluate(read(xml)) / value, read(xml)).toBeCloseTo(1, 9);
  fc.assert(
    fc.property(
      term.filter(({ value }) => value > 0 && value < 1e100),
      agrees,
    ),
    { seed: 5, numRuns: 400 },
  );
});
