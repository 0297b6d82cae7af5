// Keeps the library up to date. An event only says which photo to fetch, so neither the order of
// events nor a repeat matters. One request is under way at a time, for all that are in doubt.

import { findPhotos, IDS_PER_REQUEST, isShown, isUnfinished, listPhotos } from '../api/photos.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Feed } from './feed.js' */
/** @import { Library } from './library.js' */

const GATHER_MS = 150;
const AFTER_FAILURE_MS = 3000;

class Follower {
  /** @type {Set<string>} */
  #doubted = new Set();
  /** @type {WeakSet<Photo>} Copies whose next change an event is sure to tell of. */
  #watched = new WeakSet();
  /** Photos may have come or gone between the first listing and the start of the stream. */
  #hasGap = false;
  #isBusy = false;
  #isStopped = false;
  #library;

  /** @param {Library} library */
  constructor(library) {
    this.#library = library;
  }

  /** @param {boolean} isResumed */
  onOpen(isResumed) {
    this.#hasGap ||= !isResumed;
    this.#watched = new WeakSet();
    this.checkUnfinished();
  }

  /** @param {string} id */
  onPhoto(id) {
    this.#doubted.add(id);
    this.#work();
  }

  /** A copy from an upload's answer or a listing may be older than an event that is past. */
  checkUnfinished() {
    for (const photo of this.#library.photos.values()) {
      if (!isUnfinished(photo) || this.#watched.has(photo)) continue;
      this.#watched.add(photo);
      this.#doubted.add(photo.id);
    }
    this.#work();
  }

  stop() {
    this.#isStopped = true;
  }

  async #work() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    let pauseMs = GATHER_MS;
    while (this.#hasGap || this.#doubted.size > 0) {
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
      if (this.#isStopped) return;
      pauseMs = await (this.#hasGap ? this.#closeGap() : this.#refresh()).then(
        () => GATHER_MS,
        () => AFTER_FAILURE_MS,
      );
    }
    this.#isBusy = false;
  }

  async #closeGap() {
    const before = new Map(this.#library.photos);
    const { data } = await listPhotos(null);
    this.#hasGap = false;
    for (const photo of data) {
      this.#take(photo.id, before.get(photo.id), photo);
      before.delete(photo.id);
    }
    for (const id of before.keys()) this.#doubted.add(id);
  }

  async #refresh() {
    const ids = [...this.#doubted].slice(0, IDS_PER_REQUEST);
    const before = ids.map((id) => this.#library.photos.get(id));
    for (const id of ids) this.#doubted.delete(id);
    try {
      const found = new Map((await findPhotos(ids)).data.map((photo) => [photo.id, photo]));
      for (const [n, id] of ids.entries()) this.#take(id, before[n], found.get(id));
    } catch (problem) {
      for (const id of ids) this.#doubted.add(id);
      throw problem;
    }
  }

  /**
   * @param {string} id
   * @param {Photo | undefined} before The library's copy when the request left.
   * @param {Photo | undefined} fetched
   */
  #take(id, before, fetched) {
    const known = this.#library.photos.get(id);
    if (JSON.stringify(fetched) === JSON.stringify(known) && known) return;
    if (known !== before) {
      this.#doubted.add(id); // there is no telling which of the two is newer
    } else if (fetched && isShown(fetched)) {
      this.#watched.add(fetched);
      this.#library.put(fetched);
    } else {
      this.#library.forget(id);
    }
  }
}

/**
 * @param {Library} library
 * @param {Feed} feed
 * @returns {() => void} Stops following.
 */
export function follow(library, feed) {
  const follower = new Follower(library);
  const unsubscribe = library.subscribe(() => follower.checkUnfinished());
  const stopFeed = feed.start(follower);
  return () => {
    stopFeed();
    unsubscribe();
    follower.stop();
  };
}
