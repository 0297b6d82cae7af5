// Follows stored uploads until they are ready or have failed. For a member, events say which photos
// to fetch again. A guest's events name no photo, so the page polls, with growing pauses.

import { IDS_PER_REQUEST, isUnfinished } from '../api/photos.js';
import { findUploaded } from './attempts.js';

/** @import { Photo } from '../api/types.js' */

const DEBOUNCE_MS = 300;
const LONGEST_PAUSE_MS = 10_000;

/** @param {Photo} photo */
const isAwaited = (photo) =>
  isUnfinished(photo) || Boolean(photo.pending && isUnfinished(photo.pending));

export class UploadWatch {
  /** @type {Map<string, Photo>} */
  photos = new Map();

  /** @type {Set<string>} */
  #invalidated = new Set();
  #pauseMs = DEBOUNCE_MS;
  #isBusy = false;
  #prefix;
  #onChange;

  /**
   * @param {string} prefix A guest's link, or nothing.
   * @param {() => void} onChange
   */
  constructor(prefix, onChange) {
    this.#prefix = prefix;
    this.#onChange = onChange;
  }

  /** @param {Photo} photo It is fetched again, in case its event came before this call. */
  add(photo) {
    this.photos.set(photo.id, photo);
    this.#pauseMs = DEBOUNCE_MS;
    if (isAwaited(photo)) this.invalidate(photo.id);
  }

  /** @param {string} [id] Without one, every unfinished photo is fetched again. */
  invalidate(id) {
    if (id === undefined) {
      for (const photo of this.photos.values())
        if (isAwaited(photo)) this.#invalidated.add(photo.id);
    } else if (this.photos.has(id)) {
      this.#invalidated.add(id);
    }
    this.#work();
  }

  clear() {
    this.photos.clear();
    this.#invalidated.clear();
  }

  async #work() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#invalidated.size > 0) {
      await new Promise((resolve) => setTimeout(resolve, this.#pauseMs));
      const madeProgress = await this.#refresh();
      this.#pauseMs = madeProgress ? DEBOUNCE_MS : Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS);
      if (this.#prefix) this.invalidate();
    }
    this.#isBusy = false;
  }

  /** False if asking again soon would be in vain. */
  async #refresh() {
    const ids = [...this.#invalidated].slice(0, IDS_PER_REQUEST);
    if (ids.length === 0) return true;
    for (const id of ids) this.#invalidated.delete(id);
    const found = await findUploaded(this.#prefix, ids).catch(() => null);
    const known = ids.filter((id) => this.photos.has(id));
    if (!found) {
      for (const id of known) this.#invalidated.add(id);
      return false;
    }

    const fresh = new Map(found.map((photo) => [photo.id, photo]));
    for (const id of known) {
      const photo = fresh.get(id);
      if (photo) this.photos.set(id, photo);
      else this.photos.delete(id);
    }
    this.#onChange();
    return !this.#prefix || !found.every(isAwaited);
  }
}
