import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { SAMPLE_NOTE } from "../../nodes/summarizer/notes.js";
import {
  HARVEST,
  MODEL_NAMES,
  plan,
  scratchFile,
  scratchFolder,
  scriptedServer,
  specialist,
} from "../support/assay.js";
import { eventually, openPage, shows, startBrowser } from "../support/browser.js";
import { ledgerIn } from "../support/ledger.js";
import { CHANNEL_KEYS, KEYS, openChatServer, openServer, TEAM } from "../support/server.js";

let browser;
beforeAll(async () => {
  browser = await startBrowser();
});
afterAll(() => browser?.close());

async function visit(settings, options) {
  const server = await openServer(settings);
  return { server, ...(await openPage(browser, server.url, options)) };
}

const marks = (within) => eventually(() => within.locator("mark").allInnerTexts());
const hasFocus = (locator) => eventually(() => locator.evaluate((own) => own === document.activeElement)).toBe(true);
const csv = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

async function upload({ page, button }, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button("Add a file").click()]);
  await chooser.setFiles(file);
}

test("asks, opens a figure, follows up, takes a suggestion, and reopens and deletes the thread", async () => {
  const { page, box, ask, turnAfter, button, panel } = await visit();
  const first = await ask("Total weight by crop");
  await shows(first, "Apples (320 kg)", "Read as", "Total weight (kg)", "3 rows");
  await shows(first.locator("tbody"), "Pears\t145");
  expect(await first.locator(".chart svg").textContent()).toContain("Apples");
  expect(await box.inputValue()).toBe("");

  await button("145").click();
  await shows(panel, "Row 2 of 3", "sum(weight_kg)", "harvest.csv");
  await marks(panel).toEqual(["145"]);
  await marks(first).toEqual(["145"]);

  await shows(await ask("And by field?"), "South (235 kg)");
  const offer = (await ask("Total sweetness by crop")).locator(".suggestions button").first();
  const offered = await offer.innerText();
  await shows(await turnAfter(() => offer.click()), offered, "traced");

  const stuck = await ask("Who composed Aida?");
  await shows(stuck.locator(".suggestions + .caveat"), "need a model");

  await page.getByRole("link", { name: "New thread" }).click();
  await shows(page.getByRole("main"), "What would you like to know?");
  expect(await panel.count()).toBe(0);
  await page.getByRole("link", { name: "Total weight by crop" }).click();
  await page.reload();
  await eventually(() => page.getByRole("article").count()).toBe(5);

  await page.getByRole("link", { name: "Total weight by crop" }).hover();
  await button("Delete Total weight by crop").click();
  await button("Delete").click();
  await shows(page.getByRole("navigation"), "None yet");
  await eventually(() => page.getByRole("article").count()).toBe(0);
});

test("on the sample: offers questions, finds rows past the first 200, downloads all, and makes a change", async () => {
  const { server, page, ask, turnAfter, button, panel } = await visit({ data: [] });
  await shows(page.getByRole("main"), "bundled sample data");
  await shows(await turnAfter(() => page.locator(".suggestions button").first().click()), "figures traced");

  const { figures, data } = await (await server.send("POST /ask", { question: "List all shipments" })).json();
  const far = figures.find(({ source }) => source.cells?.[0].row > 200);
  const count = figures.find(({ source }) => source.where?.[0]?.above);
  const turn = await ask("List all shipments");
  expect(await turn.locator(".caveat").innerText()).toBe(SAMPLE_NOTE);
  await turn.locator(".figure").nth(figures.indexOf(far)).click();
  await shows(panel, `Row ${far.source.cells[0].row + 1} of ${data[0].row_count}`);
  await marks(panel).toEqual([far.text]);
  await turn.locator(".figure").nth(figures.indexOf(count)).click();
  await shows(panel, `${count.text} of ${data[0].row_count} rows`);
  await marks(panel).toHaveLength(count.source.value);

  for (const shown of [8, 200]) {
    await shows(turn, `First ${shown} of ${data[0].row_count} rows`);
    await turn.getByRole("button", { name: "Show more" }).click();
  }
  await shows(turn.locator("tbody tr").nth(399), "S400");
  const [download] = await Promise.all([page.waitForEvent("download"), turn.getByLabel("as CSV").click()]);
  expect(download.suggestedFilename()).toMatch(/^[a-z-]*shipments[a-z-]*\.csv$/);
  expect(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n"),
  ).toHaveLength(data[0].row_count + 1);

  const status = async () => (await (await server.send("POST /ask", { question: "Show shipment S3" })).json()).message;
  for (const [choice, outcome] of [
    ["Refuse", "delivered"],
    ["Approve", "rejected"],
  ]) {
    await shows(await ask("Mark shipment S3 as rejected"), "needs your approval", "delivered -> rejected");
    await turnAfter(() => button(choice).click());
    expect(await status()).toContain(outcome);
    expect(await button("Approve").count()).toBe(0);
  }
});

