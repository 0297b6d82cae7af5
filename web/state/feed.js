// The connection to the server's event stream.
import { call, tabAccount } from '../api/client.js';
import { Observable } from './observable.js';

/**
 * @typedef {object} Listener
 * @property {() => void} onOpen The stream has opened, and earlier events may have been missed.
 * @property {(photoId: string) => void} onPhoto
 * @property {() => void} onNotification
 */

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
  /** @type {Listener | undefined} */
  #listener;
  #lastId = '';
  #pauseMs = SHORTEST_PAUSE_MS;
  #timer = 0;

  /**
   * @param {Listener} [listener]
   * @returns {() => void} Stops it.
   */
  start(listener) {
    const adjust = () => (document.hidden ? this.#close() : this.#open());
    this.#listener = listener;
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
    const source = new EventSource(`/events?${query}`);
    this.#source = source;
    source.addEventListener('open', () => {
      this.#pauseMs = SHORTEST_PAUSE_MS;
      this.#listener?.onOpen();
    });
    source.addEventListener('message', (message) => {
      const { photoId } = this.#read(message).payload;
      if (photoId) this.#listener?.onPhoto(photoId);
    });
    source.addEventListener('notifications', (message) => {
      const { unread } = this.#read(message);
      if (unread > this.unread) this.#listener?.onNotification();
      this.unread = unread;
      this.changed();
    });
    source.addEventListener('error', () => {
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
    call('GET', '/notifications?limit=1').catch(() => {}); // a 401 here signs out
    this.#timer = setTimeout(() => this.#open(), this.#pauseMs);
    this.#pauseMs = Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS);
  }

  #close() {
    clearTimeout(this.#timer);
    this.#source?.close();
  }
}
