// The state of one file in the upload queue.
import { messageOf, Problem } from '../api/client.js';
import { formatSize } from '../lib/format.js';
import { CANCELLED, Transfer } from './transfer.js';

/** @import { Delay } from './transfer.js' */

/**
 * @typedef {object} Source Where files go in.
 * @property {string} ownerId Keeps one person's unfinished uploads from another's.
 * @property {number} limit The most bytes that the server takes in one file.
 * @property {string} [prefix] A guest's link.
 * @property {(file: File) => boolean} [hasRoomFor] Whether the link's own budget would take it.
 *
 * @typedef {{ album?: { id: string, title: string }, replaces?: string }} Purpose
 * @typedef {{ title: string, message: string, retryable: boolean, lacksRoom?: boolean }} Failure
 */

/** Programs keep notes on a picture in these, which the server does not read from an upload. */
const NOTES = /\.(json|thm)$/i;
/** These join their picture, except that a guest's files are not paired. */
const SIDECAR = /\.(aae|xmp)$/i;

let lastKey = 0;

/** @type {(file: File, source: Source) => Failure} */
function tooLarge({ size }, { limit, prefix }) {
  const isOver = size > limit;
  const which = isOver ? formatSize(limit) : 'the server or of a proxy in front of it';
  const raising = 'An admin can raise that limit.';
  const advice = prefix ? 'Send a smaller copy, or tell whoever gave you the link.' : raising;
  const message = `This file is ${formatSize(size)}, which is over the limit of ${which}. ${advice}`;
  return { title: 'File too large', message, retryable: !isOver };
}

/** One file, from being chosen until the server has stored it. */
export class Upload {
  key = ++lastKey;
  /** @type {'waiting' | 'sending' | 'stored' | 'failed' | 'cancelled' | 'skipped'} */
  stage = 'waiting';
  /** From 0 to 1. */
  progress = 0;
  /** @type {Delay | null} What holds it up while it is being sent. */
  delay = null;
  /** @type {Failure | null} */
  failure = null;
  photoId = '';
  /** @type {'added' | 'duplicate' | 'restored'} */
  outcome = 'added';

  #source;
  #stopping = new AbortController();
  #isCancelled = false;

  /**
   * @param {File} file
   * @param {Source} source
   * @param {Purpose} purpose
   */
  constructor(file, source, purpose) {
    this.file = file;
    this.purpose = purpose;
    this.#source = source;
    const isOfNoUse = NOTES.test(file.name) || (source.prefix && SIDECAR.test(file.name));
    if (isOfNoUse) this.stage = 'skipped';
    else if (file.size > source.limit) this.fail(tooLarge(file, source));
  }

  get isUnsent() {
    return this.stage === 'waiting' || this.stage === 'sending';
  }

  /** A link that is full stays so, whereas an account can be given more room. */
  get isRetryable() {
    if (this.failure?.lacksRoom) return this.#source.hasRoomFor?.(this.file) ?? true;
    return this.stage === 'cancelled' || Boolean(this.failure?.retryable);
  }

  /** @param {Failure} failure */
  fail(failure) {
    this.stage = 'failed';
    this.failure = failure;
  }

  reset() {
    this.stage = 'waiting';
    this.failure = null;
    this.progress = 0;
    this.delay = null;
    this.#stopping = new AbortController();
    this.#isCancelled = false;
  }

  /** A file whose last byte has left may be stored already, so its answer is awaited. */
  cancel() {
    this.#isCancelled = true;
    if (this.stage === 'waiting') this.stage = 'cancelled';
    else if (this.progress < 1 || this.delay) this.#stopping.abort(CANCELLED);
  }

  /** Unlike after `cancel`, adding the file again resumes it. */
  stop() {
    this.#stopping.abort();
  }

  /**
   * Gives the stored photo, or null if it was not stored.
   * @param {() => void} onChange
   */
  async send(onChange) {
    const { signal } = this.#stopping;
    const transfer = new Transfer(this.file, {
      ...this.#source,
      albumId: this.purpose.album?.id,
      replaces: this.purpose.replaces,
      signal,
      onProgress: (fraction) => {
        this.progress = fraction;
        this.delay = null;
        onChange();
      },
      onDelay: (delay) => {
        this.delay = delay;
        if (this.#isCancelled) this.cancel();
        onChange();
      },
    });
    this.stage = 'sending';
    try {
      const { duplicate, restored, ...photo } = await transfer.run();
      if (duplicate) this.outcome = restored ? 'restored' : 'duplicate';
      this.photoId = photo.id;
      this.stage = 'stored';
      return photo;
    } catch (problem) {
      if (signal.aborted) this.stage = 'cancelled';
      else this.fail(this.#explain(problem));
      return null;
    }
  }

  /** @type {(problem: unknown) => Failure} */
  #explain(problem) {
    const status = problem instanceof Problem ? problem.status : undefined;
    if (status === 413) return tooLarge(this.file, this.#source);
    const lacksRoom = status === 507;
    const title = lacksRoom ? 'No room left' : 'Upload failed';
    return { title, message: messageOf(problem), retryable: status !== 400, lacksRoom };
  }
}
