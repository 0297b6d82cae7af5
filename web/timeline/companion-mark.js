// The badge on the tile of a photo that has companions.
import { companionMark, describeCompanions } from '../lib/companions.js';
import { html } from '../lib/html.js';

/** @import { Photo } from '../api/types.js' */

/**
 * Shows that a tile stands for more than one file.
 * @param {{ photo: Photo }} props
 */
export function CompanionMark({ photo }) {
  const mark = companionMark(photo);
  if (!mark) return null;
  return html`<span class="tile-badge tile-companions" role="img"
    aria-label="Kept together ${describeCompanions([photo])}">${mark}</span>`;
}
