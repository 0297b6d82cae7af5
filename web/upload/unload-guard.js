// Keeps the page open, and the screen on, while files are being sent.
import { useEffect } from '../vendor/hooks.js';

/**
 * A browser drops the lock whenever the tab is hidden, and offers it only over HTTPS.
 * @returns {() => void} Lets the screen sleep again.
 */
function keepAwake() {
  /** @type {Promise<WakeLockSentinel | null> | undefined} */
  let held;
  const release = () => held?.then((lock) => lock?.release());
  function take() {
    release();
    held = document.hidden ? undefined : navigator.wakeLock?.request().catch(() => null);
  }
  take();
  document.addEventListener('visibilitychange', take);
  return () => {
    document.removeEventListener('visibilitychange', take);
    release();
  };
}

/**
 * While the page is busy, leaving it asks first, and a phone's screen stays on.
 * @param {boolean} isBusy
 */
export function useUnloadGuard(isBusy) {
  useEffect(() => {
    if (!isBusy) return;
    /** @param {Event} event */
    const confirmLeaving = (event) => event.preventDefault();
    const letSleep = keepAwake();
    addEventListener('beforeunload', confirmLeaving);
    return () => {
      removeEventListener('beforeunload', confirmLeaving);
      letSleep();
    };
  }, [isBusy]);
}
