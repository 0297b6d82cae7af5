// The spinner on the tile of a photo that is being scanned or rendered.
import { html } from '../lib/html.js';

/** @param {{ status: string }} photo */
export const workOn = ({ status }) => (status === 'scanning' ? 'Scanning' : 'Processing');

/**
 * What is happening to a photo that is not ready yet.
 * @param {{ name: string, photo: { status: string } }} props
 */
export function TileProgress({ name, photo }) {
  return html`
    <div class="tile-progress">
      <bdi class="file-name" title=${name}>${name}</bdi>
      <p><span class="spinner" />${workOn(photo)}</p>
    </div>
  `;
}
