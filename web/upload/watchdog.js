// Notices a connection that has gone silent. A browser would wait on it for many minutes.
import { NO_ANSWER, Problem } from '../api/client.js';

const SHORTEST_SILENCE_MS = 15_000;
const LONGEST_SILENCE_MS = 120_000;

/**
 * A slow line looks silent too, while the system's buffers drain. So each timeout doubles the next,
 * until something has been seen to arrive.
 */
export class Watchdog {
  /** It has given up on a request, which the server may think is still running. */
  hasFired = false;
  #silenceMs = SHORTEST_SILENCE_MS;

  reset() {
    this.#silenceMs = SHORTEST_SILENCE_MS;
  }

  /**
   * Runs `work`, which calls `onProgress` whenever bytes move. If it does not for too long, its
   * signal is aborted and this fails as a lost connection does.
   * @template Result
   * @param {AbortSignal} stopSignal Aborts `work` too.
   * @param {(signal: AbortSignal, onProgress: () => void) => Promise<Result>} work
   * @returns {Promise<Result>}
   */
  watch(stopSignal, work) {
    const controller = new AbortController();
    const stop = () => controller.abort(stopSignal.reason);
    let timer = 0;
    let isOver = false;
    stopSignal.addEventListener('abort', stop);

    return new Promise((resolve, reject) => {
      const giveUp = () => {
        this.hasFired = true;
        this.#silenceMs = Math.min(this.#silenceMs * 2, LONGEST_SILENCE_MS);
        reject(new Problem(NO_ANSWER));
        controller.abort();
      };
      const restart = () => {
        clearTimeout(timer);
        if (!isOver) timer = setTimeout(giveUp, this.#silenceMs);
      };
      restart();
      work(controller.signal, restart).then(resolve, reject);
    }).finally(() => {
      isOver = true;
      clearTimeout(timer);
      stopSignal.removeEventListener('abort', stop);
    });
  }
}
