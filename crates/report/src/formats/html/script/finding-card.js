// One cause and the places where it shows.

import { html } from "./elements.js";
import { growingList } from "./growing-list.js";
import { linkTo, toFindings, toPage } from "./route.js";
import { counted, grouped } from "./wording.js";

/** @import { Match } from "./finding-filter.js" */
/** @import { Place, Site } from "./report-data.js" */

/**
 * @param {Site} site
 * @param {Match} match
 * @param {number} first How many places to start with.
 */
export function findingCard(site, match, first) {
  const { level, rule, message } = match.group;
  const { places } = match;
  const reach = html("a", { class: "reach", title: "Show every place" }, reachOf(site, match));
  return html(
    "article",
    { class: `card ${level}` },
    html(
      "p",
      { class: "kind" },
      html("span", {}, html("b", {}, level), " ", rule),
      linkTo(toFindings({ cause: message }), reach),
    ),
    html("h3", {}, message),
    growingList(places, { first, noun: "place" }, (place, index) =>
      placeRow(site, place, index === 0 || place.help !== places[0].help),
    ),
  );
}

/**
 * `11 links on 9 pages`, or `2 of 11 links on 9 pages` if some are filtered out.
 * @param {Site} site
 * @param {Match} match
 */
function reachOf(site, { group, places }) {
  const documents = new Set(group.places.map((place) => place.document));
  const hasAssets = [...documents].some((document) => site.assets.has(document));
  const where = hasAssets
    ? `in ${counted(documents.size, "file")}`
    : `on ${counted(documents.size, "page")}`;
  const share = places.length < group.places.length ? `${grouped(places.length)} of ` : "";
  return `${share}${counted(group.places.length, group.noun)} ${where}`;
}

/**
 * @param {Site} site
 * @param {Place} place
 * @param {boolean} hasOwnHelp
 */
function placeRow(site, { document, location, source, help, excerpt }, hasOwnHelp) {
  const { before, value, after } = excerpt;
  const link = html("a", { title: "Show this page in the link graph" }, location);
  return html(
    "div",
    { class: "place" },
    linkTo(toPage(site.paths[document]), link),
    source ? html("span", { class: "source" }, ` written in ${source}`) : null,
    before || value || after ? html("pre", {}, before, html("mark", {}, value), after) : null,
    help && hasOwnHelp ? html("p", { class: "help" }, html("b", {}, "help"), " ", help) : null,
  );
}
