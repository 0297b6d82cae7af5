import { messageOf, Problem } from '../api/client.js';
import { Transfer } from '../api/transfer.js';
import { formatSize } from '../lib/format.js';
import { Observable } from './observable.js';

/** @import { Delay } from '../api/transfer.js' */
/** @typedef {{ title: string, message: string, retryable: boolean }} Failure */

let lastKey = 0;

/** @type {(file: File, limit: number) => Failure} */
function tooLarge(file, limit) {
  const cause =
    file.size > limit
      ? `over the limit of ${formatSize(limit)}. An admin can raise max_upload.`
      : `over the limit of the server or of a proxy in front of it. An admin can raise that limit.`;
  const message = `This file is ${formatSize(file.size)}, which is ${cause}`;
  return { title: 'File too large', message, retryable: file.size <= limit };
}

/** One file, from being chosen until the server has stored it. Its changes are its progress. */
export class Upload extends Observable {
  key = `upload-${++lastKey}`;
  /** @type {'waiting' | 'sending' | 'stored' | 'failed'} */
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

  #limit;

  /**
   * @param {File} file
   * @param {number} limit The most bytes that the server takes.
   */
  constructor(file, limit) {
    super();
    this.file = file;
    this.#limit = limit;
    if (file.size > limit) this.fail(tooLarge(file, limit));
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
  }

  /**
   * Gives the stored photo, or null after a failure.
   * @param {string} ownerId
   * @param {AbortSignal} signal
   */
  async send(ownerId, signal) {
    /** @param {number} fraction */
    const onProgress = (fraction) => {
      this.progress = fraction;
      this.delay = null;
      this.changed();
    };
    /** @param {Delay} delay */
    const onDelay = (delay) => {
      this.delay = delay;
      this.changed();
    };
    const transfer = new Transfer(this.file, { ownerId, onProgress, onDelay, signal });
    this.stage = 'sending';
    try {
      const { duplicate, restored, ...photo } = await transfer.run();
      if (duplicate) this.outcome = restored ? 'restored' : 'duplicate';
      this.photoId = photo.id;
      this.stage = 'stored';
      return photo;
    } catch (problem) {
      this.fail(this.#explain(problem));
      return null;
    }
  }

  /** @type {(problem: unknown) => Failure} */
  #explain(problem) {
    const status = problem instanceof Problem ? problem.status : undefined;
    if (status === 413) return tooLarge(this.file, this.#limit);
    return { title: 'Upload failed', message: messageOf(problem), retryable: status !== 400 };
  }
}
