import { isReady } from '../api/photos.js';
import { html } from '../lib/html.js';
import { usePreview } from '../lib/preview.js';
import { thumbnailFor } from '../lib/thumbnail.js';
import { useState } from '../vendor/hooks.js';
import { Icon } from './icon.js';
import { MotionMark } from './motion-mark.js';
import { Picture } from './picture.js';
import { TileProgress } from './tile-progress.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Box } from '../lib/justify.js' */
/** @import { Upload } from '../state/upload.js' */

const BADGES = { added: '', duplicate: 'Already in your library', restored: 'Restored from trash' };

/**
 * A picture on its way or arrived: first a local preview, then the server's thumbnail.
 * @param {object} props
 * @param {Photo} [props.photo] Once it is stored.
 * @param {Upload} [props.upload] If it was added on this visit.
 * @param {Upload['outcome']} [props.outcome]
 * @param {Box} props.box
 * @param {(id: string) => void} props.onOpen
 */
export function PhotoTile({ photo, upload, outcome = 'added', box, onOpen }) {
  const ready = photo && isReady(photo) ? photo : undefined;
  const name = photo?.filename ?? upload?.file.name;
  const [thumbnailShown, setThumbnailShown] = useState(false);
  const preview = usePreview(thumbnailShown ? undefined : upload?.file);
  const src = ready ? thumbnailFor(ready, box) : preview;

  return html`
    <div class="tile">
      <${Icon} name="picture" />
      ${src && html`<${Picture} src=${src} onLoad=${() => setThumbnailShown(Boolean(ready))} />`}
      ${
        ready
          ? html`<button type="button" class="tile-open" id=${tileId(ready.id)} aria-label=${name}
              onClick=${() => onOpen(ready.id)} />`
          : html`<${TileProgress} name=${name} photo=${photo} upload=${upload} />`
      }
      ${ready && html`<${MotionMark} photo=${ready} />`}
      ${
        ready &&
        BADGES[outcome] &&
        html`<span class="tile-badge"><${Icon} name="check" />${BADGES[outcome]}</span>`
      }
    </div>
  `;
}

/**
 * The id of the button that opens a photo.
 * @param {string} photoId
 */
export const tileId = (photoId) => `tile-${photoId}`;
