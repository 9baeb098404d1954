// Chooses the findings that the reader asks for.

/** @import { Group, Place } from "./report-data.js" */

/**
 * @typedef {object} Scope The findings of some part of the picture.
 * @property {string} label
 * @property {(place: Place, group: Group) => boolean} holds
 */

/**
 * The groups that have a match, each with only its matching places. An empty choice matches all.
 * Every word of the search must occur, in the group's text or in the place's.
 * @param {Group[]} groups
 * @param {{ level?: string, rule?: string, search?: string, scope?: Scope }} choices
 * @returns {Group[]}
 */
export function filterGroups(groups, { level, rule, search = "", scope }) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return groups
    .filter((group) => (!level || group.level === level) && (!rule || group.rule === rule))
    .map((group) => {
      const heading = `${group.rule} ${group.message}`.toLowerCase();
      const wanted = words.filter((word) => !heading.includes(word));
      const places = group.places.filter(
        (place) => (!scope || scope.holds(place, group)) && mentionsAll(place, wanted),
      );
      return { ...group, places };
    })
    .filter((group) => group.places.length > 0);
}

/** @param {Group[]} groups */
export function countFindings(groups) {
  return groups.reduce((sum, group) => sum + group.places.length, 0);
}

/**
 * @param {Place} place
 * @param {string[]} words In lower case.
 */
function mentionsAll({ location, source, help, excerpt: { before, value, after } }, words) {
  if (words.length === 0) return true;
  const text = `${location} ${source} ${help} ${before}${value}${after}`.toLowerCase();
  return words.every((word) => text.includes(word));
}
