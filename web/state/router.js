// The address bar as state. An open photo is `?photo=ID` on top of any page, so Back closes it.

import { Observable } from './observable.js';

const APP_PATH = /^\/(app\/|$)/;

class Router extends Observable {
  #url = new URL(location.href);
  /** The page was reached by Back or Forward, so it should look as it was left. */
  isReturning = false;

  constructor() {
    super();
    addEventListener('popstate', () => this.#arrive(new URL(location.href), true));
  }

  get path() {
    return this.#url.pathname;
  }

  get query() {
    return new URLSearchParams(this.#url.search);
  }

  /** @type {(address: string, options?: { replace?: boolean, state?: unknown }) => void} */
  go(address, { replace = false, state = replace ? history.state : null } = {}) {
    const url = new URL(address, this.#url);
    const isRepeat = url.href === this.#url.href;
    try {
      history[replace || isRepeat ? 'replaceState' : 'pushState'](state, '', url);
    } catch {
      // Safari allows a hundred changes in ten seconds, which a held arrow key can pass.
    }
    this.#arrive(url, false);
  }

  /**
   * This page's address with other parameters. An empty one is left out.
   * @param {Record<string, string>} changes
   */
  addressWith(changes) {
    const entries = Object.entries({ ...Object.fromEntries(this.query), ...changes });
    const query = String(new URLSearchParams(entries.filter(([, value]) => value)));
    return query ? `${this.path}?${query}` : this.path;
  }

  /** @type {(url: URL, isReturning: boolean) => void} */
  #arrive(url, isReturning) {
    this.#url = url;
    this.isReturning = isReturning;
    this.changed();
  }
}

export const router = new Router();

/** @param {string} id */
export function openPhoto(id) {
  if (router.query.has('photo')) router.go(router.addressWith({ photo: id }), { replace: true });
  else router.go(router.addressWith({ photo: id }), { state: 'over the page' });
}

export function closePhoto() {
  if (!router.query.has('photo')) return;
  if (history.state === 'over the page') history.back();
  else router.go(router.addressWith({ photo: '' }), { replace: true });
}

/**
 * Follows a plain click on a link to one of the app's pages without loading it anew.
 * @param {MouseEvent} event
 */
export function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a');
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !isPlain || event.defaultPrevented || link.target || link.hash) return;
  if (link.origin !== location.origin || !APP_PATH.test(link.pathname)) return;
  event.preventDefault();
  router.go(link.href);
  scrollTo(0, 0);
}
