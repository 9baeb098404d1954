// What is said above the findings: advice, unreadable files and fixed baseline entries.

import { byId, html } from "./elements.js";
import { growingList } from "./growing-list.js";
import { counted } from "./wording.js";

/** @param {import("./report-data.js").ReportData} data */
export function showNotices({ advice, unreadable, fixed }) {
  const notices = byId("notices", HTMLElement);
  notices.append(...advice.map((text) => html("p", { class: "notice advice" }, text)));
  if (unreadable.length > 0) {
    const heading = `${counted(unreadable.length, "file")} could not be read`;
    notices.append(listNotice({ class: "notice unreadable", open: "" }, heading, unreadable));
  }
  if (fixed.length > 0) {
    const targets = counted(fixed.length, "target");
    const heading = `Fixed: the baseline has ${targets} that --update-baseline would remove`;
    notices.append(listNotice({ class: "notice fixed" }, heading, fixed));
  }
}

/**
 * @param {import("./elements.js").Attributes} attributes
 * @param {string} heading
 * @param {string[]} lines
 */
function listNotice(attributes, heading, lines) {
  const list = growingList(lines, { first: 5, noun: "line" }, (line) => line);
  return html("details", attributes, html("summary", {}, heading), list);
}
