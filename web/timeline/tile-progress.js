// The spinner on the tile of a photo that is being scanned or rendered.
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';

/** @typedef {{ status: string, paused?: boolean }} Progress */

/** @param {Progress} photo */
export function workOn({ status, paused }) {
  if (paused) return 'Paused by an admin';
  return status === 'scanning' ? 'Scanning' : 'Processing';
}

/** @param {{ photo: Progress }} props */
export const WorkMark = ({ photo }) =>
  photo.paused ? html`<${Icon} name="pause" />` : html`<span class="spinner" />`;

/**
 * What is happening to a photo that is not ready yet.
 * @param {{ name: string, photo: Progress }} props
 */
export function TileProgress({ name, photo }) {
  return html`
    <div class="tile-progress">
      <bdi class="file-name" title=${name}>${name}</bdi>
      <p><${WorkMark} photo=${photo} />${workOn(photo)}</p>
    </div>
  `;
}
