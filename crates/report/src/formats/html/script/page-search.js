// Ranks pages by how well they match what was typed: words, a path or a URL.

import { splitPath, wordsOf } from "./wording.js";

/**
 * The pages that match, best first.
 * @param {string[]} paths
 * @param {string} typed
 * @param {string} rootPath The path of the site's URL.
 */
export function searchPages(paths, typed, rootPath) {
  const address = addressOf(typed.trim(), rootPath);
  const files = [typed.trim(), ...filesFor(address), ...filesFor(percentDecoded(address))];
  const query = percentDecoded(address).toLowerCase();
  const lowerFiles = files.map((file) => file.toLowerCase());
  const words = wordsOf(query);

  /** @type {((page: { path: string, lower: string }) => boolean)[]} From best to worst. */
  const tests = [
    ({ path }) => files.includes(path),
    ({ lower }) => lowerFiles.includes(lower),
    ({ lower }) => lowerFiles.some((file) => endsWithSteps(lower, file)),
    // Something unknown leads up to the site, as in a path on disk. Any index page would match the
    // root's.
    ({ lower }) => lower !== "index.html" && lowerFiles.some((file) => endsWithSteps(file, lower)),
    ({ lower }) => lower.includes(query) && splitPath(lower).name.split(/[./]/).includes(query),
    ({ lower }) => lower.includes(query) && splitPath(lower).name.startsWith(query),
    ({ lower }) => lower.includes(query) && splitPath(lower).name.includes(query),
    ({ lower }) => words.every((word) => lower.includes(word)),
  ];
  return paths
    .map((path) => {
      const page = { path, lower: path.toLowerCase() };
      return { path, rank: tests.findIndex((test) => test(page)) };
    })
    .filter(({ rank }) => rank >= 0)
    .sort((left, right) => left.rank - right.rank || distance(left.path) - distance(right.path))
    .map(({ path }) => path);

  /**
   * Of equal matches, the best has the least that was not typed.
   * @param {string} path
   */
  function distance(path) {
    return Math.abs(path.length - query.length);
  }
}

/**
 * What was typed as a path from the site's root: without origin, query, fragment or `:LINE:COLUMN`.
 * @param {string} typed
 * @param {string} rootPath
 */
function addressOf(typed, rootPath) {
  const path = typed
    .replace(/^([a-z]+:)?\/\/[^/?#]*/i, "")
    .replace(/[?#].*/, "")
    .replace(/(:\d+){1,2}$/, "");
  return `${path}/`.startsWith(rootPath) ? path.slice(rootPath.length) : path.replace(/^\.?\//, "");
}

/**
 * The files that a host may serve at `address`.
 * @param {string} address
 */
function filesFor(address) {
  if (address === "" || address.endsWith("/")) return [address, `${address}index.html`];
  return [address, `${address}.html`, `${address}/`, `${address}/index.html`];
}

/**
 * @param {string} path
 * @param {string} end
 */
function endsWithSteps(path, end) {
  return end !== "" && path.endsWith(end) && path[path.length - end.length - 1] === "/";
}

/** @param {string} text */
function percentDecoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
