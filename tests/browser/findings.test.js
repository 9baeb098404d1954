import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { messages, openReport, openSite, project, writeReport } from "./harness.js";
import { SMALL_SITE } from "./small-site.js";

const GONE = "/gone.html does not exist";
const PAPER = "/paper.png does not exist";
const ANCHOR = 'api/index.html has no anchor "opne"';

test("findings are grouped by cause, with excerpt and help", async (t) => {
  const page = await openSite(t, SMALL_SITE);
  assert.match(await page.innerText("h1"), /^3 broken targets in 4 links; 1 warning/);
  assert.equal(await page.innerText("#tally"), "5 findings, 4 causes");

  const anchor = page.locator(".card", { hasText: ANCHOR });
  assert.equal(await anchor.locator("a").innerText(), "guide/intro.html:2:10");
  assert.equal(await anchor.locator("pre").innerText(), '<a href="../api/#opne">open</a>');
  assert.equal(await anchor.locator("mark").innerText(), "../api/#opne");
  assert.match(await anchor.locator(".help").innerText(), /"open"/);

  const gone = page.locator(".card", { hasText: GONE });
  await gone.getByRole("button", { name: "1 more place" }).click();
  const places = await gone.locator("a").allTextContents();
  assert.deepEqual(places, ["guide/intro.html:3:10", "index.html:3:10"]);
});

test("level and rule filter the findings", async (t) => {
  const page = await openSite(t, SMALL_SITE);
  await page.selectOption("#level", "error");
  assert.deepEqual(await messages(page), [GONE, PAPER, ANCHOR]);
  await page.selectOption("#rule", "missing-anchor");
  assert.deepEqual(await messages(page), [ANCHOR]);
  assert.match(await page.innerText("#explanation"), /top of the page/);
  await page.selectOption("#level", "warning");
  assert.equal(await page.innerText("#tally"), "0 of 5 findings, 0 causes");
});

test("a search looks at messages, paths and excerpts, in any case", async (t) => {
  const page = await openSite(t, SMALL_SITE);
  await page.fill("#search", "OPNE");
  assert.deepEqual(await messages(page), [ANCHOR]);
  await page.fill("#search", "background");
  assert.deepEqual(await messages(page), [PAPER]);
  await page.fill("#search", "gone index.html");
  assert.deepEqual(await page.locator(".place a").allTextContents(), ["index.html:3:10"]);
});

test("a finding names the source file that wrote its link", async (t) => {
  const files = {
    "intro.html": '<a href="gone.html">Gone</a>',
    "../docs/intro.md": "# Intro\n\n[Gone](gone.html)\n",
  };
  const page = await openSite(t, files, "--sources", "docs");
  assert.match(await page.innerText(".source"), /written in docs\/intro\.md:3:/);
});

test("a site that is mended passes, and names its fixed baseline entries", async (t) => {
  const directory = project(t, { "index.html": '<a href="new.html">New</a>' });
  writeReport(directory, "--baseline", "baseline", "--update-baseline");
  writeFileSync(join(directory, "public/new.html"), "");
  const page = await openReport(t, writeReport(directory, "--baseline", "baseline"));
  assert.match(await page.innerText("header.passed h1"), /^No broken links/);
  assert.equal(await page.innerText("#tally"), "Nothing to fix.");
  await page.click(".fixed summary");
  assert.match(await page.innerText(".fixed li"), /new\.html/);
});

test("a file that cannot be read is named, and the run does not pass", async (t) => {
  const directory = project(t, { "index.html": "", "huge.html": "" });
  truncateSync(join(directory, "public/huge.html"), 2 ** 33);
  const page = await openReport(t, writeReport(directory));
  assert.match(await page.innerText("header.failed h1"), /^Incomplete/);
  assert.match(await page.innerText(".unreadable li"), /^cannot read huge\.html/);
});

test("advice comes before the findings", async (t) => {
  const names = Array.from({ length: 30 }, (_, index) => `page${index}.html`);
  const links = names.map((name) => `<a href="/docs/${name}">Page</a>`).join("");
  const pages = Object.fromEntries(names.map((name) => [name, links]));
  const page = await openSite(t, { ...pages, "index.html": links }, "--site-url", "/");
  assert.match(await page.innerText(".advice"), /--site-url/);
});
