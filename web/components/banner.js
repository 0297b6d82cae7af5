import { html } from '../lib/html.js';
import { Icon } from './icon.js';

/** @param {{ text: string }} props */
export function Banner({ text }) {
  return html`<p class="banner" role="note"><${Icon} name="warning" /><span>${text}</span></p>`;
}
