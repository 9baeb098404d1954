// Selects the findings that the route asks for.

import { CHOICE_KEYS } from "./route.js";
import { wordsOf } from "./wording.js";

/** @import { Group, Mistake, Place, Site } from "./report-data.js" */

/**
 * @typedef {object} Match A group, with those of its places that were asked for.
 * @property {Group} group
 * @property {Place[]} places
 */

/** @type {WeakMap<Place, string>} */
const searchTexts = new WeakMap();

/** @param {URLSearchParams} route */
export function hasChoice(route) {
  return CHOICE_KEYS.some((key) => route.has(key));
}

/**
 * The findings that pass the route's filters. Every word of the search must occur, in the cause's
 * text or in the place's.
 * @param {Site} site
 * @param {URLSearchParams} route
 * @param {import("./route.js").RouteChanges} [instead] Filters to apply in place of the route's.
 */
export function filteredFindings(site, route, instead = {}) {
  /** @param {string} key */
  const filter = (key) => (key in instead ? instead[key] : route.get(key));
  const [level, rule, folder, file] = ["level", "rule", "folder", "file"].map(filter);
  // A relative link is found by its target, however deep the page that has it lies.
  const words = wordsOf(filter("search") ?? "").map((word) => word.replace(/^(\.\.?\/)+(?=.)/, ""));
  return selectFindings(site, (group) => {
    if ((level && group.level !== level) || (rule && group.rule !== rule)) return [];
    const heading = `${group.rule} ${group.message} ${group.target?.name ?? ""}`.toLowerCase();
    const wanted = words.filter((word) => !heading.includes(word));
    return group.places.filter(
      (place) =>
        isWithin(place.path, { folder, file }) &&
        wanted.every((word) => searchText(place).includes(word)),
    );
  });
}

/**
 * The findings that the route's choice names.
 * @param {Site} site
 * @param {URLSearchParams} route
 */
export function chosenFindings(site, route) {
  const [cause, reaching] = [route.get("cause"), route.get("reaching")];
  const scope = { folder: route.get("missing-from"), file: route.get("on") };
  return selectFindings(site, ({ message, mistake, target, places }) => {
    const reached = target?.document === undefined ? null : site.paths[target.document];
    if (cause !== null && message !== cause && mistake.message !== cause) return [];
    if (reaching !== null && reached !== reaching) return [];
    if (scope.folder !== null && (!target || reached !== null)) return [];
    // The picture knows a link by its page, also if it is written in a file that the page includes.
    return places.filter((place) => isWithin(site.paths[place.document], scope));
  });
}

/**
 * The matches of each mistake together, in the same order.
 * @param {Match[]} matches
 */
export function byMistake(matches) {
  /** @type {Map<Mistake, Match[]>} */
  const bundles = new Map(matches.map(({ group }) => [group.mistake, []]));
  for (const match of matches) bundles.get(match.group.mistake)?.push(match);
  return [...bundles.values()];
}

/** @param {{ places: Place[] }[]} groups */
export function countFindings(groups) {
  return groups.reduce((sum, group) => sum + group.places.length, 0);
}

/**
 * @param {Site} site
 * @param {(group: Group) => Place[]} placesOf
 * @returns {Match[]}
 */
function selectFindings(site, placesOf) {
  return site.groups
    .map((group) => ({ group, places: placesOf(group) }))
    .filter((match) => match.places.length > 0);
}

/**
 * @param {string} path
 * @param {{ folder: string | null, file: string | null }} scope
 */
function isWithin(path, { folder, file }) {
  if (file !== null && path !== file) return false;
  return !folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/**
 * The text around a value is left out. Few places have it, so the counts would be wrong.
 * @param {Place} place
 */
function searchText(place) {
  let text = searchTexts.get(place);
  if (text === undefined) {
    text = `${place.location} ${place.source} ${place.help} ${place.excerpt.value}`.toLowerCase();
    searchTexts.set(place, text);
  }
  return text;
}
