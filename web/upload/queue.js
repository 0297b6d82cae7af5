// The queue of files to upload. transfer.js sends each, and watch.js follows it afterwards.
import { linkConsent } from '../albums/link-consent.js';
import { isPictureless, isUnfinished } from '../api/photos.js';
import { photosChanged } from '../state/changes.js';
import { Observable } from '../state/observable.js';
import { Unfinished } from './unfinished.js';
import { Upload } from './upload.js';
import { UploadWatch } from './watch.js';

/** @import { Album } from '../albums/types.js' */
/** @import { Photo } from '../api/types.js' */
/** @import { Source, Purpose } from './upload.js' */

/**
 * @typedef {'underWay' | 'blocked' | 'failed' | 'cancelled' | 'skipped' | Upload['outcome']} Result
 * @typedef {{ upload: Upload, photo?: Photo, result: Result }} Entry
 */

// Browsers open six connections to a host; the rest are left for events and thumbnails.
const AT_ONCE = 3;
const REDRAW_MS = 100;

const UNREADABLE = {
  title: 'Could not be read',
  message: 'Check that you may open it and that its disk is connected, then add it again.',
  retryable: false,
};

/** @type {(photo: Photo) => Result | null} Null for an upload that has ended well. */
export function resultUnlessDone(photo) {
  if (isUnfinished(photo)) return 'underWay';
  const needsNoThumbnail = photo.status === 'failed' && (photo.partOf || isPictureless(photo));
  if (photo.status === 'ready' || needsNoThumbnail) return null;
  return photo.reason === 'malware' ? 'blocked' : 'failed';
}

/** The files added on this visit, sent a few at a time and in order. */
export class UploadQueue extends Observable {
  /** @type {Album | undefined} Files that are added while this is set go into it. */
  album;
  /** The last thing added was a folder with nothing to send. */
  foundNothing = false;

  /** @type {Upload[]} */
  #uploads = [];
  /** @type {Set<Upload>} */
  #waiting = new Set();
  /** @type {Set<Upload>} */
  #sending = new Set();
  #redrawTimer = 0;
  #source;
  #watch;

  /** @param {Source} source */
  constructor(source) {
    super();
    this.#source = source;
    this.unfinished = new Unfinished(source.prefix ?? source.ownerId);
    this.#watch = new UploadWatch(source.prefix ?? '', () => {
      if (this.isGuest) photosChanged();
      this.#changedSoon();
    });
  }

  /** Leaving the page now would lose a file. */
  get busy() {
    return this.#sending.size > 0;
  }

  get isEmpty() {
    return this.#uploads.length === 0 && !this.foundNothing;
  }

  get filesThatLackedRoom() {
    return this.#uploads.filter(({ failure }) => failure?.lacksRoom).map(({ file }) => file);
  }

  get isGuest() {
    return Boolean(this.#source.prefix);
  }

  /**
   * @param {File[]} files
   * @param {{ replaces?: string, unreadable?: string[] }} [options]
   */
  async add(files, { replaces, unreadable = [] } = {}) {
    const album = replaces ? undefined : this.album;
    if (album && files.length > 0 && !(await linkConsent.mayAddTo(album))) return;
    const purpose = { replaces, album };
    if (!replaces) this.unfinished.noteAdded(files);
    for (const name of unreadable) this.#append(new File([], name), purpose).fail(UNREADABLE);
    for (const file of files) this.#waiting.add(this.#append(file, purpose));
    this.foundNothing = files.length + unreadable.length === 0;
    this.#advance();
    this.changed();
  }

  /** @param {Upload[]} [uploads] All, unless given. */
  retry(uploads = this.#uploads) {
    for (const upload of uploads.filter(({ isRetryable }) => isRetryable)) {
      upload.reset();
      this.#waiting.add(upload);
    }
    this.#advance();
    this.changed();
  }

  /** @param {Upload[]} [uploads] All, unless given. */
  cancel(uploads = this.#uploads) {
    for (const upload of uploads) if (upload.isUnsent) upload.cancel();
    this.changed();
  }

  /** @param {string} [photoId] It has changed; without one, any photo may have. */
  invalidate(photoId) {
    this.#watch.invalidate(photoId);
  }

  /** Like `clear`, and also forgets the files that an earlier visit left unfinished. */
  close() {
    this.unfinished.clear();
    this.clear();
  }

  /** Stops sending, and forgets this visit's files. The server goes on with those it has stored. */
  clear() {
    for (const upload of this.#sending) upload.stop();
    this.#uploads = [];
    this.#waiting.clear();
    this.#watch.clear();
    this.foundNothing = false;
    this.changed();
  }

  /** @returns {Entry[]} Each file, but for those whose photos have been deleted since. */
  entries() {
    return this.#uploads.flatMap((upload) => this.#entryOf(upload) ?? []);
  }

  /**
   * A replacement is not noted as unfinished: its file, if added again, would become a new photo.
   * @protected
   * @override
   */
  changed() {
    const unsent = this.#uploads.filter(({ isUnsent, purpose }) => isUnsent && !purpose.replaces);
    this.unfinished.save(unsent.map(({ file }) => file.name));
    super.changed();
  }

  /** @type {(upload: Upload) => Entry | null} */
  #entryOf(upload) {
    const { stage } = upload;
    if (stage === 'waiting' || stage === 'sending') return { upload, result: 'underWay' };
    if (stage !== 'stored') return { upload, result: stage };
    let photo = this.#watch.photos.get(upload.photoId);
    if (!photo) return null;
    if (upload.purpose.replaces && photo.pending) {
      photo = /** @type {Photo} */ ({
        ...photo,
        thumbs: null,
        contentType: null,
        ...photo.pending,
      });
    }
    return { upload, photo, result: resultUnlessDone(photo) ?? upload.outcome };
  }

  /** @type {(file: File, purpose: Purpose) => Upload} */
  #append(file, purpose) {
    const upload = new Upload(file, this.#source, purpose);
    this.#uploads.push(upload);
    return upload;
  }

  #advance() {
    for (const upload of this.#waiting) {
      if (this.#sending.size >= AT_ONCE) return;
      this.#waiting.delete(upload);
      if (upload.stage === 'waiting') this.#send(upload);
    }
  }

  /** @param {Upload} upload */
  async #send(upload) {
    this.#sending.add(upload);
    const photo = await upload.send(() => this.#changedSoon());
    this.#sending.delete(upload);
    if (photo) {
      this.#watch.add(photo);
      photosChanged(); // no event tells of a restored photo, or of one that joins an album
    }
    this.#advance();
    this.#changedSoon();
  }

  /** Thousands of small files change more often than anyone can read. */
  #changedSoon() {
    this.#redrawTimer ||= setTimeout(() => {
      this.#redrawTimer = 0;
      this.changed();
    }, REDRAW_MS);
  }
}
