// Tracks which photos of a timeline are selected.
import { dayOf } from '../lib/format.js';
import { periodOf } from '../lib/photo-date.js';
import { Observable } from '../state/observable.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Collection } from '../state/collection.js' */

/** The chosen photos of a collection, on the screen or not. */
export class Selection extends Observable {
  /** @type {Map<string, Photo>} */
  #photos = new Map();
  #collection;
  /** Where a range starts. Its position is only a fallback, since photos come and go. */
  #start = { id: '', position: 0 };
  /** Rises with each `clear`, so that a range that was still being fetched is dropped. */
  #generation = 0;
  #isChecking = false;
  /** @type {Collection['months']} The collection's when the selection was last checked. */
  #checkedMonths = null;

  /** @param {Collection} collection */
  constructor(collection) {
    super();
    this.#collection = collection;
  }

  /**
   * From now on, photos that leave the list leave the selection, so that no action reaches a photo
   * that can no longer be seen there.
   * @returns {() => void} Stops it.
   */
  start() {
    const unsubscribe = this.#collection.subscribe(() => this.#dropMissing());
    return () => {
      unsubscribe();
      this.clear();
    };
  }

  /** The collection replaces its months each time that it reloads. One check runs at a time. */
  async #dropMissing() {
    if (this.#isChecking) return;
    this.#isChecking = true;
    while (this.size > 0 && this.#checkedMonths !== this.#collection.months) {
      const { months } = this.#collection;
      const checked = this.photos;
      const found = await this.#collection.findAgain(checked).catch(() => null);
      if (!found) break; // the next change tries again
      this.#checkedMonths = months;
      for (const { id } of checked.filter((photo) => this.has(photo))) {
        const current = found.get(id);
        if (current) this.#photos.set(id, current);
        else this.#photos.delete(id);
      }
      this.changed();
    }
    this.#isChecking = false;
  }

  get size() {
    return this.#photos.size;
  }

  get photos() {
    return [...this.#photos.values()];
  }

  /** @param {Photo} photo */
  has({ id }) {
    return this.#photos.has(id);
  }

  /** @type {(photo: Photo, position: number) => void} */
  toggle(photo, position) {
    this.#start = { id: photo.id, position };
    this.#set([photo], !this.has(photo));
  }

  /** @type {(photo: Photo, position: number) => Promise<void>} From the one toggled last. */
  async extendTo(photo, position) {
    if (this.size === 0) return this.toggle(photo, position);
    const known = this.#collection.positionOf(this.#start.id);
    const start = known >= 0 ? known : this.#start.position;
    const range = this.#collection.between(Math.min(start, position), Math.max(start, position));
    await this.#setLater(range, true);
  }

  /**
   * Sets all photos under the same heading as that one. Those with only a year or a month share
   * their first day with others.
   * @type {(photo: Photo, isChosen: boolean) => Promise<void>}
   */
  setDay(photo, isChosen) {
    const day = dayOf(photo.sortAt);
    const photos = this.#collection
      .ofDays(day, day)
      .then((all) => all.filter((other) => periodOf(other) === periodOf(photo)));
    return this.#setLater(photos, isChosen);
  }

  addAll() {
    return this.#setLater(this.#collection.between(0, this.#collection.total - 1), true);
  }

  clear() {
    this.#generation += 1;
    this.#photos.clear();
    this.changed();
  }

  /** @type {(coming: Promise<Photo[]>, isChosen: boolean) => Promise<void>} */
  async #setLater(coming, isChosen) {
    const generation = this.#generation;
    const photos = await coming;
    if (generation !== this.#generation) return;
    if (this.size === 0 && photos[0]) {
      this.#start = {
        id: photos[0].id,
        position: Math.max(this.#collection.positionOf(photos[0].id), 0),
      };
    }
    this.#set(photos, isChosen);
  }

  /** @type {(photos: Photo[], isChosen: boolean) => void} */
  #set(photos, isChosen) {
    for (const photo of photos) {
      if (isChosen) this.#photos.set(photo.id, photo);
      else this.#photos.delete(photo.id);
    }
    this.changed();
  }
}
