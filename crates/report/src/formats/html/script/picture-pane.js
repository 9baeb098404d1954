// Shows the picture that the route asks for, with the way back up and the way to its findings.

import { draw } from "./drawing.js";
import { byId, html } from "./elements.js";
import { countFindings, filterGroups } from "./finding-filter.js";
import { pagePicture } from "./page-picture.js";
import { currentRoute, sectionHref } from "./route.js";
import { sectionPicture } from "./section-picture.js";
import { counted, grouped } from "./wording.js";

/** @import { Scope } from "./finding-filter.js" */
/** @import { Site } from "./report-data.js" */

/**
 * @param {Site} site
 * @param {(scope: Scope) => void} showFindings
 */
export function startPicturePane(site, showFindings) {
  const trail = byId("trail", HTMLElement);
  const show = () => {
    const { path, picture, scope } = routedView(site);
    trail.replaceChildren(...trailTo(path));
    byId("picture", HTMLElement).replaceChildren(draw(picture, showFindings));
    const partLists = picture.lists.filter(({ batch }) => batch.items.length < batch.total);
    byId("pagers", HTMLElement).replaceChildren(...partLists.map(pager));

    const count = countFindings(filterGroups(site.groups, { scope }));
    const button = byId("findings-here", HTMLButtonElement);
    button.hidden = count === 0 || scope.label === "";
    button.textContent = `${counted(count, "finding")} here`;
    button.onclick = () => showFindings(scope);
  };
  addEventListener("hashchange", () => {
    show();
    // The link that had the focus is gone, and on a narrow screen the picture is out of sight.
    trail.focus();
  });
  // A link to the picture that is already shown changes no hash, but must lead there all the same.
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && target.hash === location.hash) trail.focus();
  });
  show();
}

/**
 * A route that names nothing, such as a bookmark of an earlier report, gives the whole site.
 * @param {Site} site
 */
function routedView(site) {
  const route = currentRoute();
  const askedPage = route.get("page");
  const page = askedPage === null ? -1 : site.paths.indexOf(askedPage);
  if (page >= 0) {
    const path = site.paths[page];
    /** @type {Scope} */
    const scope = { label: path || "/", holds: (place) => place.document === page };
    return { path: path || "/", picture: pagePicture(site, page), scope };
  }
  const asked = route.get("section") ?? "";
  const path = asked.endsWith("/") && site.paths.some((own) => own.startsWith(asked)) ? asked : "";
  /** @type {Scope} */
  const scope = { label: path, holds: (place) => site.paths[place.document].startsWith(path) };
  return { path, picture: sectionPicture(site, path), scope };
}

/** @param {string} path */
function trailTo(path) {
  const steps = path.split(/(?<=\/)/).filter(Boolean);
  return ["Whole site", ...steps].map((name, depth) =>
    depth === steps.length
      ? html("b", { "aria-current": "location" }, name)
      : html("a", { href: sectionHref(steps.slice(0, depth).join("")) }, name),
  );
}

/** @param {import("./drawing.js").Picture["lists"][number]} list */
function pager({ noun, batch: { items, start, total, previous, next } }) {
  return html(
    "nav",
    { "aria-label": noun },
    `${noun} ${grouped(start + 1)}–${grouped(start + items.length)} of ${grouped(total)}`,
    previous ? html("a", { href: previous }, "Previous") : null,
    next ? html("a", { href: next }, "Next") : null,
  );
}
