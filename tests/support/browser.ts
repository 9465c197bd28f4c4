import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

const QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`);

/** Builds the page first, so that no test sees an old one. */
export function startBrowser() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) throw new Error("These tests need chromium on the PATH. On Debian: apt-get install chromium");
  execFileSync(process.execPath, ["scripts/build-page.mjs"]);
  return chromium.launch({ executablePath, args: [...QUIET, "--no-first-run"] });
}

/** The test fails if the page throws, breaks its security policy, or asks anything of another host. */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const [requested, faults] = [[], []];
  context.on("request", (request) => requested.push(request.url()));
  page.on("pageerror", ({ message }) => faults.push(message));
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", ({ blockedURI }) => reportError(new Error(`Blocked ${blockedURI}`))),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
    expect(requested.filter((address) => new URL(address).origin !== url)).toEqual([]);
  });
  await page.goto(url);

  const box = page.getByLabel("Your question");
  const send = (question) => box.fill(question).then(() => box.press("Enter"));
  /** The turn that `act` starts, once it has ended. */
  async function turnAfter(act) {
    const turn = page.getByRole("article").nth(await page.getByRole("article").count());
    await act();
    await turn.locator(".answer, .approval").waitFor();
    return turn;
  }
  return {
    ...{ page, box, send, turnAfter, requested },
    ask: (question) => turnAfter(() => send(question)),
    button: (name) => page.getByRole("button", { name, exact: true }),
    panel: page.getByRole("dialog", { name: "Behind this figure" }),
  };
}

/** Waits until the element's text holds each of `parts`. */
export async function shows(locator, ...parts) {
  for (const part of parts) await eventually(() => locator.innerText()).toContain(part);
}

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });
