// Plays the moving part of a Live Photo or motion photo once, on top of its still picture.

import { awaitClip, clipUrlOf } from '../api/playback.js';

/** @import { Photo } from '../api/types.js' */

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
