import { Observable } from './observable.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Collection } from './collection.js' */

/** The chosen photos of a collection, on the screen or not. */
export class Selection extends Observable {
  /** @type {Map<string, Photo>} */
  #photos = new Map();
  #collection;
  /** Where a range starts. Its position is only a fallback, since photos come and go. */
  #start = { id: '', position: 0 };
  /** Counts clearings, so that a range that arrives after one is dropped. */
  #round = 0;

  /** @param {Collection} collection */
  constructor(collection) {
    super();
    this.#collection = collection;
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

  /** @type {(day: string, isChosen: boolean) => Promise<void>} */
  setDay(day, isChosen) {
    return this.#setLater(this.#collection.ofDay(day), isChosen);
  }

  addAll() {
    return this.#setLater(this.#collection.between(0, this.#collection.total - 1), true);
  }

  clear() {
    this.#round += 1;
    this.#photos.clear();
    this.changed();
  }

  /** @type {(coming: Promise<Photo[]>, isChosen: boolean) => Promise<void>} */
  async #setLater(coming, isChosen) {
    const round = this.#round;
    const photos = await coming;
    if (round !== this.#round) return;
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
