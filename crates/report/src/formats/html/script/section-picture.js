// Lays out a directory: its parts on a ring, the rest of the site at the top, and what is missing at
// the bottom. Parts are evenly spaced in height, so their labels never meet.

import { pageHref, routedBatch, sectionHref } from "./route.js";
import { linksBetween, partsOf } from "./section-graph.js";
import { counted } from "./wording.js";

/** @import { NodeLook, Picture, PictureEdge, PictureNode, Point } from "./drawing.js" */
/** @import { Site } from "./report-data.js" */
/** @import { Part } from "./section-graph.js" */

const MOST_PARTS = 26;
/** Of the links that work, all but the strongest are faint, or they would make a blot. */
const MOST_SOUND_EDGES = 70;
const RING_HALF_WIDTH = 175;
const LEAST_RING_HALF_HEIGHT = 220;
const RING_ROW_HEIGHT = 38;

/**
 * @param {Site} site
 * @param {string} directory
 * @returns {Picture}
 */
export function sectionPicture(site, directory) {
  const batch = routedBatch(partsOf(site, directory), "from", MOST_PARTS);
  const parts = batch.items.toSorted((left, right) => left.documents[0] - right.documents[0]);
  const halfHeight = Math.max(
    LEAST_RING_HALF_HEIGHT,
    ((Math.ceil(parts.length / 2) + 1) * RING_ROW_HEIGHT) / 2,
  );
  const largest = Math.max(...parts.map((part) => part.documents.length));
  /** @type {PictureNode[]} */
  const nodes = [
    ...parts.map((part, index) => ({
      ...partLook(site, part, directory, largest),
      ...ringPlace(index, parts.length, halfHeight),
    })),
    { ...elsewhereLook(site, parts), x: 0, y: -halfHeight, side: "above" },
    { ...missingLook(parts), x: 0, y: halfHeight, side: "below" },
  ];
  const edges = ringEdges(linksBetween(site, parts), nodes);
  /** @param {PictureNode} node */
  const isLinked = (node) => edges.some(({ from, to }) => from === node || to === node);
  return {
    nodes: nodes.filter((node, index) => index < parts.length || isLinked(node)),
    edges,
    lists: [{ noun: "Sections and pages", batch }],
    captions: [],
  };
}

/**
 * Down the left side, then down the right.
 * @param {number} index
 * @param {number} count
 * @param {number} halfHeight
 * @returns {Point & { side: "left" | "right" }}
 */
function ringPlace(index, count, halfHeight) {
  const onLeft = Math.ceil(count / 2);
  const isLeft = index < onLeft;
  const [row, rows] = isLeft ? [index, onLeft] : [index - onLeft, count - onLeft];
  const height = (2 * (row + 1)) / (rows + 1) - 1;
  const x = RING_HALF_WIDTH * Math.sqrt(1 - height ** 2);
  return { x: isLeft ? -x : x, y: height * halfHeight, side: isLeft ? "left" : "right" };
}

/**
 * @param {ReturnType<typeof linksBetween>} links
 * @param {PictureNode[]} nodes
 * @returns {PictureEdge[]}
 */
function ringEdges(links, nodes) {
  const sound = links.filter((link) => link.broken === 0).sort((a, b) => b.pairs - a.pairs);
  const faint = new Set(sound.slice(MOST_SOUND_EDGES));
  const scale = Math.log(Math.max(20, ...links.map((link) => link.broken || link.pairs)));
  return links.map((link) => ({
    from: nodes[link.from],
    to: nodes[link.to],
    bends: [inwardOf(nodes[link.from]), inwardOf(nodes[link.to])],
    width: 1.3 + (2.2 * Math.log(link.broken || link.pairs)) / scale,
    kind: link.broken > 0 ? "broken" : faint.has(link) ? "faint" : "sound",
  }));
}

/** @param {Point} point */
function inwardOf({ x, y }) {
  return { x: x * 0.35, y: y * 0.55 };
}

/**
 * @param {Site} site
 * @param {Part} part
 * @param {string} directory
 * @param {number} largest
 * @returns {NodeLook}
 */
function partLook(site, { path, documents, broken }, directory, largest) {
  const name = path.slice(directory.length) || "/";
  if (documents.length === 1) {
    const title = path || "/";
    return { kind: "page", name, detail: "", title, radius: 5.5, broken, opens: pageHref(path) };
  }
  const detail = counted(documents.filter((document) => !site.assets.has(document)).length, "page");
  const radius = 7 + 8 * Math.sqrt(documents.length / largest);
  const title = `${path}, ${detail}`;
  return { kind: "section", name, detail, title, radius, broken, opens: sectionHref(path) };
}

/**
 * @param {Site} site
 * @param {Part[]} parts
 * @returns {NodeLook}
 */
function elsewhereLook(site, parts) {
  const shown = new Set(parts.flatMap((part) => part.documents));
  const others = site.paths.filter((_, page) => !shown.has(page) && !site.assets.has(page));
  const [name, detail] = ["Rest of the site", counted(others.length, "page")];
  const title = `${name}, ${detail}`;
  return { kind: "elsewhere", name, detail, title, radius: 10, broken: 0, opens: null };
}

/**
 * @param {Part[]} parts
 * @returns {NodeLook}
 */
function missingLook(parts) {
  const name = "Missing targets";
  const shown = new Set(parts.flatMap((part) => part.documents));
  /** @type {import("./finding-filter.js").Scope} */
  const opens = {
    label: name,
    holds: (place, { target }) =>
      target !== undefined && target.document === undefined && shown.has(place.document),
  };
  return { kind: "missing", name, detail: "", title: name, radius: 10, broken: 0, opens };
}
