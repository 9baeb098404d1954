import assert from "node:assert/strict";
import { test } from "node:test";
import { messages, navigate, nodeLabels, openNode, openSite } from "./harness.js";
import { SMALL_SITE } from "./small-site.js";

const WHOLE_SITE = [
  "api/index.html",
  "guide/, 2 pages, 2 broken",
  "index.html, 1 broken",
  "site.css, 1 broken",
  "Missing targets",
];
const INTRO_PAGE = [
  "guide/setup.html",
  "index.html",
  "guide/intro.html, 2 broken",
  "api/index.html, 1 broken",
  "/gone.html does not exist, 1 broken",
  "guide/setup.html",
];

test("the picture opens from sections down to a page, with broken links marked", async (t) => {
  const page = await openSite(t, SMALL_SITE);
  const edges = async () => ({
    sound: await page.locator(".edge:not(.broken)").count(),
    broken: await page.locator(".edge.broken").count(),
  });
  assert.deepEqual(await nodeLabels(page), WHOLE_SITE);
  assert.deepEqual(await edges(), { sound: 3, broken: 4 });

  await openNode(page, "guide/");
  assert.deepEqual(await nodeLabels(page), [
    "guide/intro.html, 2 broken",
    "guide/setup.html",
    "Rest of the site, 2 pages",
    "Missing targets",
  ]);

  await openNode(page, "guide/intro.html");
  assert.deepEqual(await nodeLabels(page), INTRO_PAGE);
  assert.deepEqual(await edges(), { sound: 3, broken: 2 });

  await openNode(page, "api/index.html");
  assert.equal((await nodeLabels(page))[0], "guide/intro.html, 1 broken");

  await navigate(page, () => page.goBack());
  assert.deepEqual(await nodeLabels(page), INTRO_PAGE);
  await navigate(page, () => page.getByRole("link", { name: "Whole site" }).click());
  assert.deepEqual(await nodeLabels(page), WHOLE_SITE);
});

test("a finding leads to its page, and the picture leads to findings", async (t) => {
  const page = await openSite(t, SMALL_SITE);
  await navigate(page, () => page.getByRole("link", { name: "guide/intro.html:2:10" }).click());
  assert.deepEqual(await nodeLabels(page), INTRO_PAGE);

  await page.getByRole("button", { name: "2 findings here" }).click();
  assert.equal(await page.innerText("#tally"), "2 of 5 findings, 2 causes");
  await page.locator(".node.missing .name").click();
  assert.deepEqual(await messages(page), ["/gone.html does not exist"]);
  await page.click("#scope");
  assert.equal(await page.innerText("#tally"), "5 findings, 4 causes");
});

test("the keyboard finds a page and walks its links", async (t) => {
  const page = await openSite(t, SMALL_SITE);
  await page.fill("#finder", "API");
  await navigate(page, () => page.keyboard.press("Enter"));
  // Past the two steps of the trail, to the first page that links here.
  for (let step = 0; step < 3; step += 1) await page.keyboard.press("Tab");
  assert.equal(await page.locator(".edge.traced").count(), 1);
  await navigate(page, () => page.keyboard.press("Enter"));
  assert.deepEqual(await nodeLabels(page), INTRO_PAGE);
});

test("an address that names nothing shows the whole site", async (t) => {
  const page = await openSite(t, SMALL_SITE);
  for (const hash of [
    "page=gone.html",
    "section=gone/",
    "section=gui",
    "from=-4",
    "from=99",
    "%",
  ]) {
    await navigate(page, () => page.evaluate((text) => (location.hash = text), hash));
    assert.deepEqual(await nodeLabels(page), WHOLE_SITE, hash);
  }
});

test("the colours follow the reader's scheme", async (t) => {
  const page = await openSite(t, SMALL_SITE);
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await ground(), light);
});
