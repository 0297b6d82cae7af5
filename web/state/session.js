// Signing in and out.
import { call, callAsAnyone, messageOf, refusals, tabAccount } from '../api/client.js';
import { CONNECTED, onEvent } from './changes.js';
import { Observable } from './observable.js';
import { router } from './router.js';

/** @import { SessionData } from '../api/types.js' */
/** @typedef {{ username: string, password: string, code?: string }} Credentials */

const CHANGES_SESSION = [CONNECTED, 'AccountChanged', 'PauseChanged'];

/** Who is signed in, and what the server says about itself. */
export class Session extends Observable {
  /** @type {SessionData | null} */
  data = null;
  /** Why `data` could not be loaded. */
  error = '';
  /** The server ended the session, rather than the person. */
  expired = false;
  /** @type {{ from: string, to: string } | null} Another account has signed in on this browser. */
  accountChange = null;

  #lastRefresh = 0;

  constructor() {
    super();
    refusals.addEventListener('unauthorized', () => this.#handleRefusal());
    onEvent(({ eventType }) => CHANGES_SESSION.includes(eventType) && this.#refresh());
  }

  /** If this fails, the event stream fails too, and finds out why. */
  async #refresh() {
    const refresh = ++this.#lastRefresh;
    const answer = await call('GET', '/session').catch(() => null);
    if (refresh !== this.#lastRefresh) return;
    if (answer?.data.user && answer.data.user.id === this.data?.user?.id) this.#take(answer.data);
  }

  async load() {
    try {
      this.#take((await callAsAnyone('GET', '/session')).data);
    } catch (problem) {
      this.error = messageOf(problem);
      this.changed();
    }
  }

  /**
   * Posts to one of the routes that sign in. Gives false if it answered without a session.
   * @param {string} path
   * @param {object} body
   */
  async enter(path, body) {
    const { data } = await callAsAnyone('POST', path, body);
    if (data) this.#take(data);
    return Boolean(data);
  }

  async signOut() {
    await call('DELETE', '/session');
    this.#end(false);
  }

  /** @param {SessionData} data */
  #take(data) {
    // A link that has served its purpose should not stay in the address bar.
    if (!data.setupNeeded && location.pathname === '/setup') router.go('/', { replace: true });
    if (data.user) tabAccount.id = data.user.id;
    this.accountChange = null;
    this.data = data;
    this.changed();
  }

  /** After a 401 the tab signs out at once, and then asks whether someone else has signed in. */
  async #handleRefusal() {
    const own = this.data?.user;
    if (!own) return;
    this.#end(true);
    const answer = await callAsAnyone('GET', '/session').catch(() => null);
    const current = answer?.data.user;
    if (!current || current.id === own.id || this.data?.user) return;
    this.accountChange = { from: own.username, to: current.username };
    this.changed();
  }

  /** @param {boolean} expired */
  #end(expired) {
    if (!this.data?.user) return;
    this.expired = expired;
    this.#take({ ...this.data, user: null, warnings: [] });
  }
}
