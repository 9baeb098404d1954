// Shows the picture that the route asks for, with the way back up and the way to its findings.

import { draw } from "./drawing.js";
import { byId, html } from "./elements.js";
import { countFindings, filteredFindings } from "./finding-filter.js";
import { showLinkLists } from "./link-lists.js";
import { pagePicture } from "./page-picture.js";
import { pager } from "./paging.js";
import {
  FILTER_KEYS,
  PLACE_KEYS,
  bindTextBox,
  currentRoute,
  linkTo,
  toFindings,
  toSection,
  watchRoute,
} from "./route.js";
import { sectionPicture } from "./section-picture.js";
import { counted, grouped, stepsOf } from "./wording.js";

/** @import { LookList } from "./drawing.js" */
/** @import { Site } from "./report-data.js" */

/** @param {Site} site */
export function startPicturePane(site) {
  const area = byId("picture", HTMLElement);
  let width = 0;
  /** @type {LookList[]} */
  let lists = [];
  const showPicture = () => {
    const { path, page } = routedPlace(site, currentRoute());
    width = area.clientWidth;
    const picture = page < 0 ? sectionPicture(site, path, width) : pagePicture(site, page, width);
    area.replaceChildren(draw(picture, width));
    // A section that is drawn whole needs neither pager nor list.
    lists = picture.lists.filter(({ batch }) => page >= 0 || batch.size < batch.total);
    const pagers = lists.map(({ heading, batch }) => pager(heading, batch));
    byId("pagers", HTMLElement).replaceChildren(...pagers);
    byId("lists", HTMLElement).hidden = lists.length === 0;
    showLinkLists(lists, currentRoute().get("links") ?? "");
  };
  watchRoute(PLACE_KEYS, showPicture);
  new ResizeObserver(() => {
    if (area.clientWidth !== width) requestAnimationFrame(showPicture);
  }).observe(area);

  bindTextBox("link-filter", "links");
  watchRoute(["links"], (route) => showLinkLists(lists, route.get("links") ?? ""));
  watchRoute(["section", "page"], (route) => {
    const { path, page } = routedPlace(site, route);
    byId("trail", HTMLElement).replaceChildren(...trailTo(page < 0 ? path : path || "/"));
    byId("graph-body", HTMLElement).scrollTop = 0;
  });
  watchRoute(["section", "page", ...FILTER_KEYS], (route) => showWayToFindings(site, route));
}

/**
 * The page that the route names, or else -1 and a directory. A route that names nothing, such as a
 * bookmark of an earlier report, gives the whole site.
 * @param {Site} site
 * @param {URLSearchParams} route
 */
function routedPlace(site, route) {
  const askedPage = route.get("page");
  const page = askedPage === null ? -1 : site.paths.indexOf(askedPage);
  if (page >= 0) return { path: site.paths[page], page };
  const asked = route.get("section") ?? "";
  const exists = asked.endsWith("/") && site.paths.some((path) => path.startsWith(asked));
  return { path: exists ? asked : "", page };
}

/**
 * @param {Site} site
 * @param {URLSearchParams} route
 */
function showWayToFindings(site, route) {
  const { path, page } = routedPlace(site, route);
  const scope = page < 0 ? { folder: path, file: null } : { folder: null, file: path };
  const total = countFindings(filteredFindings(site, new URLSearchParams(), scope));
  const count = countFindings(filteredFindings(site, route, scope));
  const link = linkTo(toFindings(scope), byId("findings-here", HTMLAnchorElement));
  link.hidden = total === 0 || scope.folder === "";
  const share = count < total ? `${grouped(count)} of ` : "";
  link.textContent = `${share}${counted(total, "finding")} here`;
}

/** @param {string} path */
function trailTo(path) {
  const steps = stepsOf(path);
  return ["Whole site", ...steps].map((name, depth) =>
    depth === steps.length
      ? html("b", { "aria-current": "location" }, name)
      : linkTo(toSection(steps.slice(0, depth).join("")), html("a", {}, name)),
  );
}
