// One answer of the API, kept up to date.
import { call, messageOf, Problem } from '../api/client.js';
import { follow } from './changes.js';
import { Observable } from './observable.js';

/** @param {unknown} problem */
export const isGone = (problem) =>
  problem instanceof Problem && problem.isOurs && [404, 410].includes(problem.status);

/** @template Data */
export class Resource extends Observable {
  /** @type {Data | null} Null until it has been loaded, and once it is gone. */
  data = null;
  /** It has been deleted, or may no longer be seen. */
  isGone = false;
  /** Why it could not be loaded. */
  error = '';

  #lastRequest = 0;
  #lastAnswered = 0;

  /** @param {string} path */
  constructor(path) {
    super();
    this.path = path;
  }

  reload() {
    return this.take(this.fetch());
  }

  /**
   * Loads it again after each change. If that fails, what is shown stays: nobody asked, and the
   * event stream brings another try when it reconnects.
   * @returns {() => void} Stops it.
   */
  follow() {
    return follow(() => this.take(this.fetch(), { isQuiet: this.data !== null }));
  }

  /** @param {Data} data Newer than any answer that is still to come. */
  set(data) {
    this.#lastAnswered = ++this.#lastRequest;
    this.data = data;
    this.changed();
  }

  /**
   * @protected
   * @returns {Promise<Data>}
   */
  async fetch() {
    return (await call('GET', this.path)).data;
  }

  /**
   * @protected
   * @param {Promise<Data>} answer It is dropped if that of a later request comes first.
   */
  async take(answer, { isQuiet = false } = {}) {
    const request = ++this.#lastRequest;
    const outcome = await answer.then(
      (data) => ({ data, isGone: false, error: '' }),
      (problem) => {
        if (isGone(problem)) return { data: null, isGone: true, error: messageOf(problem) };
        return isQuiet ? null : { error: messageOf(problem) };
      },
    );
    if (!outcome || request < this.#lastAnswered) return;
    this.#lastAnswered = request;
    Object.assign(this, outcome);
    this.changed();
  }
}
