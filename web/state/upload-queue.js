import { isReady, isUnfinished } from '../api/photos.js';
import { Observable } from './observable.js';
import { Upload } from './upload.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Library } from './library.js' */

/**
 * @typedef {object} Arrival What one tile shows of the uploads.
 * @property {Upload} upload
 * @property {Photo} [photo] Once it is stored.
 * @property {Upload['outcome']} outcome Of the last upload of these bytes.
 *
 * @typedef {'underWay' | 'blocked' | 'failed' | Upload['outcome']} Result
 */

// Browsers open six connections to a host; the rest are left for events and thumbnails.
const AT_ONCE = 3;

const FOLDER = {
  title: 'This is a folder',
  message: 'Open it, select the files inside, and drop those.',
  retryable: false,
};

/** The files added on this visit, sent a few at a time and in order. */
export class UploadQueue extends Observable {
  /** @type {Upload[]} */
  #uploads = [];
  #closing = new AbortController();
  /** @type {Set<Upload>} */
  #sending = new Set();
  #library;
  #ownerId;
  #limit;

  /**
   * @param {Library} library Takes each photo once it is stored.
   * @param {string} ownerId
   * @param {number} limit The most bytes that the server takes in one file.
   */
  constructor(library, ownerId, limit) {
    super();
    this.#library = library;
    this.#ownerId = ownerId;
    this.#limit = limit;
  }

  /** Leaving the page now would lose a file. */
  get busy() {
    return this.#sending.size > 0;
  }

  /**
   * @param {File[]} files
   * @param {Set<File>} [folders] Those of them that only look like files.
   */
  add(files, folders) {
    for (const file of files) {
      const upload = new Upload(file, this.#limit);
      if (folders?.has(file)) upload.fail(FOLDER);
      this.#uploads.push(upload);
    }
    this.#advance();
  }

  /** @param {Upload} upload */
  retry(upload) {
    upload.reset();
    this.#advance();
  }

  /** @param {Upload} upload */
  dismiss(upload) {
    this.#uploads = this.#uploads.filter((other) => other !== upload);
    this.changed();
  }

  /** Lets go of what has come to an end; its photos then show in the timeline. */
  clearFinished() {
    this.#uploads = this.#uploads.filter((upload) => this.#resultOf(upload) === 'underWay');
    this.changed();
  }

  close() {
    this.#uploads = [];
    this.#closing.abort();
  }

  /** One for each photo, however often its bytes were added, and one for each file not stored. */
  arrivals() {
    /** @type {Map<string, Arrival>} */
    const arrivals = new Map();
    for (const upload of this.#uploads) {
      const photo = this.#library.photos.get(upload.photoId);
      const same = arrivals.get(upload.photoId);
      if (same) same.outcome = upload.outcome;
      else if (photo || upload.stage !== 'stored') {
        arrivals.set(upload.photoId || upload.key, { upload, photo, outcome: upload.outcome });
      }
    }
    return [...arrivals.values()];
  }

  /**
   * An event can bring a photo before its upload's answer does.
   * @param {Photo} photo
   */
  isSending({ filename, size }) {
    return [...this.#sending].some(({ file }) => file.size === size && file.name === filename);
  }

  /** How many files have come to each result. */
  tally() {
    const tally = { underWay: 0, added: 0, duplicate: 0, restored: 0, blocked: 0, failed: 0 };
    for (const upload of this.#uploads) {
      const result = this.#resultOf(upload);
      if (result) tally[result] += 1;
    }
    return tally;
  }

  /** @type {(upload: Upload) => Result | null} */
  #resultOf(upload) {
    if (upload.stage !== 'stored') return upload.failure ? 'failed' : 'underWay';
    const photo = this.#library.photos.get(upload.photoId);
    if (!photo) return null; // dismissed, or deleted elsewhere
    if (isUnfinished(photo)) return 'underWay';
    if (isReady(photo)) return upload.outcome;
    return photo.reason === 'malware' ? 'blocked' : 'failed';
  }

  #advance() {
    for (const upload of this.#uploads) {
      if (upload.stage === 'waiting' && this.#sending.size < AT_ONCE) this.#send(upload);
    }
    this.changed();
  }

  /** @param {Upload} upload */
  async #send(upload) {
    this.#sending.add(upload);
    const photo = await upload.send(this.#ownerId, this.#closing.signal);
    this.#sending.delete(upload);
    if (photo) this.#library.put(photo);
    this.#advance();
  }
}
