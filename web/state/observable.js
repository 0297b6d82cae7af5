// The base class of all state that components subscribe to.

/** State that lives outside the components, which follow it with `useChanges`. */
export class Observable {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /**
   * @param {() => void} listener
   * @returns {() => void} Ends the subscription.
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** @protected */
  changed() {
    for (const listener of this.#listeners) listener();
  }
}
