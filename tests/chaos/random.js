import { createHash } from 'node:crypto';

/** Choices that follow from a seed, which is any text. */
export class Random {
  #drawn = 0;

  constructor(seed) {
    this.seed = seed;
  }

  below(limit) {
    const digest = createHash('sha256')
      .update(`${this.seed} ${this.#drawn++}`)
      .digest();
    return digest.readUInt32BE() % limit;
  }

  pick(items) {
    return items[this.below(items.length || 1)];
  }

  /** One key of {key: weight}. */
  weighted(weights) {
    return this.pick(Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key)));
  }
}
