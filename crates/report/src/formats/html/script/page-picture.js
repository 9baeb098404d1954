// Lays out one page: those that link to it on the left, and what it links to on the right.

import { pageHref, routedBatch } from "./route.js";
import { brokenLinkCounts } from "./section-graph.js";
import { counted, splitPath } from "./wording.js";

/** @import { NodeLook, Picture, PictureEdge, PictureNode } from "./drawing.js" */
/** @import { Group, Site } from "./report-data.js" */

/**
 * For each neighbour, how many of the links between it and the page are broken. A neighbour is a
 * document, or the group of findings of a target that is no other document.
 * @typedef {Map<number | Group, number>} Neighbours
 */

const MOST_ROWS = 14;
const COLUMN_X = 180;
const COLUMN_ROW_HEIGHT = 38;

/**
 * @param {Site} site
 * @param {number} page
 * @returns {Picture}
 */
export function pagePicture(site, page) {
  const neighbours = neighboursOf(site, page);
  const incoming = routedBatch(brokenFirst(neighbours.incoming), "incoming", MOST_ROWS);
  const outgoing = routedBatch(brokenFirst(neighbours.outgoing), "outgoing", MOST_ROWS);
  const look = documentLook(site, page, brokenLinkCounts(site)[page]);
  /** @type {PictureNode} */
  const centre = { ...look, detail: "", radius: 13, opens: null, x: 0, y: 0, side: "below" };
  const sources = columnOf(site, incoming.items, "left");
  const targets = columnOf(site, outgoing.items, "right");
  const y = -(Math.max(sources.length, targets.length, 2) * COLUMN_ROW_HEIGHT) / 2 - 16;
  return {
    nodes: [...sources, centre, ...targets],
    edges: [
      ...sources.map((node) => columnEdge(node, centre, node.broken > 0)),
      ...targets.map((node) => columnEdge(centre, node, node.broken > 0)),
    ],
    lists: [
      { noun: "Incoming", batch: incoming },
      { noun: "Outgoing", batch: outgoing },
    ],
    captions: [
      { x: -COLUMN_X - 50, y, text: `Linked from ${counted(incoming.total, "page")}` },
      { x: COLUMN_X + 50, y, text: `Links to ${counted(outgoing.total, "target")}` },
    ],
  };
}

/**
 * @param {Site} site
 * @param {number} page
 */
function neighboursOf(site, page) {
  /** @type {Neighbours} */
  const incoming = new Map();
  /** @type {Neighbours} */
  const outgoing = new Map(site.links[page].map((target) => [target, 0]));
  site.links.forEach((targets, document) => {
    if (targets.includes(page)) incoming.set(document, 0);
  });
  for (const group of site.groups) {
    if (!group.target) continue;
    const reached = group.target.document;
    const to = reached === undefined || reached === page ? group : reached;
    for (const { document } of group.places) {
      if (document === page) outgoing.set(to, (outgoing.get(to) ?? 0) + 1);
      else if (reached === page) incoming.set(document, (incoming.get(document) ?? 0) + 1);
    }
  }
  return { incoming, outgoing };
}

/** @param {Neighbours} neighbours */
function brokenFirst(neighbours) {
  return [...neighbours].sort(([, left], [, right]) => right - left);
}

/**
 * @param {Site} site
 * @param {[number | Group, number][]} rows
 * @param {"left" | "right"} side
 * @returns {PictureNode[]}
 */
function columnOf(site, rows, side) {
  return rows.map(([neighbour, broken], row) => ({
    ...(typeof neighbour === "number"
      ? documentLook(site, neighbour, broken)
      : brokenTargetLook(neighbour, broken)),
    x: side === "left" ? -COLUMN_X : COLUMN_X,
    y: (row - (rows.length - 1) / 2) * COLUMN_ROW_HEIGHT,
    side,
  }));
}

/**
 * @param {PictureNode} from
 * @param {PictureNode} to
 * @param {boolean} isBroken
 * @returns {PictureEdge}
 */
function columnEdge(from, to, isBroken) {
  const x = (from.x + to.x) / 2;
  return {
    from,
    to,
    bends: [
      { ...from, x },
      { ...to, x },
    ],
    width: 1.5,
    kind: isBroken ? "broken" : "sound",
  };
}

/**
 * @param {Site} site
 * @param {number} document
 * @param {number} broken
 * @returns {NodeLook}
 */
function documentLook(site, document, broken) {
  const path = site.paths[document];
  const { directory: detail, name } = splitPath(path);
  const title = path || "/";
  return { kind: "page", name, detail, title, radius: 5.5, broken, opens: pageHref(path) };
}

/**
 * @param {Group} cause
 * @param {number} broken
 * @returns {NodeLook}
 */
function brokenTargetLook(cause, broken) {
  const label = cause.target?.name || cause.message;
  const { directory: detail, name } = splitPath(label);
  /** @type {import("./finding-filter.js").Scope} */
  const opens = { label, holds: (_, group) => group === cause };
  return { kind: "missing", name, detail, title: cause.message, radius: 7, broken, opens };
}
