import { messageOf } from '../api/client.js';
import { Observable } from './observable.js';

/** @typedef {{ text: string, action?: { label: string, run: () => unknown } }} Toast */

/** One short message at a time, shown by the newest host: a modal dialog hides those before it. */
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
