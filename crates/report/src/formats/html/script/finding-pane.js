// The list of findings: those that pass the filters, or those behind the link that was chosen.

import { byId, html } from "./elements.js";
import { findingCard } from "./finding-card.js";
import {
  byMistake,
  chosenFindings,
  countFindings,
  filteredFindings,
  hasChoice,
} from "./finding-filter.js";
import { growingList } from "./growing-list.js";
import { CHOICE_KEYS, FILTER_KEYS, cleared, linkTo, toFindings, watchRoute } from "./route.js";
import { counted, grouped } from "./wording.js";

/** @import { Match } from "./finding-filter.js" */
/** @import { Site } from "./report-data.js" */

const FIRST_CAUSES = 50;
/** How many places a cause starts with when it is the only one shown. */
const FIRST_PLACES_ALONE = 20;

/**
 * @param {Site} site
 * @param {Record<string, string>} explanations By the rule's name.
 */
export function startFindingPane(site, explanations) {
  watchRoute([...FILTER_KEYS, ...CHOICE_KEYS], (route) => {
    const isChoice = hasChoice(route);
    const matches = isChoice ? chosenFindings(site, route) : filteredFindings(site, route);
    const causes = byMistake(matches);
    byId("findings", HTMLElement).classList.toggle("has-choice", isChoice);
    byId("tally", HTMLElement).textContent = tally(site, causes);
    byId("scope", HTMLElement).replaceChildren(...waysOut(route));

    const rules = new Set(matches.map(({ group }) => group.rule));
    const isOneRule = rules.size === 1 && (isChoice || route.has("rule"));
    const explanation = isOneRule ? explanations[matches[0].group.rule] : "";
    byId("explanation", HTMLElement).replaceChildren(...withCodeSpans(explanation));

    const firstPlaces = causes.length === 1 ? FIRST_PLACES_ALONE : 1;
    byId("groups", HTMLElement).replaceChildren(
      growingList(causes, { first: FIRST_CAUSES, noun: "cause" }, (cause) =>
        findingCard(site, cause, firstPlaces),
      ),
    );
  });
}

/**
 * @param {Site} site
 * @param {Match[][]} causes
 */
function tally(site, causes) {
  const [count, total] = [countFindings(causes.flat()), countFindings(site.groups)];
  if (total === 0) return "Nothing to fix.";
  const share = count < total ? `${grouped(count)} of ` : "";
  return `${share}${counted(total, "finding")}, ${counted(causes.length, "cause")}`;
}

/**
 * The links that show more of the findings again.
 * @param {URLSearchParams} route
 */
function waysOut(route) {
  /** @type {(text: string, keys: string[]) => HTMLElement} */
  const pill = (text, keys) =>
    linkTo(toFindings(cleared(keys)), html("a", { class: "pill" }, text));
  if (hasChoice(route)) return [pill("Back to the list", [])];
  const file = route.get("file");
  const pills = file === null ? [] : [pill(`${file || "/"} ×`, ["file"])];
  if (FILTER_KEYS.some((key) => route.has(key))) pills.push(pill("Clear filters", FILTER_KEYS));
  return pills;
}

/** @param {string} text Has code between backticks. */
function withCodeSpans(text) {
  if (text === "") return [];
  return text.split("`").map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}
