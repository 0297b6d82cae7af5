// Plays the moving part of a Live Photo or motion photo once, on top of its still picture.

import { awaitClip, clipUrlOf } from '../api/playback.js';

/** @import { Photo } from '../api/types.js' */

/**
 * The server turns only the still, so the clip is turned here to lie on it.
 * @type {(video: HTMLVideoElement, rotation: number, layer: HTMLElement) => void}
 */
function turn(video, rotation, { clientWidth, clientHeight }) {
  const [width, height] =
    rotation % 180 ? [clientHeight, clientWidth] : [clientWidth, clientHeight];
  Object.assign(video.style, {
    position: 'absolute',
    inset: '50% auto auto 50%',
    width: `${width}px`,
    height: `${height}px`,
    transform: `translate(-50%, -50%) rotate(${rotation}deg)`,
  });
}

/**
 * Resolves when the clip has ended or the signal has stopped it, and rejects if it cannot be played.
 * The still shows until the first frame does.
 * @param {Photo} photo
 * @param {{ layer: HTMLElement, signal: AbortSignal, muted: boolean }} options
 */
export async function playLiveClip(photo, { layer, signal, muted }) {
  const ready = clipUrlOf(photo) ? photo : await awaitClip(photo, signal);
  if (!ready || signal.aborted) return;
  const src = clipUrlOf(ready);
  if (!src) throw new Error('The moving part of this photo cannot be played.');

  const video = document.createElement('video');
  Object.assign(video, { className: 'live-clip', playsInline: true, muted, src });
  if (photo.rotation) turn(video, photo.rotation, layer);
  video.addEventListener('playing', () => video.classList.add('playing'));
  layer.append(video);
  try {
    await new Promise((resolve, reject) => {
      signal.addEventListener('abort', resolve);
      video.onended = resolve;
      video.play().catch(() => reject(new Error('The moving part of this photo did not play.')));
    });
  } finally {
    video.remove();
    video.removeAttribute('src');
    video.load(); // ends its download
  }
}
