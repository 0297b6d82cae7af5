// The names of the files that a tab has not sent yet. A page cannot reopen a file by itself, so
// after a reload it asks for them again. They are kept in sessionStorage, which no other tab sees.

const MOST_NAMED = 500;

/** @typedef {{ names: string[], unnamed: number }} Files */

export class Unfinished {
  /** @type {Files} What was unsent when the page was last left, and has not been added again. */
  earlier = { names: [], unnamed: 0 };
  #key;

  /** @param {string} owner An account's id, or a link's path. */
  constructor(owner) {
    this.#key = `unfinished ${owner}`;
    try {
      this.earlier = JSON.parse(sessionStorage.getItem(this.#key) ?? 'null') ?? this.earlier;
    } catch {
      // Storage is off.
    }
  }

  get count() {
    return this.earlier.names.length + this.earlier.unnamed;
  }

  /** @param {File[]} files Those that are not known by name are taken to be the unnamed ones. */
  noteAdded(files) {
    const { names, unnamed } = this.earlier;
    const added = new Set(files.map(({ name }) => name));
    const left = names.filter((name) => !added.has(name));
    const others = files.length - (names.length - left.length);
    this.earlier = { names: left, unnamed: Math.max(unnamed - Math.max(others, 0), 0) };
  }

  /** @param {string[]} unsent The names of this visit's files that are still to be sent. */
  save(unsent) {
    const all = [...this.earlier.names, ...unsent];
    const names = all.slice(0, MOST_NAMED);
    const unnamed = this.earlier.unnamed + all.length - names.length;
    try {
      if (names.length + unnamed === 0) sessionStorage.removeItem(this.#key);
      else sessionStorage.setItem(this.#key, JSON.stringify({ names, unnamed }));
    } catch {
      // Storage is off or full.
    }
  }

  clear() {
    this.earlier = { names: [], unnamed: 0 };
    this.save([]);
  }
}
