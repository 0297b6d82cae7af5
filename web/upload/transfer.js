// How a file's bytes reach the server: in one PUT if they fit one request, else through tus. A
// transient failure is retried for as long as the page is open; only a refusal ends a transfer.

import { call, messageOf, NO_ANSWER, Problem, randomKey } from '../api/client.js';
import { abandon, sendInChunks, sendWhole } from './attempts.js';
import { chunkSize, noteSuccess, shrinkBelow, stayBelow } from './chunk-size.js';
import { pathOf } from './folders.js';
import { ResumeStore, readSample } from './resume-store.js';
import { Watchdog } from './watchdog.js';

/** @import { Receipt } from '../api/types.js' */

/**
 * @typedef {'connection' | 'server' | 'paused'} Delay What a transfer is waiting for.
 *
 * @typedef {object} Options
 * @property {string} ownerId
 * @property {string} [prefix] Before every path: a guest's link.
 * @property {string} [replaces] The photo of which the file is a new version.
 * @property {string} [albumId] The album that the photo joins.
 * @property {(fraction: number) => void} onProgress Also means that a delay is over.
 * @property {(delay: Delay) => void} onDelay
 * @property {AbortSignal} signal
 */

/** Abort with this reason, and the bytes sent so far are not kept for resuming. */
export const CANCELLED = new Error('The upload was cancelled.');

const SHORTEST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;
const PAUSED_POLL_MS = 1500;
const PROBE_TIMEOUT_MS = 5000;

// 409: the server is not done with the request that was cut off. 520 to 524 are Cloudflare's.
const BUSY = new Set([409, 429, 503]);
const CUT_OFF = new Set([NO_ANSWER, 408, 502, 504, 520, 521, 522, 523, 524]);
const GONE = new Set([404, 410]);

