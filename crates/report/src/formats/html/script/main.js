// Starts the report.

import { byId } from "./elements.js";
import { FindingPane } from "./finding-pane.js";
import { showNotices } from "./notices.js";
import { startPageFinder } from "./page-finder.js";
import { startPicturePane } from "./picture-pane.js";
import { unpackSite } from "./report-data.js";

function main() {
  /** @type {import("./report-data.js").ReportData} */
  const data = JSON.parse(byId("report-data", HTMLScriptElement).text);
  const site = unpackSite(data);
  byId("site", HTMLElement).textContent = data.site;
  showNotices(data);
  const findings = new FindingPane(site, data.findings.rules);
  startPicturePane(site, (scope) => findings.showOnly(scope));
  startPageFinder(site.paths);
}

main();