test("uploads by button and by drop, and shows markup in a cell, a column, a file name and a question as text", async () => {
  const visitor = await visit({ maxUploadMb: 0.01 });
  const { page, ask, button, panel } = visitor;
  const [cell, column, name] = ["<img src=x id=cell>", "<b id=column>", "<i id=file>.csv"];
  await upload(visitor, csv(name, `shelf,${column},jars\n${cell},a,7\nlow,b,5\n`));
  await shows(page.locator(".notice"), `Added ${name}`);
  await shows(page.getByRole("navigation"), name);

  const turn = await ask("Total jars by shelf");
  await shows(turn.locator(".message"), cell);
  await shows(turn.locator("tbody"), cell);
  expect(await turn.locator(".chart svg").textContent()).toContain(cell);
  await button("7").click();
  await shows(panel, cell, name);
  const question = "<u id=question>What</u> is <script>this</script>?";
  await shows((await ask(question)).getByRole("heading"), question);
  expect(await page.locator("#cell, #column, #file, #question:not(textarea), body script").count()).toBe(0);

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.csv"));
    return transfer;
  }, "bin,lids\nred,3\n");
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await shows(page.getByRole("navigation"), "dropped.csv");
  await upload(visitor, csv("large.csv", HARVEST.repeat(100)));
  await shows(page.getByRole("alert"), "large.csv was not added", "the limit is");

  await page.getByRole("navigation").getByText(name).hover();
  await button(`Remove ${name}`).click();
  await button("Remove").click();
  await eventually(() => page.getByRole("navigation").innerText()).not.toContain(name);
});

test("shows a retry live, the origin of each kind of figure, and links only to http", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const prose = (gap) =>
    `You asked about 17 jars. Oak has ${gap} more jars than Elm. A jar holds 450 g [guide]. Breakage is assumed to be 3%.`;
  const replies = [plan([["pantry"]]), prose(99), () => held.then(() => prose(12)), { score: 9, faults: [] }];
  await scriptedServer("openai", replies);
  const pantry = specialist("pantry", () => ({
    table: {
      columns: [{ name: "<b id=column>shelf" }, { name: "jars" }],
      rows: [
        ["Oak", 40],
        ["Elm", 28],
      ],
    },
    passages: [{ id: "guide", title: "Jar guide", text: "A jar holds 450 g.", url: "https://example.org/guide" }],
    citations: [{ id: "odd", title: "Odd link", url: "javascript:void 0" }],
    assumptions: [{ name: "breakage", value: 3, unit: "%", from: "default" }],
  }));
  const settings = { modelName: MODEL_NAMES.openai, planner: "model", cacheSeconds: 0, specialists: [pantry] };
  const { page, send, button, panel } = await visit(settings);
  await send("Is there room for 17 jars in the pantry?");
  await shows(page.locator(".live"), "Planned by a model", "pantry", "2 rows", "Trying again");
  release();

  await button("12").click();
  await marks(panel).toEqual(["40", "28"]);
  await shows(panel.locator("thead"), "<b id=column>shelf");
  await button("17").click();
  await shows(panel, "From your question", "Is there room for 17 jars");
  await button("450").click();
  await shows(panel, "From a cited passage", "Jar guide");
  await button("3").first().click();
  await shows(panel, "An assumption", "breakage: 3 % (a default)");

  const turn = page.getByRole("article");
  await shows(turn, "Odd link", "2 drafts");
  const links = await turn.getByRole("link").evaluateAll((all) => all.map(({ href }) => href));
  expect(links).toEqual(["https://example.org/guide"]);
  expect(await page.locator("#column").count()).toBe(0);
});

test("a run can be stopped, and a reload joins one under way", async () => {
  const ledger = ledgerIn(scratchFolder());
  const { page, send, button } = await visit({ specialists: [ledger.specialist] });
  const running = page.locator(".live .running");
  await send("tally jobheld");
  await shows(running, "ledger · second");
  await button("Stop").click();
  await shows(page.getByRole("article"), "Stopped");

  await button("Ask again").click();
  await shows(running, "ledger · second");
  await page.reload();
  await shows(running, "ledger · second");
  await shows(page.locator(".live .done").last(), "ledger · first");
  ledger.openGate();
  await shows(page.locator(".answer"), "2 steps");
  expect(ledger.toolsOf("jobheld")).toEqual(["first", "second", "first", "second"]);
});

