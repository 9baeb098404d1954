// Unpacks the JSON that the report carries. Documents are known by their index in `paths`.

/**
 * @typedef {object} Place One finding. A text that it lacks is empty.
 * @property {number} document
 * @property {string} location `path:line:column`, or the path alone.
 * @property {string} help
 * @property {string} source The location in the file that the document was generated from.
 * @property {{ before: string, value: string, after: string }} excerpt Not every place of a
 *   widespread cause has one.
 */

/**
 * @typedef {object} Group The findings of one cause.
 * @property {string} rule
 * @property {"error" | "warning"} level
 * @property {string} message
 * @property {"link" | "place"} noun What one of its findings is on.
 * @property {{ name: string, document?: number }} [target] Present if they are broken links. It has
 *   a document if only their fragment is wrong.
 * @property {Place[]} places
 */

/**
 * @typedef {object} Site
 * @property {string[]} paths
 * @property {Set<number>} assets The documents that are not pages.
 * @property {number[][]} links For each document, the other pages that it links to.
 * @property {Uint32Array} brokenLinks For each document, how many broken links are written in it.
 * @property {Group[]} groups The worst come first.
 */

/**
 * @typedef {object} ReportData
 * @property {string} site
 * @property {string} rootPath The path of the site's URL.
 * @property {string[]} advice
 * @property {string[]} unreadable
 * @property {string[]} fixed
 * @property {{ paths: [string, string[]][], assets: number[], links: string[] }} graph
 * @property {{ rules: Record<string, string>, groups: PackedGroup[], texts: string[] }} findings
 */

/** @typedef {Omit<Group, "places"> & { places: number[][] }} PackedGroup */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/**
 * @param {ReportData} data
 * @returns {Site}
 */
export function unpackSite({ graph, findings: { groups, texts } }) {
  const paths = graph.paths.flatMap(([directory, names]) => names.map((name) => directory + name));
  /** @type {(row: number[]) => Place} */
  const unpackPlace = ([document, line, column, help, source, before, value, after]) => ({
    document,
    location: (paths[document] || "/") + (line > 0 ? `:${line}:${column}` : ""),
    help: texts[help] ?? "",
    source: texts[source] ?? "",
    excerpt: { before: texts[before] ?? "", value: texts[value] ?? "", after: texts[after] ?? "" },
  });
  const unpacked = groups.map((group) => ({ ...group, places: group.places.map(unpackPlace) }));
  const brokenLinks = new Uint32Array(paths.length);
  for (const { target, places } of unpacked) {
    if (target) for (const { document } of places) brokenLinks[document] += 1;
  }
  return {
    paths,
    assets: new Set(graph.assets),
    links: graph.links.map(decodeGaps),
    brokenLinks,
    groups: unpacked,
  };
}

/**
 * The reverse of `encode_gaps` in `page_graph.rs`.
 * @param {string} text
 */
function decodeGaps(text) {
  const numbers = [];
  let number = 0;
  let shift = 0;
  for (const character of text) {
    const digit = DIGITS.indexOf(character);
    number += (digit % 32) << shift;
    shift = digit < 32 ? 0 : shift + 5;
    if (digit < 32) numbers.push(number);
  }
  return numbers;
}
