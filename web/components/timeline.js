import { isReady, isTroubled } from '../api/photos.js';
import { formatMonth } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Grid } from './grid.js';
import { PhotoTile } from './photo-tile.js';
import { PROBLEM_SHAPE } from './problem-tile.js';
import { TroubledPhoto } from './troubled-photo.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Library } from '../state/library.js' */
/** @import { Cell } from './grid.js' */

// Past these a picture is cropped, or a panorama would flatten its row and a strip would vanish.
const NARROWEST = 0.55;
const WIDEST = 3;

/** @param {Photo} photo */
function shapeOf(photo) {
  if (isTroubled(photo)) return PROBLEM_SHAPE;
  if (!isReady(photo)) return { ratio: 1 };
  return { ratio: Math.min(Math.max(photo.width / photo.height, NARROWEST), WIDEST) };
}

/** @param {Photo | undefined} photo */
const monthOf = (photo) => photo?.sortAt.slice(0, 'YYYY-MM'.length);

/** @param {{ photos: Photo[], library: Library, onOpen: (id: string) => void }} props */
export function Timeline({ photos, library, onOpen }) {
  if (photos.length === 0) return null;

  /** @type {Cell[]} */
  const cells = photos.map((photo, index) => ({
    ...shapeOf(photo),
    key: photo.id,
    label: monthOf(photo) === monthOf(photos[index - 1]) ? '' : formatMonth(photo.sortAt),
    draw: (box) =>
      isTroubled(photo)
        ? html`<${TroubledPhoto} photo=${photo} library=${library} />`
        : html`<${PhotoTile} photo=${photo} box=${box} onOpen=${onOpen} />`,
  }));

  return html`
    <section aria-labelledby="timeline-title">
      <h2 id="timeline-title" class="unseen">Library</h2>
      <${Grid} cells=${cells} />
    </section>
  `;
}
