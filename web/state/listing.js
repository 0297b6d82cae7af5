// Loads a list from the API by its cursor. Lists of photos use collection.js instead.
import { call, messageOf } from '../api/client.js';
import { Observable } from './observable.js';

/**
 * The pages of a list that have been loaded so far.
 * @template Item
 */
export class Listing extends Observable {
  /** @type {Item[] | null} Null until the first page is in. */
  items = null;
  /** @type {string | null} */
  next = null;
  error = '';

  #path;
  #lastRequest = 0;

  /** @param {string} path With a query, if the list has more than one page. */
  constructor(path) {
    super();
    this.#path = path;
  }

  reload() {
    return this.#load(this.#path, []);
  }

  loadMore() {
    return this.#load(`${this.#path}&cursor=${this.next}`, this.items ?? []);
  }

  /** @type {(old: Item, changed: Item) => void} */
  replace(old, changed) {
    this.items = this.items?.map((item) => (item === old ? changed : item)) ?? null;
    this.changed();
  }

  /** @type {(path: string, kept: Item[]) => Promise<void>} */
  async #load(path, kept) {
    const request = ++this.#lastRequest;
    const outcome = await call('GET', path).then(
      ({ data, next }) => ({ items: [...kept, ...data], next: next ?? null, error: '' }),
      (problem) => ({ error: messageOf(problem) }),
    );
    if (request !== this.#lastRequest) return;
    Object.assign(this, outcome);
    this.changed();
  }
}