test("signs in and out by keyboard alone, with the key in no address", async () => {
  const { page, box, button, turnAfter, panel, requested } = await visit({ serveKeys: TEAM });
  const { keyboard } = page;
  const enter = (text) => keyboard.insertText(text).then(() => keyboard.press("Enter"));
  async function tabBackTo(locator) {
    for (let presses = 0; presses < 30; presses++) {
      await keyboard.press("Shift+Tab");
      if (await locator.evaluate((own) => own === document.activeElement)) break;
    }
    expect(await locator.evaluate((own) => getComputedStyle(own).outlineStyle)).toBe("solid");
  }
  await hasFocus(page.getByLabel("Your key"));
  await enter("not-a-key");
  await shows(page.getByRole("alert"), "not known here");
  await keyboard.press("ControlOrMeta+a");
  await enter(KEYS.ada);
  await hasFocus(box);
  await turnAfter(() => enter("Total weight by crop"));
  await shows(page.getByRole("status"), "Apples (320 kg)");
  await hasFocus(box);

  await tabBackTo(page.getByLabel("as CSV"));
  const [download] = await Promise.all([page.waitForEvent("download"), keyboard.press("Enter")]);
  expect(readFileSync(await download.path(), "utf8")).toContain("Apples,320");
  await tabBackTo(button("320"));
  await keyboard.press("Enter");
  await hasFocus(panel.getByRole("heading", { level: 2 }));
  await keyboard.press("Escape");
  await panel.waitFor({ state: "detached" });
  await hasFocus(button("320"));

  await tabBackTo(button("Sign out"));
  await keyboard.press("Enter");
  await hasFocus(page.getByLabel("Your key"));
  expect(await page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]))).not.toContain(
    KEYS.ada,
  );
  await enter(KEYS.bo);
  await shows(page.getByRole("navigation"), "None yet", "bo");
  expect(requested.join()).not.toContain(KEYS.ada);
});

test("a refusal or a server that is down gets plain words, and the question stays", async () => {
  const { server, page, box, send } = await visit({ requestsPerMinute: 10 });
  await page.locator(".suggestions").waitFor();
  while ((await server.send("GET /assay/threads")).ok);
  await send("Total weight");
  await shows(page.getByRole("alert"), "The limit is 10 requests a minute");
  await page.reload();
  expect(await box.inputValue()).toBe("Total weight");

  const notice = page.locator(".notice");
  await page.route("**/ask", (route) => route.fulfill({ status: 413, body: "<h1>A proxy's page</h1>" }), { times: 1 });
  await box.press("Enter");
  await shows(notice, "too large");
  await server.close();
  await box.press("Enter");
  await shows(notice, "cannot be reached");
  expect(await box.inputValue()).toBe("Total weight");
});

test("fits a phone, and follows the system's theme until one is chosen", async () => {
  const phone = { viewport: { width: 360, height: 700 }, hasTouch: true, colorScheme: "dark" };
  const { page, ask, button, panel } = await visit({}, phone);
  const tooWide = () =>
    page.$$eval("html, .workspace, .scroller, .evidence .body", (all) =>
      all.filter((own) => own.scrollWidth > own.clientWidth).map((own) => own.className || own.tagName),
    );
  await page.locator(".suggestions").waitFor();
  expect(await tooWide()).toEqual([]);
  await ask("List the harvest");
  await ask("x".repeat(300));
  await shows((await ask("Total weight by crop")).locator(".narrow-bars"), "Apples");
  expect(await tooWide()).toEqual([]);
  await button("320").tap();
  await marks(panel).toEqual(["320"]);
  expect(await tooWide()).toEqual([]);
  await button("Close").tap();

  /** The red of each colour, from 0 to 255. */
  const lightness = () =>
    page.evaluate(() => {
      const red = (selector, part) => Number(/\d+/.exec(getComputedStyle(document.querySelector(selector))[part]));
      return { paper: red("body", "backgroundColor"), label: red(".drawing [text-anchor]", "fill") };
    });
  expect(await lightness()).toSatisfy(({ paper, label }) => paper < 50 && label > 200);
  await button("Threads and files").tap();
  await page.getByLabel("Light").tap();
  await page.reload();
  await page.locator(".drawing svg").first().waitFor({ state: "attached" });
  expect(await lightness()).toSatisfy(({ paper, label }) => paper > 200 && label < 50);
});

