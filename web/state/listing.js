// Loads a list from the API by its cursor. Lists of photos use collection.js instead.
import { call } from '../api/client.js';
import { Resource } from './resource.js';

/**
 * @template Item
 * @typedef {{ items: Item[], next: string | null, pages: number }} Loaded
 */

/**
 * The pages of a list that have been loaded so far. Loading it again keeps their number. Its path
 * needs a query if it has more than one page.
 * @template Item
 * @extends {Resource<Loaded<Item>>}
 */
export class Listing extends Resource {
  #pagesWanted = 1;

  /** Null until the first page is in. */
  get items() {
    return this.data?.items ?? null;
  }

  get next() {
    return this.data?.next ?? null;
  }

  loadMore() {
    this.#pagesWanted = (this.data?.pages ?? 0) + 1;
    return this.take(this.fetch(this.data));
  }

  /** @param {Item & { id: string }} changed It takes the place of the item with its id. */
  replace(changed) {
    if (!this.data) return;
    const items = /** @type {(typeof changed)[]} */ (this.data.items);
    this.set({ ...this.data, items: items.map((it) => (it.id === changed.id ? changed : it)) });
  }

  /**
   * @protected
   * @param {Loaded<Item> | null} [kept] The pages to go on from.
   */
  async fetch(kept) {
    let { items, next, pages } = kept ?? { items: [], next: null, pages: 0 };
    for (; pages < this.#pagesWanted && (next || pages === 0); pages += 1) {
      const answer = await call('GET', next ? `${this.path}&cursor=${next}` : this.path);
      items = [...items, ...answer.data];
      next = answer.next ?? null;
    }
    return { items, next, pages };
  }
}
