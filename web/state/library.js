import { messageOf } from '../api/client.js';
import { listPhotos, purgePhoto, retryPhoto, trashPhoto } from '../api/photos.js';
import { wallClock } from '../lib/format.js';
import { Observable } from './observable.js';

/** @import { Photo } from '../api/types.js' */

/** @type {(a: Photo, b: Photo) => number} */
function newestFirst(a, b) {
  const [timeA, timeB] = [wallClock(a.sortAt), wallClock(b.sortAt)];
  return Number(timeA < timeB) - Number(timeA > timeB);
}

/** The one copy of each photo that the page knows of, from a listed page or from an upload. */
export class Library extends Observable {
  /** @type {Map<string, Photo>} */
  photos = new Map();
  /** Every page has been listed. */
  complete = false;
  loading = false;
  /** Why the next page could not be listed. */
  error = '';

  /** @type {string | null} */
  #cursor = null;
  /** @type {Photo | undefined} */
  #lastListed;
  /** @type {Set<string>} A page that is on its way may still list these. */
  #forgotten = new Set();

  /** Newest first, and only as far as pages are listed, so that it never has a gap. */
  timeline() {
    const last = this.#lastListed;
    return [...this.photos.values()]
      .filter((photo) => this.complete || (last && newestFirst(photo, last) <= 0))
      .sort(newestFirst);
  }

  async loadMore() {
    if (this.loading || this.complete) return;
    this.loading = true;
    this.#forgotten.clear();
    this.error = '';
    this.changed();
    try {
      const { data, next } = await listPhotos(this.#cursor);
      // A photo that is known already is being followed, and may be ahead of this page.
      for (const photo of data) {
        if (this.photos.has(photo.id) || this.#forgotten.has(photo.id)) continue;
        this.photos.set(photo.id, photo);
      }
      this.#lastListed = data.at(-1) ?? this.#lastListed;
      this.#cursor = next ?? null;
      this.complete = !next;
    } catch (problem) {
      this.error = messageOf(problem);
    }
    this.loading = false;
    this.changed();
  }

  /** @param {Photo} photo */
  put(photo) {
    this.photos.set(photo.id, photo);
    this.changed();
  }

  /** @param {string} id */
  forget(id) {
    this.photos.delete(id);
    this.#forgotten.add(id);
    this.changed();
  }

  /** @param {string} id */
  async retry(id) {
    this.put((await retryPhoto(id)).data);
  }

  /** @param {string} id */
  async trash(id) {
    await trashPhoto(id);
    this.forget(id);
  }

  /** @param {string} id */
  async purge(id) {
    await purgePhoto(id);
    this.forget(id);
  }
}
