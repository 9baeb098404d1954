// Small sites and URLs from a few names, so that rules, files and links often meet.

/** @import { Random } from "./random.js" */

export const NAMES = ["a", "b", "old", "new", "v1.2", "12"];

const ENDINGS = ["", "", "", "/", "/", ".html", "/index.html", "/index", ".html/", ".png"];

/**
 * A path of one to three names, with no ending.
 * @param {Random} random
 */
export function barePath(random) {
  return random.list(1, random.pick([1, 2, 2, 3]), () => `/${random.pick(NAMES)}`).join("");
}

/**
 * The paths of a site's files from its root.
 * @param {Random} random
 */
export function siteFiles(random) {
  const files = random.list(20, 40, () => {
    return barePath(random).slice(1) + random.pick([".html", ".html", "/index.html", ".png"]);
  });
  const optional = ["404.html", "a/404.html", "LICENSE", "café.html"];
  return [...new Set(["index.html", ...files, ...optional.filter(() => random.chance(0.6))])];
}

/**
 * A URL path that is often some spelling of one of `files`.
 * @param {Random} random
 * @param {string[]} files
 */
export function urlPath(random, files) {
  if (random.chance(0.04)) return random.pick(["/", "/index.html", "/index"]);
  const file = `/${random.pick(files)}`;
  if (random.chance(0.2)) return encodeURI(file);
  const name = random.chance(0.4) ? file.replace(/(\/index)?\.\w+$/, "") : barePath(random);
  return encodeURI((name || "/a") + random.pick(ENDINGS));
}
