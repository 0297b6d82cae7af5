// Keeps one album's data up to date while its page is open.
import { call, messageOf, Problem } from '../api/client.js';
import { changes } from '../state/changes.js';
import { Observable } from '../state/observable.js';

/** @import { Album } from './types.js' */

const DEBOUNCE_MS = 400;

/** An album that is fetched again whenever photos change, since its count and cover may too. */
export class FollowedAlbum extends Observable {
  /** @type {Album | null} */
  data = null;
  /** It has been deleted, or is not shared with this account. */
  isMissing = false;
  /** Why it could not be loaded. */
  error = '';

  #lastRequest = 0;
  #timer = 0;

  /** @param {string} id */
  constructor(id) {
    super();
    this.path = `/albums/${id}`;
  }

  /** @returns {() => void} Stops following. */
  start() {
    const unsubscribe = changes.subscribe(() => {
      if (this.isMissing) return;
      this.#timer ||= setTimeout(() => {
        this.#timer = 0;
        this.load();
      }, DEBOUNCE_MS);
    });
    this.load();
    return () => {
      unsubscribe();
      clearTimeout(this.#timer);
    };
  }

  async load() {
    const request = ++this.#lastRequest;
    const outcome = await call('GET', this.path).then(
      ({ data }) => ({ data, error: '' }),
      (problem) =>
        problem instanceof Problem && problem.isOurs && problem.status === 404
          ? { data: null, isMissing: true }
          : { error: messageOf(problem) },
    );
    if (request !== this.#lastRequest) return;
    Object.assign(this, outcome);
    this.changed();
  }

  /**
   * Makes a request whose answer is the album.
   * @type {(method: string, subpath: string, body: object) => Promise<void>}
   */
  async change(method, subpath, body) {
    this.data = (await call(method, this.path + subpath, body)).data;
    this.#lastRequest += 1;
    this.changed();
  }
}
