import fc from "fast-check";
import { expect, it } from "vitest";
import { readPage } from "../../../services/travel/wikitext.js";
import { listing, PAGES } from "../../support/travel-server.js";

const entriesOf = (text) => readPage("Town", text).entries;

it("reads listings with their amounts, and food that is described in prose", () => {
  const entries = entriesOf(PAGES.Lisbon);
  expect(entries[0]).toEqual({
    ...{ section: "see", kind: "listing", name: "Hill Castle", description: "Walls 30 m high, begun in 1147." },
    ...{ url: "https://castle.example/", address: "1 Hill Road", hours: "09:00-18:00", price: "EUR 15" },
  });
  expect(entries.filter(({ section }) => section === "eat").map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    ...["mention Custard tart", "text Eat"],
    ...["listing Green Table", "listing Net and Boat", "listing Smoke House"],
  ]);
});

it("leaves out other towns' sights, comments and links that are not to the web", () => {
  const text = `==See==\n<!-- ${listing("see", "Closed", "Gone.")} -->\n${listing("see", "Open", "Here.", "| url=javascript:void(0)")}
==Go next==\n${listing("see", "Elsewhere", "Far.")}`;
  expect(entriesOf(text)).toMatchObject([{ name: "Open", url: undefined }]);
});

it("finds a region's cities and a city's districts", () => {
  expect(readPage("Goa", PAGES.Goa).parts).toEqual(["Panaji"]);
  expect(readPage("Town", "[[/Old/]] [[Town/New_Side|x]] [[Other]]").parts).toEqual(["Town/Old", "Town/New Side"]);
});

it("gives back each listing's words, whatever markup they wear", () => {
  const dress = fc.constantFrom(
    "@",
    "[[@]]",
    "[[Other page|@]]",
    "'''@'''",
    "[https://a.example/b @]",
    "@<!-- no -->",
    "{{marker|name=@}}",
  );
  const words = fc.array(fc.tuple(fc.stringMatching(/^[A-Z][a-zé]{2,8}$/), dress), { minLength: 1, maxLength: 5 });
  const marked = (each) => each.map(([word, form]) => form.replace("@", word)).join(" ");
  const bare = (each) => each.map(([word]) => word).join(" ");
  const property = fc.property(fc.array(fc.tuple(words, words), { maxLength: 4 }), (listings) => {
    const text = `==See==\n${listings.map(([name, about]) => listing("see", marked(name), marked(about))).join("\n")}`;
    const read = entriesOf(text).map(({ name, description }) => [name, description]);
    expect(read).toEqual(listings.map((pair) => pair.map(bare)));
  });
  fc.assert(property, { seed: 1 });
});

it("reads broken markup without failing", () => {
  const piece = fc.constantFrom(
    ..."{{ }} [[ ]] | = see name marker EUR constructor ''' <!-- * \n ==Eat==\n x".split(" "),
  );
  const property = fc.property(fc.array(piece, { maxLength: 40 }), (pieces) =>
    entriesOf(`==See==\n${pieces.join("")}`).every(({ name }) => name.length > 0),
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
