import { expect, it } from "vitest";
import { checkCitations } from "../../../../nodes/verifier/figures/index.js";

const sources = {
  citations: [{ id: "c1", title: "Tides", url: "https://doi.org/10.1234/Tide(2).5" }],
  passages: [{ id: "msg:7", title: "Chat", text: "See https://example.org/notes/ for more." }],
  tables: [{ id: "t1", rows: [["https://example.org/row", "Box [A7]"]] }],
};
const invented = (text) => checkCitations(text, sources).map((found) => text.slice(found.start, found.end));

it.each([
  "As shown [c1], and said [msg:7] [c1, msg:7].",
  "See doi:10.1234/tide(2).5, or (https://example.org/notes).",
  "[The row](https://example.org/row) is Box [A7].",
  "- [x] done [in part], rows[0] [sic]",
])("accepts what the evidence holds: %s", (text) => {
  expect(invented(text)).toEqual([]);
});

it.each([
  ["It is so [c2].", "[c2]"],
  ["It is so [c1; 4].", "[c1; 4]"],
  ["See 10.1234/tide(2).6.", "10.1234/tide(2).6"],
  ["See [notes](https://example.org/notes/more).", "https://example.org/notes/more"],
  ["See **www.example.com**!", "www.example.com"],
])("finds the invented source in: %s", (text, found) => {
  expect(invented(text)).toEqual([found]);
});
