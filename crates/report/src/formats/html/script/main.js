// Starts the report.

import { byId, focusOn } from "./elements.js";
import { startFilterControls } from "./filter-controls.js";
import { hasChoice } from "./finding-filter.js";
import { startFindingPane } from "./finding-pane.js";
import { showNotices } from "./notices.js";
import { startPageFinder } from "./page-finder.js";
import { startPicturePane } from "./picture-pane.js";
import { unpackSite } from "./report-data.js";
import { currentRoute, linkTo, startRouting } from "./route.js";

function main() {
  /** @type {import("./report-data.js").ReportData} */
  const data = JSON.parse(byId("report-data", HTMLScriptElement).text);
  const site = unpackSite(data);
  byId("site", HTMLElement).textContent = data.site;
  showNotices(data);
  startRouting();
  // A plain link to an id would replace the route.
  linkTo({ changes: {}, focus: "findings-heading" }, byId("skip-to-findings", HTMLElement));
  linkTo({ changes: {}, focus: "graph-heading" }, byId("skip-to-graph", HTMLElement));
  startFilterControls(site);
  startFindingPane(site, data.findings.rules);
  startPicturePane(site);
  startPageFinder(site.paths, data.rootPath);

  // On a narrow screen, the page that a shared link names lies below the findings.
  const route = currentRoute();
  if (route.has("page") && !hasChoice(route)) focusOn("trail");
}

main();