const isReachable = () =>
  fetch('/healthz', { cache: 'no-store', signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).then(
    ({ status }) => !CUT_OFF.has(status),
    () => false,
  );

/**
 * Asking is far cheaper than sending the bytes again to see them refused.
 * @param {string} prefix
 */
const areUploadsPaused = (prefix) =>
  call('GET', prefix ? `${prefix}/info` : '/session').then(
    ({ data }) => data.uploadsPaused === true,
    () => false,
  );

export class Transfer {
  #file;
  #options;
  #key = randomKey();
  /** The size of the latest request's body. */
  #requestBytes = 0;
  /** These two start over with every chunk that arrives. */
  #pauseMs = SHORTEST_PAUSE_MS;
  #wasCutOff = false;
  /** The fraction of the file that the server is known to have. */
  #stored = 0;
  #watchdog = new Watchdog();
  #prefersTus = false;

  /**
   * @param {File} file
   * @param {Options} options
   */
  constructor(file, options) {
    this.#file = file;
    this.#options = options;
  }

  /**
   * Resolves once the server has stored the file.
   * @returns {Promise<Receipt>}
   */
  async run() {
    const { ownerId, prefix = '', replaces = '', albumId, signal } = this.#options;
    const resumeStore = await ResumeStore.open(this.#file, ownerId + replaces);
    try {
      const receipt = await this.#store(resumeStore);
      if (albumId) await this.#joinAlbum(receipt.id, resumeStore);
      return receipt;
    } finally {
      if (signal.reason === CANCELLED && resumeStore.uploadId) {
        abandon(prefix, resumeStore.uploadId);
        resumeStore.clear();
      }
      resumeStore.close();
    }
  }

  /** @param {ResumeStore} resumeStore */
  async #store(resumeStore) {
    for (;;) {
      const receipt = await this.#attempt(resumeStore).catch((why) =>
        this.#recover(why, resumeStore),
      );
      if (!receipt) continue;
      this.#startAnew(resumeStore);
      // An upload that ended on an earlier visit may be in the trash; sending it restores it.
      if (!receipt.deletedAt) return receipt;
    }
  }

  /** @type {(photoId: string, resumeStore: ResumeStore) => Promise<void>} */
  async #joinAlbum(photoId, resumeStore) {
    const { albumId, signal } = this.#options;
    const join = () =>
      this.#watchdog.watch(signal, () =>
        call('POST', `/albums/${albumId}/photos`, { photoIds: [photoId], withUpload: true }),
      );
    this.#requestBytes = 0;
    this.#stored = 1;
    try {
      while (!(await join().catch((why) => this.#recover(why, resumeStore))));
    } catch (problem) {
      throw new Error(`It is in your library, but not in the album. ${messageOf(problem)}`);
    }
  }

  /** @param {ResumeStore} resumeStore */
  async #attempt(resumeStore) {
    const { prefix = '', replaces, signal, onProgress } = this.#options;
    signal.throwIfAborted();
    this.#requestBytes = 0;
    const needsTus =
      replaces || this.#prefersTus || resumeStore.uploadId || this.#file.size > chunkSize();
    const send = needsTus ? sendInChunks : sendWhole;
    return this.#watchdog.watch(signal, (watchedSignal, isMoving) =>
      send(this.#file, {
        prefix,
        replaces,
        path: prefix || replaces ? undefined : pathOf(this.#file),
        key: `${this.#key}-${needsTus ? 'tus' : 'whole'}`,
        resumeStore,
        signal: watchedSignal,
        onProgress: (fraction) => {
          isMoving();
          onProgress(fraction);
        },
        onRequest: (bytes) => {
          isMoving();
          this.#requestBytes = bytes;
        },
        onChunk: (fraction) => {
          this.#stored = fraction;
          this.#pauseMs = SHORTEST_PAUSE_MS;
          this.#wasCutOff = false;
          this.#watchdog.reset();
          noteSuccess();
        },
      }),
    );
  }

  /**
   * The bytes of a request that failed have left the browser, but must not count as sent.
   * @param {Delay} delay
   */
  #reportDelay(delay) {
    this.#options.onProgress(this.#stored);
    this.#options.onDelay(delay);
  }

  /** @param {ResumeStore} resumeStore */
  #startAnew(resumeStore) {
    resumeStore.clear();
    this.#key = randomKey();
    this.#stored = 0;
  }

  /**
   * Returns when another attempt is worth making, and throws if none is.
   * @param {unknown} problem
   * @param {ResumeStore} resumeStore
   */
  async #recover(problem, resumeStore) {
    if (!(problem instanceof Problem) || this.#options.signal.aborted) throw problem;
    const { status, code, isOurs, retryAfterMs } = problem;

    if (status === 413 && !isOurs && stayBelow(this.#requestBytes)) return;
    if (CUT_OFF.has(status)) return this.#reconnect();
    if (code === 'paused') return this.#awaitResume();
    // The server has not noticed that the silent request is dead, and keeps its key. With tus, a
    // newer request takes over at once.
    if (code === 'idempotency_key_in_use' && this.#watchdog.hasFired) this.#prefersTus = true;
    if (GONE.has(status) && isOurs && resumeStore.uploadId) this.#startAnew(resumeStore);
    else if (BUSY.has(status)) this.#reportDelay('server');
    else throw problem;
    return this.#pause(retryAfterMs);
  }

  /** The server also pauses by itself, when its disk is away. Only another attempt shows its end. */
  async #awaitResume() {
    const { prefix = '' } = this.#options;
    if (!(await areUploadsPaused(prefix))) {
      this.#reportDelay('server');
      return this.#pause();
    }
    this.#reportDelay('paused');
    do await this.#sleep(PAUSED_POLL_MS);
    while (await areUploadsPaused(prefix));
  }

  /**
   * A proxy that drops what is too large or too slow looks like a lost connection, except that the
   * server answers straight afterwards. After two of those in a row, the chunk size is lowered.
   */
  async #reconnect() {
    await readSample(this.#file); // a file that has gone away looks the same too
    this.#reportDelay('connection');
    let isBack = await isReachable();
    if (isBack && this.#requestBytes > 0) {
      if (this.#wasCutOff && shrinkBelow(this.#requestBytes)) return;
      this.#wasCutOff = true;
    }
    do {
      await this.#pause();
      isBack ||= await isReachable();
    } while (!isBack);
  }

  /** Waits twice as long each time. */
  async #pause(atLeastMs = 0) {
    await this.#sleep(Math.max(this.#pauseMs, atLeastMs));
    this.#pauseMs = Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS);
  }

  /** @param {number} milliseconds It ends early when the device comes back online. */
  async #sleep(milliseconds) {
    const { signal } = this.#options;
    const over = new AbortController();
    signal.throwIfAborted();
    await new Promise((resolve) => {
      setTimeout(resolve, milliseconds);
      addEventListener('online', resolve, { signal: over.signal });
      signal.addEventListener('abort', resolve, { signal: over.signal });
    });
    over.abort();
    signal.throwIfAborted();
  }
}
