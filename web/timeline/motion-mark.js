// The badge on the tile of a video or an animation.
import { formatDuration } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';

/** @import { Photo } from '../api/types.js' */

/**
 * Tells a video or an animation from a still, since a tile shows one frame of it.
 * @param {{ photo: Photo }} props
 */
export function MotionMark({ photo: { kind, durationMs } }) {
  if (kind !== 'video' && kind !== 'animation') return null;
  const label = kind === 'animation' ? 'Animation' : 'Video';
  return html`<span class="tile-badge tile-motion">
    <${Icon} name="play" />${durationMs ? formatDuration(durationMs) : label}
  </span>`;
}
