import { html } from '../lib/html.js';
import { Icon } from './icon.js';

/** @param {{ text: string }} props The server puts commands between backticks. */
export function Banner({ text }) {
  const parts = text.split('`').map((part, n) => (n % 2 ? html`<code>${part}</code>` : part));
  return html`<p class="banner" role="note"><${Icon} name="warning" /><span>${parts}</span></p>`;
}
