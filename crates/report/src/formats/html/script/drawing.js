// Turns placed nodes and edges into SVG. The origin is the picture's centre.

import { svg } from "./elements.js";
import { grouped, shortened } from "./wording.js";

/** @import { Scope } from "./finding-filter.js" */
/** @typedef {{ x: number, y: number }} Point */

/**
 * @typedef {object} NodeLook
 * @property {"section" | "page" | "missing" | "elsewhere"} kind
 * @property {string} name
 * @property {string} detail A second line under the name.
 * @property {string} title In full, for the tooltip and for screen readers.
 * @property {number} radius
 * @property {number} broken How many broken links to mark it with.
 * @property {string | Scope | null} opens The address of another picture, or some findings.
 */

/** @typedef {NodeLook & Point & { side: keyof typeof LABEL_PLACES }} PictureNode */

/**
 * @typedef {object} PictureEdge
 * @property {PictureNode} from
 * @property {PictureNode} to
 * @property {[Point, Point]} bends The control points of its curve.
 * @property {number} width
 * @property {"sound" | "faint" | "broken"} kind A faint one is sound, but weak among many.
 */

/**
 * @typedef {object} Picture
 * @property {PictureNode[]} nodes
 * @property {PictureEdge[]} edges
 * @property {{ noun: string, batch: import("./route.js").Batch }[]} lists What it shows a part of.
 * @property {(Point & { text: string })[]} captions
 */

const LEAST_HALF_WIDTH = 330;
/** Labels are not measured, so that the layout does not depend on the fonts at hand. */
const CHARACTER_WIDTH = 7.2;
const LABEL_GAP = 8;
const LONGEST_NAME = 27;
const LONGEST_DETAIL = 32;

/** For each side of a node: the direction of its label, and the baseline of the label's first line. */
const LABEL_PLACES = {
  left: { x: -1, y: 0, baseline: -2, anchor: "end" },
  right: { x: 1, y: 0, baseline: -2, anchor: "start" },
  above: { x: 0, y: -1, baseline: -13, anchor: "middle" },
  below: { x: 0, y: 1, baseline: 9, anchor: "middle" },
};

/**
 * @param {Picture} picture
 * @param {(scope: Scope) => void} showFindings
 */
export function draw({ nodes, edges, captions }, showFindings) {
  // Broken links go last, so that nothing covers them.
  const ordered = edges.toSorted(
    (a, b) => Number(a.kind === "broken") - Number(b.kind === "broken"),
  );
  const lines = ordered.map(drawEdge);
  const root = svg(
    "svg",
    { viewBox: viewBoxAround(nodes, captions), role: "group", "aria-label": "Link graph" },
    ...captions.map(({ x, y, text }) => svg("text", { class: "caption", x, y }, text)),
    ...lines,
  );
  /** @param {PictureNode | null} node */
  const trace = (node) => {
    root.classList.toggle("tracing", node !== null);
    ordered.forEach(({ from, to }, index) => {
      lines[index].classList.toggle("traced", from === node || to === node);
    });
  };
  for (const node of nodes) {
    const element = drawNode(node, showFindings);
    element.addEventListener("pointerenter", () => trace(node));
    element.addEventListener("focus", () => trace(node));
    element.addEventListener("pointerleave", () => trace(null));
    element.addEventListener("blur", () => trace(null));
    root.append(element);
  }
  return root;
}

/**
 * @param {PictureNode[]} nodes
 * @param {Point[]} captions
 */
function viewBoxAround(nodes, captions) {
  const reaches = nodes.map((node) => {
    const { name, detail, mark } = labelTexts(node);
    const characters = Math.max(name.length, (detail + mark).length);
    return Math.abs(node.x) + node.radius + LABEL_GAP + characters * CHARACTER_WIDTH;
  });
  const halfWidth = Math.max(LEAST_HALF_WIDTH, ...reaches);
  const top = Math.min(0, ...nodes.map(({ y }) => y - 46), ...captions.map(({ y }) => y - 24));
  const bottom = Math.max(0, ...nodes.map(({ y }) => y + 50));
  return [-halfWidth, top, 2 * halfWidth, bottom - top].join(" ");
}

/** @param {PictureEdge} edge */
function drawEdge({ from, to, bends: [first, second], width, kind }) {
  const angle = Math.atan2(second.y - to.y, second.x - to.x);
  /** @type {(distance: number, turn: number) => string} */
  const nearEnd = (distance, turn) =>
    `${to.x + distance * Math.cos(angle + turn)},${to.y + distance * Math.sin(angle + turn)}`;
  const [tip, base] = [to.radius + 2, to.radius + 9];
  const curve = `M${from.x},${from.y} C${first.x},${first.y} ${second.x},${second.y}`;
  return svg(
    "g",
    { class: `edge ${kind}` },
    svg("path", { d: `${curve} ${nearEnd(base, 0)}`, "stroke-width": width }),
    svg("polygon", {
      points: `${nearEnd(tip, 0)} ${nearEnd(base, 3.5 / base)} ${nearEnd(base, -3.5 / base)}`,
    }),
  );
}

/**
 * @param {PictureNode} node
 * @param {(scope: Scope) => void} showFindings
 */
function drawNode(node, showFindings) {
  const { kind, title, radius, broken, opens } = node;
  const label = broken > 0 ? `${title}, ${grouped(broken)} broken` : title;
  const element = svg(
    opens === null ? "g" : "a",
    {
      class: `node ${kind}${broken > 0 ? " broken" : ""}`,
      transform: `translate(${node.x},${node.y})`,
      "aria-label": label,
    },
    svg("title", {}, label),
    svg("circle", { class: "halo", r: radius + 5 }),
    svg("circle", { class: "dot", r: radius }),
    kind === "missing" ? svg("path", { d: "M-3,-3 3,3 M-3,3 3,-3" }) : null,
    drawLabel(node),
  );
  if (typeof opens === "string") {
    element.setAttribute("href", opens);
  } else if (opens !== null) {
    // An address makes it a link for the keyboard too, but the picture must stay as it is.
    element.setAttribute("href", "#findings");
    element.addEventListener("click", (event) => {
      event.preventDefault();
      showFindings(opens);
    });
  }
  return element;
}

/** @param {PictureNode} node */
function drawLabel(node) {
  const { radius, side } = node;
  const { name, detail, mark } = labelTexts(node);
  const place = LABEL_PLACES[side];
  const x = place.x * (radius + LABEL_GAP);
  const y =
    place.y * (radius + LABEL_GAP) + place.baseline + (detail || mark || place.y > 0 ? 0 : 6);
  return svg(
    "text",
    { x, y, "text-anchor": place.anchor },
    svg("tspan", { class: "name" }, name),
    svg("tspan", { class: "detail", x, dy: 13 }, detail, svg("tspan", { class: "mark" }, mark)),
  );
}

/** @param {NodeLook} node */
function labelTexts({ name, detail, broken }) {
  const mark = broken > 0 ? `${detail && " · "}${grouped(broken)} broken` : "";
  return {
    name: shortened(name, LONGEST_NAME),
    detail: shortened(detail, LONGEST_DETAIL - mark.length),
    mark,
  };
}
