import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const listing = (type, name, content, more = "") =>
  `* {{${type}\n| name=${name} ${more}\n| content=${content}\n}}`;
const several = (type, ...names) => names.map((name) => listing(type, name, `About ${name}.`)).join("\n");

/** Made-up pages in Wikivoyage's form. */
export const PAGES = {
  Lisbon: `{{pagebanner|Lisbon.jpg}}
'''Lisbon''' is the capital of [[Portugal]].
==See==
${listing("see", "Hill Castle", "Walls {{m|30}} high, begun in 1147.", "| url=https://castle.example/ | address=1 Hill Road | hours=09:00-18:00 | price={{EUR|15}}")}
${several("see", "River Tower", "Tile House", "Old Cloister", "Harbour Square")}
==Do==
${several("do", "Tram ride", "River cruise", "Song evening")}
==Eat==
The city lives on [[fish]], and in summer the smell of grilled sardines fills every lane.
* '''Custard tart''' – pastry with egg and milk.
===Budget===
${listing("eat", "Green Table", "Vegan salads and lentil soup.", "| price={{EUR|8-12}}")}
${listing("eat", "Net and Boat", "Grilled fish and prawns.")}
${listing("eat", "Smoke House", "Pork and beef from the grill.")}
==Drink==
${several("drink", "Cherry Counter")}
==Sleep==
${several("sleep", "Quiet Inn")}
{{IsPartOf|Portugal}}`,
  Lisboa: "#REDIRECT [[Lisbon]]",
  Udaipur: `'''Udaipur''' is in [[Rajasthan]], India.
==See==
${several("see", "Lake Hall", "Step Well", "Marble Gate")}
==Eat==
${listing("eat", "Roof Kitchen", "Vegetarian thali with lentils.")}`,
  Goa: `'''Goa''' is a state of [[India]].
==Cities==
* {{marker|type=city|name=[[Panaji]]}} – the capital, on the [[Mandovi]]
==Eat==
Most meals are rice with a fish curry, which is soured with kokum and thickened with coconut.`,
  Panaji: `==See==\n${several("see", "White Church", "Painted Quarter")}\n==Eat==\n${several("eat", "Ferry Canteen")}`,
  Tokyo: `==Districts==
{{Regionlist
${["North", "East", "South", "West", "Bay"].map((name, at) => `| region${at + 1}name=[[Tokyo/${name}|${name}]]`).join("\n")}
}}
==See==
{{seeDistricts}}`,
  "Tokyo/North": `==See==\n${several("see", "North Shrine")}`,
  "Tokyo/East": `==See==\n${several("see", "East Garden")}`,
  "Tokyo/Bay": `==See==\n${several("see", "Bay Bridge")}`,
  Springfield: "* [[Springfield (Illinois)]] - in [[Illinois]]\n* [[Springfield (Missouri)]]\n{{disamb}}",
  "Springfield (Illinois)": `==See==\n${several("see", "Prairie House")}`,
  "Springfield (Missouri)": `==See==\n${several("see", "Ozark Cave")}`,
};

export const COUNTRIES_KEY = "countries-test-key";
const COUNTRIES = [
  {
    names: { common: "Portugal" },
    codes: { alpha_2: "PT", alpha_3: "PRT" },
    capitals: [{ name: "Lisbon" }],
    currencies: [{ code: "EUR", name: "Euro", symbol: "€" }],
    languages: [{ name: "Portuguese" }],
    population: 10_500_000,
    timezones: ["UTC-01:00", "UTC"],
    calling_codes: ["351"],
    cars: { driving_side: "right" },
    area: { kilometers: 92_090 },
    borders: ["ESP"],
  },
];

const json = (status, body) => ({ status, body: JSON.stringify(body) });
const FAULTS = {
  403: json(403, { errors: [{ message: "Forbidden" }] }),
  429: { ...json(429, { errors: [{ message: "Too many requests" }] }), headers: { "retry-after": "60" } },
  503: json(503, {}),
  html: { status: 200, body: "<!doctype html><title>Sign in</title>" },
  error: json(200, { error: { code: "readonly", info: "The wiki is being repaired." } }),
};

function wiki(titles, pages) {
  const query = { normalized: [], redirects: [], pages: [] };
  for (const asked of titles.split("|")) {
    const normal = asked.charAt(0).toUpperCase() + asked.slice(1);
    if (normal !== asked) query.normalized.push({ from: asked, to: normal });
    const title = /^#REDIRECT \[\[(.*)\]\]/.exec(pages[normal] ?? "")?.[1] ?? normal;
    if (title !== normal) query.redirects.push({ from: normal, to: title });
    const content = pages[title];
    const pageprops = content?.includes("{{disamb}}") ? { disambiguation: "" } : undefined;
    const found = content ? { pageprops, revisions: [{ slots: { main: { content } } }] } : { missing: true };
    query.pages.unshift({ ns: 0, title, ...found });
  }
  return json(200, { batchcomplete: true, query });
}

function country(path, { authorization }, countries) {
  if (authorization !== `Bearer ${COUNTRIES_KEY}`) return json(401, { errors: [{ message: "Invalid key" }] });
  const objects = countries.filter(({ codes }) => path === `/countries/v5/codes.alpha_2/${codes.alpha_2}`);
  return objects.length > 0 ? json(200, { data: { objects } }) : json(404, { errors: [{ message: "Not found" }] });
}

/**
 * Wikivoyage and REST Countries on loopback, closed when the test ends. Spread `settings` into Assay's.
 * `fail(kind, after?)` takes 403, 429, 503, "hang", "html", "error" or `{ status, body }`, and spares the first `after` requests.
 */
export async function startTravelServer({ pages = PAGES, countries = COUNTRIES } = {}) {
  const requests = [];
  let fault = { kind: undefined, after: 0 };
  const server = createServer(({ url: address, headers }, response) => {
    const { pathname: path, searchParams } = new URL(address, "http://127.0.0.1");
    const query = Object.fromEntries(searchParams);
    const kind = requests.push({ path, query, headers }) > fault.after ? fault.kind : undefined;
    if (kind === "hang") return;
    const sound = () => (path === "/w/api.php" ? wiki(query.titles, pages) : country(path, headers, countries));
    const reply = FAULTS[kind] ?? kind ?? sound();
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  const fail = (kind = undefined, after = 0) => {
    fault = { kind, after };
  };
  const settings = { wikivoyageUrl: url, restCountriesUrl: url, contactEmail: "operator@example.org" };
  return { url, settings, requests, fail };
}
