// A list that makes its rows only as they are asked for.

import { html } from "./elements.js";
import { counted } from "./wording.js";

const ROWS_PER_STEP = 50;

/**
 * @template Item
 * @param {Item[]} items
 * @param {{ first: number, noun: string }} options How many rows to start with, and what one is.
 * @param {(item: Item, index: number) => Node | string} render
 */
export function growingList(items, { first, noun }, render) {
  const list = html("ul", {});
  const more = html("button", { class: "more" });
  /** @param {number} count */
  const grow = (count) => {
    const start = list.childElementCount;
    const rows = items
      .slice(start, start + count)
      .map((item, index) => html("li", { tabindex: -1 }, render(item, start + index)));
    list.append(...rows);
    const left = items.length - list.childElementCount;
    more.textContent = counted(left, `more ${noun}`);
    if (left === 0) more.remove();
    return rows;
  };
  const whole = html("div", { class: "growing" }, list, more);
  // The button moves or goes, so the keyboard carries on from the first new row.
  more.addEventListener("click", () => grow(ROWS_PER_STEP)[0].focus({ preventScroll: true }));
  grow(first);
  return whole;
}
