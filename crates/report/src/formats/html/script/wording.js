// Numbers and paths as they are shown, and words as they are typed.

/**
 * `1,204`.
 * @param {number} count
 */
export function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * `1 link`, `1,204 links`.
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The words of a search, in lower case.
 * @param {string} search
 */
export function wordsOf(search) {
  return search.toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * The directory, with its slash, and the rest. An index page is known by its directory's name, so
 * that stays with the rest.
 * @param {string} path
 */
export function splitPath(path) {
  const start = path.replace(/\/(index\.html?)?$/, "").lastIndexOf("/") + 1;
  return { directory: path.slice(0, start), name: path.slice(start) || "/" };
}

/**
 * `a/b/c.html` as `a/`, `b/` and `c.html`.
 * @param {string} path
 */
export function stepsOf(path) {
  return path.split(/(?<=\/)/).filter(Boolean);
}
