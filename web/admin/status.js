// Polls the server's status for the admin page.
import { call, messageOf } from '../api/client.js';
import { Observable } from '../state/observable.js';

/** @import { Status } from './types.js' */

const PAUSE_MS = 2000;

/** The answer of GET /admin/status, fetched every two seconds while the tab is visible. */
export class LiveStatus extends Observable {
  /** @type {Status | null} */
  data = null;
  error = '';

  #lastRequest = 0;
  #underWay = 0;

  /** @returns {() => void} Stops it. */
  start() {
    const tick = () => !document.hidden && this.#underWay === 0 && this.refresh();
    const timer = setInterval(tick, PAUSE_MS);
    this.refresh();
    return () => clearInterval(timer);
  }

  async refresh() {
    const request = ++this.#lastRequest;
    this.#underWay += 1;
    const outcome = await call('GET', '/admin/status').then(
      ({ data }) => ({ data, error: '' }),
      (problem) => ({ error: messageOf(problem) }),
    );
    this.#underWay -= 1;
    if (request !== this.#lastRequest) return;
    Object.assign(this, outcome);
    this.changed();
  }
}
