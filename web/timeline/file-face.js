// What a tile shows of a file that has no thumbnail.
import { isPictureless } from '../api/photos.js';
import { failureTitle } from '../lib/failure-text.js';
import { fileType } from '../lib/file-text.js';
import { html } from '../lib/html.js';
import { formatPeriod } from '../lib/photo-date.js';
import { Icon } from '../ui/icon.js';

/** @import { Photo } from '../api/types.js' */

/**
 * A file's type or, if it should have had a picture, what is wrong with it.
 * @param {Photo} photo
 */
export const fileTitle = (photo) =>
  isPictureless(photo) ? fileType(photo).label : failureTitle(photo);

/** @param {{ photo: Photo }} props */
export function FileFace({ photo }) {
  return html`
    <div class="file-face" role="group" aria-label=${photo.filename}>
      <${Icon} name=${fileType(photo).icon} />
      <strong>${fileTitle(photo)}</strong>
      <bdi class="file-name" title=${photo.filename}>${photo.filename}</bdi>
      ${
        photo.guest
          ? html`<small class="file-name" title=${photo.guest}>Sent by <bdi>${photo.guest}</bdi></small>`
          : html`<small>${formatPeriod(photo)}</small>`
      }
    </div>
  `;
}
