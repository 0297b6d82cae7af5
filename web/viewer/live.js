// Live Photos and motion photos in the viewer. One moves while its picture is held down, and when
// the pointer is on the LIVE button or that is pressed.

import { messageOf } from '../api/client.js';
import { clipUrlOf, isLive } from '../api/playback.js';
import { toast } from '../state/toasts.js';
import { playLiveClip } from '../ui/live-clip.js';

/** @import PhotoSwipe from '../vendor/photoswipe.js' */

const HOLD_MS = 400;
const STILL_PIXELS = 10;

/**
 * Calls `start` when one pointer has been held still, and `stop` when it is lifted. That is then not
 * taken for a tap.
 * @type {(swipe: PhotoSwipe, actions: { start: () => boolean, stop: () => void }) => void}
 */
function onHold(swipe, { start, stop }) {
  let timer = 0;
  let isHeld = false;
  let origin = { x: 0, y: 0 };
  swipe.on('pointerDown', ({ originalEvent: { x, y, isPrimary } }) => {
    clearTimeout(timer);
    isHeld = false;
    origin = { x, y };
    if (!isPrimary) return;
    timer = setTimeout(() => {
      isHeld = start();
    }, HOLD_MS);
  });
  swipe.on('pointerMove', ({ originalEvent: { x, y } }) => {
    if (Math.hypot(x - origin.x, y - origin.y) > STILL_PIXELS) clearTimeout(timer);
  });
  swipe.on('pointerUp', () => {
    clearTimeout(timer);
    if (isHeld) stop();
  });
  for (const name of /** @type {const} */ (['tapAction', 'imageClickAction']))
    swipe.on(name, (event) => isHeld && event.preventDefault());
  swipe.on('firstUpdate', () =>
    swipe.element?.addEventListener('contextmenu', (event) => isHeld && event.preventDefault()),
  );
  swipe.on('destroy', () => clearTimeout(timer));
}

/** @param {PhotoSwipe} swipe */
export function playLivePhotos(swipe) {
  const button = document.createElement('button');
  Object.assign(button, { type: 'button', className: 'viewer-live', hidden: true });
  let playing = new AbortController();

  function stop() {
    playing.abort();
    button.textContent = 'LIVE';
  }

  /** Returns whether the current slide can move. A browser allows sound only after a press. */
  function start(muted = false) {
    const slide = swipe.currSlide;
    const picture = slide?.content.element;
    if (!slide || !picture || !isLive(slide.data.photo)) return false;
    stop();
    playing = new AbortController();
    const { signal } = playing;
    const layer = slide.container.appendChild(document.createElement('div'));
    layer.className = 'live-layer';
    Object.assign(layer.style, { width: picture.style.width, height: picture.style.height });
    if (!clipUrlOf(slide.data.photo)) button.textContent = 'LIVE is being prepared…';
    layer.addEventListener('playing', () => Object.assign(button, { textContent: 'LIVE' }), true);
    playLiveClip(slide.data.photo, { layer, signal, muted })
      .catch((error) => signal.aborted || muted || toast(messageOf(error)))
      .finally(() => {
        layer.remove();
        if (!signal.aborted) stop();
      });
    return true;
  }

  button.addEventListener('click', () => start());
  button.addEventListener('pointerenter', (event) => event.pointerType === 'mouse' && start(true));
  onHold(swipe, { start, stop });
  swipe.on('firstUpdate', () => swipe.element?.append(button));
  swipe.on('change', () => {
    stop();
    button.hidden = !swipe.currSlide || !isLive(swipe.currSlide.data.photo);
    swipe.element?.classList.toggle('is-live', !button.hidden);
  });
  swipe.on('close', stop);
  swipe.on('destroy', stop);
}
