// Places nodes in a picture of a given width, in CSS pixels. `x` is 0 at the picture's centre.

/** @import { NodeLook, PictureNode, Point } from "./drawing.js" */

/**
 * @typedef {object} Layout
 * @property {PictureNode[]} nodes In the order in which they were given.
 * @property {(from: Point, to: Point) => [Point, Point]} bends The control points of an edge.
 */

/** Below this width, there is room for only one column of labels. */
const LEAST_WIDE_WIDTH = 600;
const ROW_HEIGHT = 36;
const LEAST_RING_HALF_HEIGHT = 210;
/** The room for the edges, to the left of a single column. */
const ARC_ROOM = 84;
/** What a node and the gaps around its label take of a row. */
const NODE_ROOM = 26;

/** @param {number} width */
export function isNarrow(width) {
  return width < LEAST_WIDE_WIDTH;
}

/**
 * `parts` run down the left of a ring and then down its right, evenly spaced in height so that their
 * labels never meet.
 * @param {{ parts: NodeLook[], top: NodeLook, bottom: NodeLook }} looks
 * @param {number} width
 * @returns {Layout}
 */
export function ringLayout({ parts, top, bottom }, width) {
  const onLeft = Math.ceil(parts.length / 2);
  const halfHeight = Math.max(LEAST_RING_HALF_HEIGHT, ((onLeft + 1) * ROW_HEIGHT) / 2);
  const ring = parts.map((look, index) => {
    const isLeft = index < onLeft;
    const [row, rows] = isLeft ? [index, onLeft] : [index - onLeft, parts.length - onLeft];
    const height = (2 * (row + 1)) / (rows + 1) - 1;
    const x = 0.21 * width * Math.sqrt(1 - height ** 2);
    return labelledOutwards(look, { x: isLeft ? -x : x, y: height * halfHeight }, width);
  });
  /** @param {Point} point */
  const inwardOf = ({ x, y }) => ({ x: x * 0.35, y: y * 0.55 });
  return {
    nodes: [
      ...ring,
      { ...top, x: 0, y: -halfHeight, side: "above", room: width / 2 },
      { ...bottom, x: 0, y: halfHeight, side: "below", room: width / 2 },
    ],
    bends: (from, to) => [inwardOf(from), inwardOf(to)],
  };
}

/**
 * @param {{ left: NodeLook[], centre: NodeLook, right: NodeLook[] }} looks
 * @param {number} width
 * @returns {Layout}
 */
export function columnLayout({ left, centre, right }, width) {
  const columnX = 0.19 * width;
  /** @type {(looks: NodeLook[], x: number) => PictureNode[]} */
  const column = (looks, x) =>
    looks.map((look, row) =>
      labelledOutwards(look, { x, y: (row - (looks.length - 1) / 2) * ROW_HEIGHT }, width),
    );
  return {
    nodes: [
      ...column(left, -columnX),
      { ...centre, x: 0, y: 0, side: "below", room: 2 * columnX - NODE_ROOM },
      ...column(right, columnX),
    ],
    bends: (from, to) => {
      // Nearer to the column than to the centre, so that the edges keep clear of its label.
      const x = (from.x + to.x) * 0.65;
      return [
        { x, y: from.y },
        { x, y: to.y },
      ];
    },
  };
}

/**
 * One node a row, with the edges as arcs beside them.
 * @param {NodeLook[]} looks
 * @param {number} width
 * @returns {Layout}
 */
export function stackLayout(looks, width) {
  const x = ARC_ROOM - width / 2;
  const room = width - ARC_ROOM - NODE_ROOM;
  return {
    nodes: looks.map((look, row) => ({ ...look, x, y: row * ROW_HEIGHT, side: "right", room })),
    bends: (from, to) => {
      const span = Math.abs(to.y - from.y) / (looks.length * ROW_HEIGHT);
      const bend = x - ARC_ROOM * (0.4 + 0.9 * span);
      return [
        { x: bend, y: from.y },
        { x: bend, y: to.y },
      ];
    },
  };
}

/**
 * @param {NodeLook} look
 * @param {Point} point
 * @param {number} width
 * @returns {PictureNode}
 */
function labelledOutwards(look, point, width) {
  const room = width / 2 - Math.abs(point.x) - NODE_ROOM;
  return { ...look, ...point, side: point.x < 0 ? "left" : "right", room };
}
