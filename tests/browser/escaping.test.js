import assert from "node:assert/strict";
import { test } from "node:test";
import { nodeLabels, openSite } from "./harness.js";

const PAYLOADS = [
  "</script><script>alert(1)</script>",
  "<!--<script>",
  "<img src=x onerror=alert(1)>",
  `"' onfocus=alert(1) autofocus {data} &amp;`,
  "javascript:alert(1)",
];

/** @param {import("playwright-core").Page} page */
async function assertInert(page) {
  assert.equal(await page.locator("script").count(), 2);
  assert.equal(await page.locator("img, [onerror], [onfocus], a:not([href^='#'])").count(), 0);
}

for (const payload of PAYLOADS) {
  test(`${payload} stays text in a file name, a title, a link and an excerpt`, async (t) => {
    const path = `${payload}.html`;
    const attribute = payload.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
    const page = await openSite(t, {
      "index.html": "",
      [path]: `<title>${payload}</title>\n<a href="#${attribute}">\n<a href="./${attribute}">`,
    });
    const card = page.locator(".card", { hasText: "has no anchor" });
    assert.equal(await card.locator("h3").textContent(), `${path} has no anchor "${payload}"`);
    assert.equal(await card.locator("mark").textContent(), `#${attribute}`);
    await assertInert(page);

    await card.locator(".place a").click();
    assert.equal(await page.textContent("#trail"), `Whole site${path}`);
    assert.ok((await nodeLabels(page)).includes(`${path}, 2 broken`));
    await page.click("#findings-here");
    await page.fill("#search", payload);
    await page.reload();
    assert.equal(await page.inputValue("#search"), payload);
    await page.fill("#finder", path);
    assert.equal(await page.textContent("#found li"), path);
    await assertInert(page);
  });
}

test("control and bidirectional characters are shown as escapes", async (t) => {
  const page = await openSite(t, { "a\u202e\n.html": '<a href="gone.html">' });
  assert.equal(await page.textContent(".place a"), "a\\u{202e}\\n.html:1:10");
});

test("the policy refuses markup, other scripts and requests", async (t) => {
  const page = await openSite(t, { "index.html": "" });
  // The browser logs each refusal.
  page.removeAllListeners("console");
  const outcomes = await page.evaluate(async () => {
    const attempts = [
      async () => (document.body.innerHTML = "<p>"),
      async () => (document.createElement("script").text = "1"),
      () => fetch("data:,text"),
    ];
    const results = await Promise.allSettled(attempts.map((attempt) => attempt()));
    return results.map((result) => result.status);
  });
  assert.deepEqual(outcomes, ["rejected", "rejected", "rejected"]);
});
