// What the picture draws a batch of, in full: as plain lists that can be filtered.

import { byId, html } from "./elements.js";
import { growingList } from "./growing-list.js";
import { linkTo } from "./route.js";
import { grouped, wordsOf } from "./wording.js";

/** @import { LookList, NodeLook } from "./drawing.js" */

const FIRST_ROWS = 200;

/**
 * @param {LookList[]} lists
 * @param {string} filter Every word of it must occur in a row.
 */
export function showLinkLists(lists, filter) {
  const words = wordsOf(filter);
  const sections = lists.map(({ heading, looks }) => {
    const rows = looks.filter(({ title }) =>
      words.every((word) => title.toLowerCase().includes(word)),
    );
    const share = rows.length < looks.length ? `: ${grouped(rows.length)} shown` : "";
    return html(
      "details",
      { open: "" },
      html("summary", {}, heading + share),
      growingList(rows, { first: FIRST_ROWS, noun: "row" }, linkRow),
    );
  });
  byId("link-lists", HTMLElement).replaceChildren(...sections);
}

/** @param {NodeLook} look */
function linkRow({ title, broken, opens }) {
  if (!opens) return title;
  const mark = broken > 0 ? html("small", {}, ` ${grouped(broken)} broken`) : null;
  return linkTo(opens, html("a", { class: broken > 0 ? "broken" : "" }, title, mark));
}
