// Numbers and paths as they are shown.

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
 * Cuts out the middle, since names that lie side by side differ at either end.
 * @param {string} text
 * @param {number} most
 */
export function shortened(text, most) {
  const characters = [...text];
  if (characters.length <= most) return text;
  const kept = Math.floor((most - 1) / 2);
  return [...characters.slice(0, kept), "…", ...characters.slice(-kept)].join("");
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
