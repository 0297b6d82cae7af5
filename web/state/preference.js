// Display settings that are kept in localStorage.
import { Observable } from './observable.js';

/** A yes or no that this browser remembers. */
export class Preference extends Observable {
  isOn = false;
  #key;

  /** @param {string} key */
  constructor(key) {
    super();
    this.#key = key;
    try {
      this.isOn = localStorage.getItem(key) === 'true';
    } catch {
      // Storage is off.
    }
  }

  toggle() {
    this.isOn = !this.isOn;
    this.changed();
    try {
      localStorage.setItem(this.#key, String(this.isOn));
    } catch {
      // Then it lasts until the next reload.
    }
  }
}

export const feedView = new Preference('feed-view');

/** Whether the viewer shows the details beside the photo. */
export const detailsView = new Preference('viewer-details');
