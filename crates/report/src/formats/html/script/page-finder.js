// The box that finds a page by its path. In a large site that is quicker than opening sections.

import { byId, html } from "./elements.js";
import { pageHref } from "./route.js";

const MOST_SUGGESTIONS = 10;

/** @param {string[]} paths */
export function startPageFinder(paths) {
  const input = byId("finder", HTMLInputElement);
  const found = byId("found", HTMLUListElement);
  const close = () => {
    input.value = "";
    found.replaceChildren();
  };
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return found.replaceChildren();
    const rows = paths
      .filter((path) => words.every((word) => path.toLowerCase().includes(word)))
      .sort((left, right) => left.length - right.length)
      .slice(0, MOST_SUGGESTIONS)
      .map((path) => html("li", {}, html("a", { href: pageHref(path) }, path)));
    found.replaceChildren(...(rows.length > 0 ? rows : [html("li", {}, "No such page")]));
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") found.querySelector("a")?.click();
  });
  // A link that is taken out of the document during its own click might not be followed.
  found.addEventListener("click", () => setTimeout(close));
}
