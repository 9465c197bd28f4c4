import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const ELSEVIER_KEY = "els-0f1e2d3c4b5a";

const sub = (base, index) => `<mml:msub><mml:mi>${base}</mml:mi><mml:mi>${index}</mml:mi></mml:msub>`;
const op = (sign) => `<mml:mo>${sign}</mml:mo>`;
const display = (label, math) =>
  `<ce:display><ce:formula><ce:label>${label}</ce:label><mml:math>${math}</mml:math></ce:formula></ce:display>`;
const tex = (source, kind = "inline") => `<math alttext="${source}" display="${kind}"><mi>?</mi></math>`;

/**
 * Invented papers. `in` names the services that list one. `xml` is its body at Elsevier, and `html` at arXiv. On occupant
 * heat, the newest sound one is `metabolic` with an Elsevier key or without, and only the key opens its text.
 */
export const PAPERS = {
  metabolic: {
    in: ["crossref", "elsevier"],
    doi: "10.5555/fiction.metabolic",
    title: "A metabolic model of occupant heat generation in imaginary buildings",
    authors: ["Ada Quillfeather", "Bo Marrowby"],
    date: "2024-09-12",
    abstract: "We model the heat gain from occupants of invented offices by their activity.",
    xml: `<ce:section><ce:label>2</ce:label><ce:section-title>Method</ce:section-title>
      <ce:para>The fit is judged by the error${display("(1)", `<mml:mi>e</mml:mi>${op("=")}<mml:mi>y</mml:mi>${op("−")}<mml:mi>x</mml:mi>`)}</ce:para>
      <ce:para>Rooms were visited twice. The heat generation of the occupants is given by:${display(
        "(2)",
        `${sub("Q", "occ")}${op("=")}<mml:mi>N</mml:mi><mml:mi>M</mml:mi>${sub("A", "D")}<mml:mfenced><mml:mrow><mml:mn>1</mml:mn>${op("−")}
        <mml:mfrac><mml:mi>W</mml:mi><mml:mi>M</mml:mi></mml:mfrac></mml:mrow></mml:mfenced>`,
      )}where <ce:italic>N</ce:italic> is the number of occupants, <ce:italic>M</ce:italic> the metabolic rate of 58.2 W/m<ce:sup>2</ce:sup>,
      <ce:italic>W</ce:italic> the work done and <ce:italic>A</ce:italic><ce:inf>D</ce:inf> the body area. Results follow.</ce:para></ce:section>`,
  },
  retracted: {
    in: ["crossref"],
    doi: "10.5555/fiction.retracted",
    title: "Occupant heat generation in buildings doubles on Tuesdays",
    authors: ["Cy Fibberton"],
    date: "2024-11-20",
    abstract: "A model of heat gain from occupants, Q = 2 × N × q.",
    updatedBy: "retraction",
  },
  preprint: {
    in: ["arxiv"],
    arxiv: "2403.99901",
    title: "Occupant heat generation in make-believe buildings from carbon dioxide",
    authors: ["Di van Nowhere", "Eli Sampleton", "Fay Mockridge"],
    date: "2024-03-04",
    abstract: "We infer the heat gain from occupants of a room from its air.",
    html: `<section><h2>2 Model</h2><div class="ltx_para"><p class="ltx_p">The air is well mixed. The occupant heat generation is</p>
      <table class="ltx_equation ltx_eqn_table"><tbody><tr class="ltx_equation ltx_eqn_row"><td>${tex("Q_{p}=n\\,q_{s}", "block")}</td>
      <td class="ltx_eqn_eqno"><span class="ltx_tag ltx_tag_equation">(1)</span></td></tr></tbody></table>
      <p class="ltx_p">where ${tex("n")} is the head count and ${tex("q_{s}")} is 72 W a person.</p></div></section>`,
  },
  survey: {
    in: ["crossref", "elsevier"],
    doi: "10.5555/fiction.survey",
    title: "A survey of occupant heat generation models for fictional buildings",
    authors: ["Gus Notreal"],
    date: "2021-05",
    abstract: "We review 41 invented models of heat gain from occupants.",
    updatedBy: "correction",
  },
  moss: {
    in: ["crossref", "elsevier"],
    doi: "10.5555/fiction.moss",
    title: "Moss growth on invented roofs",
    authors: ["Hal Figment"],
    date: "2023-02-01",
    abstract: "Moss growth was followed on 12 roofs (n = 12), and was slow.",
  },
  oldMoss: {
    in: ["crossref"],
    doi: "10.5555/fiction.old-moss",
    title: "Moss growth in pretend forests",
    authors: ["Ivy Daydream"],
    date: "2015",
  },
};

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const family = (name) => name.slice(name.indexOf(" ") + 1);
const json = (body, status = 200, headers = {}) => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(body),
});
const refusal = (status, statusCode, statusText) => ({
  status,
  body: `<service-error><status><statusCode>${statusCode}</statusCode><statusText>${statusText}</statusText></status></service-error>`,
});
const holds =
  ({ title, abstract = "" }) =>
  (word) =>
    `${title} ${abstract}`.toLowerCase().includes(word.replace(/s$/, ""));
const wordsIn = (text, pattern) => [...(text ?? "").matchAll(pattern)].map(([, word]) => word);

const work = ({ doi, title, authors = [], date, abstract, updatedBy, record }) => ({
  DOI: doi,
  type: "journal-article",
  title: [title],
  author: authors.map((name) => ({ given: name.split(" ")[0], family: family(name) })),
  "container-title": ["Journal of Invented Results"],
  published: { "date-parts": [date?.split("-").map(Number) ?? [null]] },
  ...(abstract && { abstract: `<jats:title>Abstract</jats:title><jats:p>${escaped(abstract)}</jats:p>` }),
  ...(updatedBy && { "updated-by": [{ DOI: `${doi}.notice`, type: updatedBy, source: "publisher" }] }),
  ...record,
});

