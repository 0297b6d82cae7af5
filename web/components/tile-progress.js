import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Upload } from '../state/upload.js' */

const DELAYS = { connection: 'Waiting for the connection', server: 'Waiting for the server' };

/**
 * What is happening to a file that is not ready yet.
 * @param {{ name: string, photo?: Photo, upload?: Upload }} props
 */
export function TileProgress({ name, photo, upload }) {
  useChanges(upload);
  const percent = Math.floor((upload?.progress ?? 0) * 100);
  const moving = upload?.stage === 'sending' ? `Uploading ${percent}%` : 'Waiting';
  const sending = upload?.delay ? DELAYS[upload.delay] : moving;
  const working = photo?.status === 'scanning' ? 'Scanning' : 'Processing';

  return html`
    <div class="tile-progress">
      <bdi class="file-name" title=${name}>${name}</bdi>
      ${
        photo
          ? html`<p><span class="spinner" />${working}</p>`
          : html`<p>${sending}</p><progress max="100" value=${percent} aria-label=${name} />`
      }
    </div>
  `;
}
