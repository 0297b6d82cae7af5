// The state of a link's page.
import { call, messageOf, Problem, refusals } from '../api/client.js';
import { follow } from '../state/changes.js';
import { Feed } from '../state/feed.js';
import { Observable } from '../state/observable.js';

/**
 * @typedef {object} Info What a link opens, and what it allows.
 * @property {string | null} title
 * @property {string | null} description Its album's, as is the order.
 * @property {'newest' | 'oldest'} order
 * @property {'photo' | 'album' | 'dropbox'} kind
 * @property {string} owner
 * @property {boolean} allowView
 * @property {boolean} allowDownload
 * @property {boolean} allowUpload
 * @property {string | null} expiresAt
 * @property {string | null} guest The name that this browser has given.
 * @property {number} filesLeft
 * @property {number} bytesLeft
 * @property {number} maxFileBytes
 */

/** @type {Record<number, 'dead' | 'expired'>} */
const ENDS = { 404: 'dead', 410: 'expired' };

/** Whether this browser may open a link, and what the link allows. */
export class Visit extends Observable {
  /** @type {'loading' | 'unreachable' | 'dead' | 'expired' | 'locked' | 'open'} */
  state = 'loading';
  /** @type {Info | null} While it is open. */
  info = null;
  /** Why it is unreachable. */
  error = '';

  #lastRequest = 0;
  #lastAnswered = 0;

  /** @param {string} prefix The link's path. */
  constructor(prefix) {
    super();
    this.prefix = prefix;
    refusals.addEventListener('unauthorized', () => this.state === 'open' && this.load());
  }

  /**
   * Keeps the page up to date while the link is open.
   * @returns {() => void} Stops it.
   */
  follow() {
    const stops = [new Feed(this.prefix).start(), follow(() => this.load())];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** An open page stays open if the connection fails, but not if the link has expired or gone. */
  async load() {
    const request = ++this.#lastRequest;
    const outcome = await call('GET', `${this.prefix}/info`).then(
      ({ data }) => (data.locked ? { state: 'locked', info: null } : { state: 'open', info: data }),
      (problem) => {
        const end = problem instanceof Problem && problem.isOurs && ENDS[problem.status];
        if (end) return { state: end, info: null };
        return this.info ? {} : { state: 'unreachable', error: messageOf(problem) };
      },
    );
    if (request < this.#lastAnswered) return;
    this.#lastAnswered = request;
    Object.assign(this, outcome);
    this.changed();
  }

  /** @param {string} password */
  async unlock(password) {
    await this.#post('unlock', { password });
    if (this.state === 'locked') throw new Error('Allow cookies for this site, then try again.');
  }

  /** @param {string} name */
  async introduce(name) {
    await this.#post('guest', { name });
    if (this.info && !this.info.guest)
      throw new Error('Allow cookies for this site, then try again.');
  }

  /** @type {(path: string, body: object) => Promise<void>} */
  #post(path, body) {
    return call('POST', `${this.prefix}/${path}`, body).then(
      () => this.load(),
      (problem) => {
        if (problem.status in ENDS) this.load();
        throw problem;
      },
    );
  }
}
