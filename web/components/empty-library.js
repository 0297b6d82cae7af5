import { html } from '../lib/html.js';
import { FilePicker } from './file-picker.js';
import { Icon } from './icon.js';

/** @param {{ onFiles: (files: File[]) => void }} props */
export function EmptyLibrary({ onFiles }) {
  return html`
    <div class="notice">
      <span class="notice-icon"><${Icon} name="picture" /></span>
      <h2>No photos yet</h2>
      <p>Drop photos anywhere on this page, or choose them from your device.</p>
      <${FilePicker} label="Choose photos" onFiles=${onFiles} />
    </div>
  `;
}
