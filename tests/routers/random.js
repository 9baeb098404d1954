// Seeded choices, so that every run makes the same sites.

export class Random {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed >>> 0;
  }

  /** A number from 0 up to 1, by a linear congruential generator. */
  next() {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  /** @param {number} probability */
  chance(probability) {
    return this.next() < probability;
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  pick(items) {
    return items[Math.floor(this.next() * items.length)];
  }

  /**
   * From `least` to `most` results of `make`.
   * @template T
   * @param {number} least
   * @param {number} most
   * @param {() => T} make
   */
  list(least, most, make) {
    return Array.from({ length: least + Math.floor(this.next() * (most - least + 1)) }, make);
  }
}
