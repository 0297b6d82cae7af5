// The tile of a photo: its thumbnail, or its progress, or the face of a file that has neither.
import { isReady, isSettled, isUnfinished, needsAttention } from '../api/photos.js';
import { DAY_MS } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { Thumbnail } from '../ui/thumbnail.js';
import { CompanionMark } from './companion-mark.js';
import { FileFace } from './file-face.js';
import { MotionMark } from './motion-mark.js';
import { TileProgress } from './tile-progress.js';

/** @import { Photo, ReadyPhoto } from '../api/types.js' */
/** @import { Box } from './justify.js' */

/**
 * The id of the button that opens a photo.
 * @param {string} photoId
 */
export const tileId = (photoId) => `tile-${photoId}`;

/** @param {Photo} photo */
export const hasOpenButton = (photo) => isSettled(photo) && !needsAttention(photo);

/** @param {Photo} photo */
function replacementBadge({ pending, deletedAt }) {
  if (!pending || deletedAt) return null;
  const label = pending.reason ? 'The replacement failed' : 'A replacement is on its way';
  return html`<span class="tile-badge tile-replacement" role="img" aria-label=${label}>
    <${Icon} name=${pending.reason ? 'warning' : 'replace'} />
  </span>`;
}

/**
 * A badge with the time that a photo has left in the trash.
 * @param {Photo} photo
 */
export function trashBadge({ hold, purgeAt, deletedAt }) {
  if (hold && deletedAt)
    return html`<span class="tile-badge"><${Icon} name="lock" />On hold</span>`;
  if (!purgeAt) return null;
  const days = Math.ceil((Date.parse(purgeAt) - Date.now()) / DAY_MS);
  return html`<span class="tile-badge">${days > 1 ? `${days} days` : 'Last day'}</span>`;
}

/** @param {{ photo: ReadyPhoto, box: Box }} props */
function WholePicture({ photo, box: { width: room, height } }) {
  const box = { width: Math.min(room, Math.ceil((height * photo.width) / photo.height)), height };
  return html`<div class="whole" style=${box}><${Thumbnail} photo=${photo} box=${box} /></div>`;
}

/**
 * @param {object} props
 * @param {Photo} props.photo
 * @param {Box} props.box
 * @param {boolean} props.isWhole A tall picture is not cropped to the box.
 * @param {boolean} props.isTabStop
 * @param {boolean} [props.isChosen] Absent while nothing is selected.
 * @param {(event: MouseEvent) => void} props.onClick
 */
export function PhotoTile({ photo, box, isWhole, isTabStop, isChosen, onClick }) {
  return html`
    <div class="tile">
      ${isReady(photo) && html`<${isWhole ? WholePicture : Thumbnail} photo=${photo} box=${box} /><${MotionMark} photo=${photo} />`}
      ${isUnfinished(photo) && html`<${Icon} name="picture" /><${TileProgress} name=${photo.filename} photo=${photo} />`}
      ${photo.status === 'failed' && html`<${FileFace} photo=${photo} />`}
      ${isSettled(photo) && html`<${CompanionMark} photo=${photo} />${replacementBadge(photo)}`}
      ${photo.favourite && !photo.deletedAt && html`<span class="tile-favourite" role="img" aria-label="Favourite"><${Icon} name="heart" /></span>`}
      ${trashBadge(photo)}
      ${
        isSettled(photo) &&
        html`<button type="button" class="tile-open" id=${tileId(photo.id)} aria-label=${photo.filename}
          aria-pressed=${isChosen} tabindex=${isTabStop ? 0 : -1} onClick=${onClick} />`
      }
    </div>
  `;
}
