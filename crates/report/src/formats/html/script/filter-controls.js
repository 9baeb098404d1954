// The search box and the menus above the findings. Each option says how many findings it would
// leave, given the other filters.

import { byId, html } from "./elements.js";
import { filteredFindings } from "./finding-filter.js";
import {
  CHOICE_KEYS,
  FILTER_KEYS,
  bindTextBox,
  changeRoute,
  cleared,
  watchRoute,
} from "./route.js";
import { grouped, stepsOf } from "./wording.js";

/** @import { Site } from "./report-data.js" */

/** @param {Site} site */
export function startFilterControls(site) {
  bindTextBox("search", "search", cleared(CHOICE_KEYS));
  for (const key of ["level", "rule", "folder"]) {
    const menu = byId(key, HTMLSelectElement);
    // A folder takes the place of a single file.
    const ended = cleared(key === "folder" ? [...CHOICE_KEYS, "file"] : CHOICE_KEYS);
    menu.addEventListener("input", () => changeRoute({ ...ended, [key]: menu.value || null }));
  }
  watchRoute(FILTER_KEYS, (route) => {
    fillMenu("level", route, countsBy("level", site, route));
    fillMenu("rule", route, countsBy("rule", site, route));
    fillMenu("folder", route, folderCounts(site, route));
  });
}

/**
 * @param {"level" | "rule"} key
 * @param {Site} site
 * @param {URLSearchParams} route
 */
function countsBy(key, site, route) {
  const counts = new Map(site.groups.map((group) => [group[key], 0]));
  for (const { group, places } of filteredFindings(site, route, { [key]: null })) {
    counts.set(group[key], (counts.get(group[key]) ?? 0) + places.length);
  }
  return counts;
}

/**
 * The folders with findings at the top of the site, and in each folder down to the chosen one.
 * @param {Site} site
 * @param {URLSearchParams} route
 */
function folderCounts(site, route) {
  /** @type {Map<string, number>} */
  const byPath = new Map();
  for (const { places } of filteredFindings(site, route, { folder: null, file: null })) {
    for (const { path } of places) byPath.set(path, (byPath.get(path) ?? 0) + 1);
  }
  const chosen = route.get("folder") ?? "";
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const [path, count] of byPath) {
    let folder = "";
    for (const step of stepsOf(path)) {
      if (!step.endsWith("/") || !chosen.startsWith(folder)) break;
      folder += step;
      counts.set(folder, (counts.get(folder) ?? 0) + count);
    }
  }
  return new Map([...counts].sort(([left], [right]) => (left < right ? -1 : 1)));
}

/**
 * @param {string} key
 * @param {URLSearchParams} route
 * @param {Map<string, number>} counts
 */
function fillMenu(key, route, counts) {
  const menu = byId(key, HTMLSelectElement);
  const chosen = route.get(key) ?? "";
  if (chosen && !counts.has(chosen)) counts.set(chosen, 0);
  const options = [...counts].map(([value, count]) =>
    html("option", { value }, `${value} (${grouped(count)})`),
  );
  menu.replaceChildren(menu.options[0], ...options);
  menu.value = chosen;
}
