// The "Go to a page" box, a combobox as the ARIA Authoring Practices describe it. In a large site it
// is quicker than opening sections.

import { byId, html } from "./elements.js";
import { searchPages } from "./page-search.js";
import { goTo, toPage } from "./route.js";

const MOST_SUGGESTIONS = 10;

/**
 * @param {string[]} paths
 * @param {string} rootPath The path of the site's URL.
 */
export function startPageFinder(paths, rootPath) {
  const input = byId("finder", HTMLInputElement);
  const found = byId("found", HTMLUListElement);
  /** @type {string[]} */
  let suggestions = [];
  let active = 0;

  /** @param {string} path */
  const open = (path) => {
    input.value = "";
    goTo(toPage(path));
  };
  /** @type {(path: string, index: number) => HTMLElement} */
  const option = (path, index) => {
    const state = { id: `found-${index}`, "aria-selected": String(index === active) };
    const row = html("li", { role: "option", ...state }, path || "/");
    row.addEventListener("click", () => open(path));
    return row;
  };
  const show = () => {
    const rows = suggestions.map(option);
    found.replaceChildren(...(rows.length > 0 ? rows : [html("li", {}, "No such page")]));
    input.setAttribute("aria-expanded", "true");
    input.setAttribute("aria-activedescendant", rows[active]?.id ?? "");
  };
  const close = () => {
    suggestions = [];
    found.replaceChildren();
    input.setAttribute("aria-expanded", "false");
    input.removeAttribute("aria-activedescendant");
  };
  const suggest = () => {
    if (input.value.trim() === "") return close();
    suggestions = searchPages(paths, input.value, rootPath).slice(0, MOST_SUGGESTIONS);
    active = 0;
    show();
  };

  input.addEventListener("input", suggest);
  input.addEventListener("focus", suggest);
  input.addEventListener("blur", close);
  // The box keeps the focus, or the list would close before a click on it arrives.
  found.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    if (suggestions.length === 0 || event.isComposing) return;
    if (event.key === "Enter") open(suggestions[active]);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const step = event.key === "ArrowDown" ? 1 : suggestions.length - 1;
      active = (active + step) % suggestions.length;
      show();
    }
  });
}
