import { expect, test } from "vitest";
import { displayedEquations, equationsInProse } from "../../../services/literature/equations.js";
import { parseHtml, parseXml } from "../../../services/literature/markup.js";
import { plainText } from "../../../services/literature/plain-text.js";

const line = (cells, label = "") =>
  `<tbody><tr class="ltx_equation ltx_eqn_row">${cells.map((tex) => `<td><math alttext="${tex}" display="inline"></math></td>`).join("")}
  <td class="ltx_eqn_eqno"><span class="ltx_tag">${label}</span></td></tr></tbody>`;

test("an aligned group is quoted whole, without notes or scripts", () => {
  const page = `<h2><span class="ltx_tag">3 </span>Drag</h2><p>Old news. As in Fig. A, drag<span class="ltx_note">a note</span> obeys</p>
    <table class="ltx_equationgroup">${line(["F", "=a"])}${line(["+b"], "(4)")}${line(["G", "=2F"], "(5)")}</table>
    <p>where a is lift. b is thrust. We then fly.<script>alert(1)</script></p>`;
  expect(displayedEquations(parseHtml(page))).toEqual([
    {
      heading: "3 Drag",
      lead: "As in Fig. A, drag obeys",
      formula: "F =a +b ; G =2F",
      label: "(4), (5)",
      definitions: "where a is lift. b is thrust.",
    },
  ]);
});

test("a formula set in plain type is read, and one that is a picture is not", () => {
  const xml = `<ce:para>Lift is <ce:display><ce:formula><ce:label>(1)</ce:label><ce:link locator="fx1"/></ce:formula></ce:display></ce:para>
    <ce:para>Drag is<ce:display><ce:formula><ce:label>(2)</ce:label><ce:italic>F</ce:italic><ce:inf>d</ce:inf> = k v<ce:sup>2</ce:sup></ce:formula></ce:display>It grows.</ce:para>`;
  expect(displayedEquations(parseXml(xml))).toMatchObject([
    { label: "(2)", lead: "Drag is", formula: "F_d = k v^2", definitions: "" },
  ]);
});

test.each([
  ["Drag follows F = k v^2 closely.", true],
  ["It is $Q=\\alpha T$.", true],
  ["We fit y = 0.3 + 2x.", true],
  ["We fit Q = 75 N + 12.", true],
  ["We asked people (n = 40) twice.", false],
  ["The fit is good (R^2 = 0.93, p = 0.01).", false],
  ["It held at T = 20 K and below.", false],
  ["Risk rose (OR = 1.4 (95% CI 1.1 to 1.9)).", false],
])("%s holds an equation: %s", (text, holds) => expect(equationsInProse(text).length > 0).toBe(holds));

test.each([
  [
    "<jats:sec><jats:title>Aim</jats:title><jats:p>CO<jats:sub>2</jats:sub> &lt; 5&nbsp;%</jats:p></jats:sec>",
    "Aim CO_2 < 5 %",
  ],
  ["&lt;p&gt;Moss &amp;amp; ferns&lt;/p&gt;", "Moss & ferns"],
  ["<i>Poa</i>\u001b[2J \u202egrass", "Poa [2J grass"],
])("%j reads as %j", (fragment, text) => expect(plainText(fragment)).toBe(text));
