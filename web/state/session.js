import { call, messageOf, refusals } from '../api/client.js';
import { Observable } from './observable.js';
import { router } from './router.js';

/** @import { SessionData } from '../api/types.js' */
/** @typedef {{ username: string, password: string }} Credentials */

/** Who is signed in, and what the server says about itself. */
export class Session extends Observable {
  /** @type {SessionData | null} */
  data = null;
  /** Why `data` could not be loaded. */
  error = '';
  /** The server ended the session, rather than the person. */
  expired = false;

  constructor() {
    super();
    refusals.addEventListener('unauthorized', () => this.#end(true));
  }

  async load() {
    try {
      this.#take((await call('GET', '/session')).data);
    } catch (problem) {
      this.error = messageOf(problem);
      this.changed();
    }
  }

  /** @param {Credentials} credentials */
  async signIn(credentials) {
    this.#take((await call('POST', '/session', credentials)).data);
  }

  /** @param {Credentials & { token: string }} account */
  async createFirstAccount(account) {
    this.#take((await call('POST', '/setup', account)).data);
  }

  async signOut() {
    await call('DELETE', '/session');
    this.#end(false);
  }

  /** @param {SessionData} data */
  #take(data) {
    // A link that has served its purpose should not stay in the address bar.
    if (!data.setupNeeded && location.pathname === '/setup') router.go('/', { replace: true });
    this.data = data;
    this.changed();
  }

  /** @param {boolean} expired */
  #end(expired) {
    if (!this.data?.user) return;
    this.expired = expired;
    this.#take({ ...this.data, user: null, warnings: [] });
  }
}
