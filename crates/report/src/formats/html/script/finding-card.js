// One cause and the places where it shows.

import { html } from "./elements.js";
import { growingList } from "./growing-list.js";
import { pageHref } from "./route.js";

/** @import { Group, Place, Site } from "./report-data.js" */

/**
 * @param {Site} site
 * @param {Group} group
 */
export function findingCard(site, { level, rule, message, places }) {
  return html(
    "article",
    { class: `card ${level}` },
    html("p", { class: "kind" }, html("b", {}, level), " ", rule),
    html("h3", {}, message),
    growingList(places, { first: 1, noun: "place" }, (place, index) =>
      placeRow(site, place, index === 0 || place.help !== places[0].help),
    ),
  );
}

/**
 * @param {Site} site
 * @param {Place} place
 * @param {boolean} hasOwnHelp
 */
function placeRow(site, { document, location, source, help, excerpt }, hasOwnHelp) {
  const { before, value, after } = excerpt;
  const href = pageHref(site.paths[document]);
  return html(
    "div",
    { class: "place" },
    html("a", { href, title: "Show this page in the link graph" }, location),
    source ? html("span", { class: "source" }, ` written in ${source}`) : null,
    before || value || after ? html("pre", {}, before, html("mark", {}, value), after) : null,
    help && hasOwnHelp ? html("p", { class: "help" }, html("b", {}, "help"), " ", help) : null,
  );
}
