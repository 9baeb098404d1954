// The list of findings and its controls.

import { byId, html } from "./elements.js";
import { findingCard } from "./finding-card.js";
import { countFindings, filterGroups } from "./finding-filter.js";
import { growingList } from "./growing-list.js";
import { counted, grouped } from "./wording.js";

/** @import { Scope } from "./finding-filter.js" */
/** @import { Group, Site } from "./report-data.js" */

export class FindingPane {
  #search = byId("search", HTMLInputElement);
  #level = byId("level", HTMLSelectElement);
  #rule = byId("rule", HTMLSelectElement);
  #scopeButton = byId("scope", HTMLButtonElement);
  /** @type {Scope | undefined} */
  #scope;
  #site;
  #explanations;

  /**
   * @param {Site} site
   * @param {Record<string, string>} explanations By the rule's name.
   */
  constructor(site, explanations) {
    this.#site = site;
    this.#explanations = explanations;
    this.#level.append(...countedOptions(site.groups, (group) => group.level));
    this.#rule.append(...countedOptions(site.groups, (group) => group.rule));
    for (const control of [this.#search, this.#level, this.#rule]) {
      control.addEventListener("input", () => this.#render());
    }
    this.#scopeButton.addEventListener("click", () => this.showOnly(undefined));
    this.#render();
  }

  /**
   * Shows all that is in `scope`, which an earlier search or filter would partly hide.
   * @param {Scope | undefined} scope
   */
  showOnly(scope) {
    this.#scope = scope;
    this.#search.value = this.#level.value = this.#rule.value = "";
    this.#render();
    byId("findings-heading", HTMLElement).focus();
  }

  #render() {
    const [level, rule, search] = [this.#level.value, this.#rule.value, this.#search.value];
    const groups = filterGroups(this.#site.groups, { level, rule, search, scope: this.#scope });
    const [count, total] = [countFindings(groups), countFindings(this.#site.groups)];
    const share = count < total ? `${grouped(count)} of ` : "";
    byId("tally", HTMLElement).textContent =
      total === 0
        ? "Nothing to fix."
        : `${share}${counted(total, "finding")}, ${counted(groups.length, "cause")}`;

    this.#scopeButton.hidden = !this.#scope;
    this.#scopeButton.textContent = this.#scope ? `${this.#scope.label} ×` : "";

    const explanation = byId("explanation", HTMLElement);
    explanation.hidden = !rule;
    explanation.replaceChildren(...withCodeSpans(this.#explanations[rule] ?? ""));

    byId("groups", HTMLElement).replaceChildren(
      growingList(groups, { first: 50, noun: "cause" }, (group) => findingCard(this.#site, group)),
    );
  }
}

/**
 * @param {Group[]} groups
 * @param {(group: Group) => string} valueOf
 */
function countedOptions(groups, valueOf) {
  return [...new Set(groups.map(valueOf))].map((value) => {
    const count = countFindings(groups.filter((group) => valueOf(group) === value));
    return html("option", { value }, `${value} (${grouped(count)})`);
  });
}

/** @param {string} text Has code between backticks. */
function withCodeSpans(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}