test("serves only the page's own files, and none twice", async () => {
  const { send } = await openServer();
  const { headers } = await send("GET /page/main.js");
  expect(headers.get("content-type")).toContain("javascript");
  const again = await send("GET /page/main.js", undefined, { headers: { "if-none-match": headers.get("etag") } });
  expect(again.status).toBe(304);
  for (const name of ["absent.js", "..%2F..%2Fpackage.json"])
    expect((await send(`GET /page/${name}`)).status).toBe(404);
});

async function visitChat(as, path, options) {
  const server = await openChatServer({ serveKeys: CHANNEL_KEYS }, path);
  const visitor = await openPage(browser, server.url, options);
  await visitor.page.getByLabel("Your key").fill(KEYS[as]);
  await visitor.page.keyboard.press("Enter");
  await visitor.page.getByRole("link", { name: "Wiki", exact: true }).click();
  const wiki = visitor.page.locator("#wiki");
  await wiki.getByRole("heading", { level: 1 }).waitFor();
  return { ...visitor, wiki, server };
}

/** Follows every link within the wiki, and gives each page's text by its address. */
async function readWiki({ page, wiki }) {
  const texts = new Map();
  const addresses = new Set(["#wiki="]);
  for (const address of addresses) {
    const before = await wiki.elementHandle();
    if (new URL(page.url()).hash !== address) {
      await page.evaluate((hash) => location.assign(hash), address);
      await before.waitForElementState("hidden");
    }
    await wiki.locator("footer, .failure").waitFor();
    expect([
      address,
      await wiki.locator(".failure, img, script, [id=made], a:not([href^='#wiki='], [href^=http])").count(),
    ]).toEqual([address, 0]);
    texts.set(address, await wiki.innerText());
    const links = await wiki.locator("a[href^='#']").evaluateAll((all) => all.map(({ hash }) => hash));
    for (const link of links) addresses.add(link);
  }
  return texts;
}

test("reads the wiki of a key's channels by its links, refreshes it, and asks about the chat", async () => {
  const visitor = await visitChat("bo");
  const { page, wiki, button, server, ask } = visitor;
  await hasFocus(wiki);
  const overview = await page.title();
  await wiki.locator("a[href^='#wiki=']").first().click();
  await eventually(() => page.title()).not.toMatch(new RegExp(`^(Wiki ·|${overview})`));
  await page.goBack();
  await eventually(() => page.title()).toBe(overview);

  const texts = await readWiki(visitor);
  const { pages } = await (await server.send("GET /assay/wiki", undefined, { as: "bo" })).json();
  const reached = [...texts.keys()].map(
    (address) => new URLSearchParams(address.slice(1)).get("wiki") || pages[0].path,
  );
  expect(new Set(reached)).toEqual(new Set(pages.map(({ path }) => path)));
  const all = [...texts.values()].join("\n");
  expect(all).toMatch(/superseded.*MongoDB/);
  expect(all).not.toMatch(/Lisbon|\]\(|\\[^\w\s]|&\w+;/);

  const [reply] = await Promise.all([page.waitForResponse("**/wiki/refresh"), button("Refresh").click()]);
  expect(reply.status()).toBe(200);
  await page.goto(`${server.url}/#wiki=absent.md`);
  await shows(wiki, "has no page", "Go to the overview");
  await page.getByRole("link", { name: "New thread" }).click();
  await shows(page.getByRole("main"), "2 chat channels to ask about");
  const turn = await ask("What did we decide about the database?");
  await shows(turn, "Cited", "#eng");
  expect(await turn.innerText()).not.toContain("https://");
  expect(await turn.locator("a[href^='https://']").count()).toBeGreaterThan(0);
});

test("markup in a chat message, a name and a channel stays text in the wiki", async () => {
  const markup = "<img src=x id=made> and [this](javascript:void0) and ![that](/made.png) &amp; *so*";
  const line = (text, id) => {
    const from = { channel: "<i id=made>", author: "<b id=made>Ada", link: "javascript:void0" };
    return JSON.stringify({ id: `${id}`, ...from, timestamp: `2025-03-0${id + 1}T10:00:00Z`, text });
  };
  const lines = [`We decided to use Redis for the cache of ${markup}`, "The Redis cache holds 40 GB of sessions."];
  const texts = await readWiki(await visitChat("ada", scratchFile("chat.jsonl", lines.map(line).join("\n"))));
  const all = [...texts.values()].join("\n");
  for (const text of ["<img src=x id=made>", "<i id=made>", "<b id=made>Ada"]) expect(all).toContain(text);
});
