// What the Explore page and "On this day" have in common.
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { Thumbnail } from '../ui/thumbnail.js';

/** @import { Photo } from '../api/types.js' */
/** @import { IconName } from '../ui/icon.js' */
/** @typedef {Pick<Photo, 'id' | 'thumbs' | 'thumbHash'>} CoverPhoto */

/** A list's cover comes without its size, so its thumbnail is chosen for the usual shape. */
const USUAL_SIZE = { width: 1200, height: 900 };
const BOX = { width: 180, height: 180 };

/** @param {Record<string, string>} filters */
export const searchAddress = (filters) => `/app/search?${new URLSearchParams(filters)}`;

/** @param {{ photo?: CoverPhoto | null, icon: IconName }} props */
export function Cover({ photo, icon }) {
  return html`
    <span class="explore-cover">
      ${
        photo?.thumbs
          ? html`<${Thumbnail} key=${photo.id} photo=${{ ...USUAL_SIZE, ...photo }} box=${BOX} />`
          : html`<${Icon} name=${icon} />`
      }
    </span>
  `;
}