/** Like the real one, it lists whatever has any of the words. */
function crossref({ path, query }, listed, papers) {
  const limits = { "x-rate-limit-limit": "50", "x-rate-limit-interval": "1s", "x-concurrency-limit": "3" };
  if (path === "/works") {
    const items = listed.filter((paper) => wordsIn(query.query, /(\S+)/g).some(holds(paper))).map(work);
    return json({ status: "ok", message: { "total-results": items.length, items } }, 200, limits);
  }
  const paper = papers.find(({ doi }) => path === `/works/${doi}`);
  return paper
    ? json({ status: "ok", message: work(paper) }, 200, limits)
    : { status: 404, body: "Resource not found." };
}

function elsevier({ path, query, headers }, listed) {
  const key = headers["x-els-apikey"];
  if (key !== ELSEVIER_KEY) return refusal(401, "AUTHORIZATION_ERROR", `APIKey ${key} is unrecognized`);
  if (path === "/content/search/scopus") {
    const entry = listed
      .filter((paper) => wordsIn(query.query, /"([^"]+)"/g).every(holds(paper)))
      .map(({ doi, title, authors: [author] = [], date }) => ({
        "dc:title": title,
        "dc:creator": author && `${family(author)} ${author[0]}.`,
        "prism:doi": doi,
        "prism:coverDate": `${date}-01-01`.slice(0, 10),
      }));
    const none = [{ "@_fa": "true", error: "Result set was empty" }];
    return json({
      "search-results": { "opensearch:totalResults": String(entry.length), entry: entry[0] ? entry : none },
    });
  }
  const paper = listed.find(({ doi }) => path.endsWith(`/doi/${doi}`));
  if (!paper) return refusal(404, "RESOURCE_NOT_FOUND", "The resource specified cannot be found.");
  if (path.startsWith("/content/abstract/"))
    return json({ "abstracts-retrieval-response": { coredata: { "dc:description": paper.abstract } } });
  const text = paper.xml
    ? `<xocs:serial-item><article><body><ce:sections>${paper.xml}</ce:sections></body></article></xocs:serial-item>`
    : "<xocs:meta/>";
  return {
    body: `<full-text-retrieval-response><coredata><dc:description>${escaped(paper.abstract ?? "")}</dc:description></coredata>
      <originalText><xocs:doc>${text}</xocs:doc></originalText></full-text-retrieval-response>`,
  };
}

function arxiv({ path, query }, listed) {
  if (path.startsWith("/html/")) {
    const html = listed.find((paper) => path === `/html/${paper.arxiv}v1`)?.html;
    return html
      ? { body: `<!DOCTYPE html><html><body><article class="ltx_document">${html}</article></body></html>` }
      : { status: 404, body: "No HTML" };
  }
  const entries = listed
    .filter((paper) => wordsIn(query.search_query, /all:(\S+)/g).every(holds(paper)))
    .map(
      ({ arxiv, doi, title, abstract = "", date, authors = [] }) => `<entry><id>http://arxiv.org/abs/${arxiv}v1</id>
        <title>${escaped(title)}</title><summary>${escaped(abstract)}</summary><published>${date}T09:00:00Z</published>
        ${authors.map((name) => `<author><name>${name}</name></author>`).join("")}${doi ? `<arxiv:doi>${doi}</arxiv:doi>` : ""}</entry>`,
    );
  return {
    body: `<feed xmlns="http://www.w3.org/2005/Atom"><opensearch:totalResults>${entries.length}</opensearch:totalResults>${entries.join("")}</feed>`,
  };
}

const SERVICES = { crossref, elsevier, arxiv };
const FAULTS = {
  html: {
    headers: { "content-type": "text/html" },
    body: "<!DOCTYPE html><html><body>Down for maintenance</body></html>",
  },
  quota: {
    status: 429,
    headers: { "x-els-status": "QUOTA_EXCEEDED - Quota Exceeded", "x-ratelimit-reset": "1767225600" },
  },
};

/**
 * Crossref, Elsevier and arXiv on one loopback port, closed when the test ends. Spread `settings` into an Assay's options,
 * and add `elsevierKey: ELSEVIER_KEY` to bring Elsevier in. Set `faults.crossref`, `.elsevier` or `.arxiv` to a status,
 * "html", "quota", "hang", a reply `{ status, headers, body }`, or a function from the request to one of those or to nothing.
 * Each request to arXiv after the first waits 3 s, so a quick test has the key, or `maxAttempts: 1` when arXiv fails.
 */
export async function startLiteratureServer({ papers = Object.values(PAPERS), faults = {} } = {}) {
  const requests = [];
  const server = createServer(async ({ url, headers }, response) => {
    const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
    const service = pathname.startsWith("/works") ? "crossref" : pathname.startsWith("/content") ? "elsevier" : "arxiv";
    const request = {
      service,
      path: decodeURIComponent(pathname),
      query: Object.fromEntries(searchParams),
      headers,
      at: performance.now(),
    };
    requests.push(request);
    const fault = typeof faults[service] === "function" ? await faults[service](request) : faults[service];
    if (fault === "hang") return;
    const listed = papers.filter((paper) => paper.in.includes(service));
    const reply =
      typeof fault === "number"
        ? { status: fault }
        : (FAULTS[fault] ?? fault ?? SERVICES[service](request, listed, papers));
    response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, faults, settings: { crossrefUrl: url, elsevierUrl: url, arxivUrl: url, arxivTextUrl: url } };
}
