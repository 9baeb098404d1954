// Unpacks the JSON that the report carries. Documents are known by their index in `paths`.

/**
 * @typedef {object} Place One finding. A text that it lacks is empty.
 * @property {number} document
 * @property {string} path The document's, or that of a page that was removed.
 * @property {string} location `path:line:column`, or the path alone.
 * @property {string} help
 * @property {string} source The location in the file that the document was generated from.
 * @property {{ before: string, value: string, after: string }} excerpt Not every place of a
 *   widespread cause has one.
 */

/**
 * @typedef {object} Mistake One cause of findings. It has several groups if their messages differ,
 *   as with one fault on a different URL on each page.
 * @property {string} message
 * @property {string} extent Such as `11 links on 9 pages`.
 * @property {Group[]} groups
 */

/**
 * @typedef {object} Group The findings with one rule and message.
 * @property {string} rule
 * @property {"error" | "warning"} level
 * @property {string} message
 * @property {{ name: string, document?: number }} [target] Present if they are broken links. It has
 *   a document if only their fragment is wrong.
 * @property {Place[]} places
 * @property {Mistake} mistake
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
 * @property {PackedGraph} graph
 * @property {{ rules: Record<string, string>, mistakes: PackedMistake[], texts: string[] }} findings
 */

/**
 * @typedef {object} PackedGraph See `page_graph.rs`.
 * @property {[string, string[]][]} paths
 * @property {Record<number, string>} mounted
 * @property {number[]} assets
 * @property {string[]} links
 */

/** @typedef {Omit<Group, "places" | "mistake"> & { places: number[][] }} PackedGroup */
/** @typedef {Omit<Mistake, "groups"> & { groups: PackedGroup[] }} PackedMistake */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/**
 * @param {ReportData} data
 * @returns {Site}
 */
export function unpackSite({ graph, findings: { mistakes, texts } }) {
  const paths = graph.paths.flatMap(([directory, names]) => names.map((name) => directory + name));
  /** @type {(row: number[]) => Place} */
  const unpackPlace = ([document, line, column, ...indices]) => {
    const [help = "", source = "", before = "", value = "", after = "", ownPath = ""] = indices.map(
      (index) => texts[index],
    );
    const path = ownPath || paths[document];
    const file = ownPath || graph.mounted[document] || path || "/";
    const location = line > 0 ? `${file}:${line}:${column}` : file;
    return { document, path, location, help, source, excerpt: { before, value, after } };
  };
  const groups = mistakes.flatMap((packed) => {
    /** @type {Mistake} */
    const mistake = { ...packed, groups: [] };
    for (const group of packed.groups) {
      mistake.groups.push({ ...group, places: group.places.map(unpackPlace), mistake });
    }
    return mistake.groups;
  });
  const brokenLinks = new Uint32Array(paths.length);
  for (const { target, places } of groups) {
    if (target) for (const { document } of places) brokenLinks[document] += 1;
  }
  return {
    paths,
    assets: new Set(graph.assets),
    links: graph.links.map(decodeGaps),
    brokenLinks,
    groups,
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
