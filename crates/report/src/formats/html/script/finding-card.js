// One cause and the places where it shows.

import { html } from "./elements.js";
import { countFindings } from "./finding-filter.js";
import { growingList } from "./growing-list.js";
import { linkTo, toFindings, toPage } from "./route.js";
import { grouped } from "./wording.js";

/** @import { Match } from "./finding-filter.js" */
/** @import { Place, Site } from "./report-data.js" */

/**
 * @param {Site} site
 * @param {Match[]} matches Those of one mistake.
 * @param {number} first How many places to start with.
 */
export function findingCard(site, matches, first) {
  const { level, rule, mistake, message } = matches[0].group;
  const rows = matches.flatMap(({ group, places }) => places.map((place) => ({ group, place })));
  const share = rows.length < countFindings(mistake.groups) ? `${grouped(rows.length)} of ` : "";
  const link = html("a", { class: "reach", title: "Show every place" }, share + mistake.extent);
  return html(
    "article",
    { class: `card ${level}` },
    html(
      "p",
      { class: "kind" },
      html("span", {}, html("b", {}, level), " ", rule),
      linkTo(toFindings({ cause: mistake.message }), link),
    ),
    html("h3", {}, matches.length === mistake.groups.length ? mistake.message : message),
    growingList(rows, { first, noun: "place" }, ({ group, place }, index) => {
      const previous = rows[index - 1];
      const row = placeRow(site, place, place.help !== previous?.place.help);
      if (previous && group !== previous.group) row.prepend(html("h4", {}, group.message));
      return row;
    }),
  );
}

/**
 * @param {Site} site
 * @param {Place} place
 * @param {boolean} hasOwnHelp
 */
function placeRow(site, { document, path, location, source, help, excerpt }, hasOwnHelp) {
  const { before, value, after } = excerpt;
  const link = html("a", { title: "Show this page in the link graph" }, location);
  return html(
    "div",
    { class: "place" },
    // A removed page is not in the graph.
    path === site.paths[document] ? linkTo(toPage(path), link) : location,
    source ? html("span", { class: "source" }, ` written in ${source}`) : null,
    before || value || after ? html("pre", {}, before, html("mark", {}, value), after) : null,
    help && hasOwnHelp ? html("p", { class: "help" }, html("b", {}, "help"), " ", help) : null,
  );
}
