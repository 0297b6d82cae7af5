// The state behind toasts, the short messages that ui/toasts.js shows.
import { messageOf } from '../api/client.js';
import { Observable } from './observable.js';

/** @typedef {{ text: string, action?: { label: string, run: () => unknown } }} Toast */

/** One toast at a time. The newest host element shows it, as a modal dialog covers the others. */
class Toasts extends Observable {
  /** @type {Toast | null} */
  current = null;
  /** @type {object[]} */
  hosts = [];

  /** @param {Toast | null} toast */
  show(toast) {
    this.current = toast;
    this.changed();
  }

  /** @type {(host: object) => () => void} */
  addHost(host) {
    this.hosts.push(host);
    this.changed();
    return () => {
      this.hosts = this.hosts.filter((other) => other !== host);
      this.changed();
    };
  }
}

export const toasts = new Toasts();

/** @type {(text: string, action?: Toast['action']) => void} */
export const toast = (text, action) => toasts.show({ text, action });

/**
 * Runs something that has no form to show its failure in, and tells whether it worked.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
    return true;
  } catch (problem) {
    toast(messageOf(problem));
    return false;
  }
}
