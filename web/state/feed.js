// The connection to the server's event stream, for an account or for the visitor of a link.
import { call, tabAccount } from '../api/client.js';
import { announce, CONNECTED, photosChanged } from './changes.js';
import { Observable } from './observable.js';

const SHORTEST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

/**
 * A browser allows six connections to a host for all its tabs together. So a hidden tab closes its
 * stream, and resumes after the last event when it is shown again.
 */
export class Feed extends Observable {
  unread = 0;

  /** @type {EventSource | undefined} */
  #source;
  #prefix;
  #lastId = '';
  #pauseMs = SHORTEST_PAUSE_MS;
  #timer = 0;

  /** @param {string} [prefix] A link's "/s/TOKEN". */
  constructor(prefix = '') {
    super();
    this.#prefix = prefix;
  }

  /** @returns {() => void} Stops it. */
  start() {
    const adjust = () => (document.hidden ? this.#close() : this.#open());
    document.addEventListener('visibilitychange', adjust);
    adjust();
    return () => {
      document.removeEventListener('visibilitychange', adjust);
      this.#close();
    };
  }

  #open() {
    this.#close();
    const query = `after=${this.#lastId || 'latest'}&notifications=true&account=${tabAccount.id}`;
    const source = new EventSource(this.#prefix ? `${this.#prefix}/events` : `/events?${query}`);
    this.#source = source;
    source.addEventListener('open', () => {
      this.#pauseMs = SHORTEST_PAUSE_MS;
      announce(CONNECTED);
    });
    source.addEventListener('message', (message) => {
      const { eventType, payload } = this.#read(message);
      announce(eventType, payload);
    });
    source.addEventListener('notifications', (message) => {
      this.unread = this.#read(message).unread;
      this.changed();
    });
    source.addEventListener('error', () => {
      // A link's stream ends with the link. It is also refused when the link has many visitors,
      // whose pages then refresh at each new try.
      if (this.#prefix) photosChanged();
      if (source.readyState === EventSource.CLOSED) this.#openLater();
    });
  }

  /** @param {MessageEvent<string>} message */
  #read({ lastEventId, data }) {
    this.#lastId = lastEventId || this.#lastId;
    return JSON.parse(data);
  }

  /**
   * EventSource reconnects by itself after a lost connection, but not after an HTTP error, whose
   * status it hides. An ordinary request finds out whether the session has ended.
   */
  #openLater() {
    if (!this.#prefix) call('GET', '/notifications?limit=1').catch(() => {}); // a 401 here signs out
    this.#timer = setTimeout(() => this.#open(), this.#pauseMs);
    this.#pauseMs = Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS);
  }

  #close() {
    clearTimeout(this.#timer);
    this.#source?.close();
  }
}
