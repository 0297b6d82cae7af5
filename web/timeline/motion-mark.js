// The badge on the tile of a video, an animation or a Live Photo.
import { isLive } from '../api/playback.js';
import { companionMark } from '../lib/companions.js';
import { formatDuration } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { playLiveClip } from '../ui/live-clip.js';
import { useEffect, useRef } from '../vendor/hooks.js';

/** @import { Photo } from '../api/types.js' */

/** A pointer that only crosses the tile, or a finger that scrolls, starts nothing. */
const REST_MS = 300;

/**
 * Makes its tile move while a pointer rests on it. A finger enters and leaves as a pointer does, so
 * a long press works too.
 * @param {{ photo: Photo }} props
 */
function LiveLayer({ photo }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const latest = useRef(photo);
  latest.current = photo;

  useEffect(() => {
    const layer = /** @type {HTMLElement} */ (element.current);
    const tile = layer.parentElement;
    let visit = new AbortController();
    const leave = () => visit.abort();
    function enter() {
      leave();
      visit = new AbortController();
      const { signal } = visit;
      if (matchMedia('(prefers-reduced-motion: reduce)').matches) return;
      // A tile that cannot move stays a still; the viewer says why.
      const play = () =>
        playLiveClip(latest.current, { layer, signal, muted: true }).catch(() => {});
      setTimeout(() => signal.aborted || play(), REST_MS);
    }
    tile?.addEventListener('pointerenter', enter);
    tile?.addEventListener('pointerleave', leave);
    return () => {
      leave();
      tile?.removeEventListener('pointerenter', enter);
      tile?.removeEventListener('pointerleave', leave);
    };
  }, [photo.id]);

  return html`<div class="live-layer" ref=${element} />`;
}

/**
 * Tells what moves, or has pages, from a still, since a tile shows one frame of it. The owner of a
 * Live Photo has its badge already, as that of its companion.
 * @param {{ photo: Photo }} props
 */
export function MotionMark({ photo }) {
  const { kind, durationMs } = photo;
  if (isLive(photo)) {
    const isMarked = companionMark(photo).startsWith('LIVE');
    return html`<${LiveLayer} photo=${photo} />
      ${!isMarked && html`<span class="tile-badge tile-motion tile-live">LIVE</span>`}`;
  }
  if (kind === 'document') return html`<span class="tile-badge tile-motion">PDF</span>`;
  if (kind !== 'video' && kind !== 'animation') return null;
  const label = kind === 'animation' ? 'Animation' : 'Video';
  return html`<span class="tile-badge tile-motion">
    <${Icon} name="play" />${durationMs ? formatDuration(durationMs) : label}
  </span>`;
}
