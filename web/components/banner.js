import { html } from '../lib/html.js';
import { Icon } from './icon.js';

/** @param {{ text: string }} props The server puts commands between backticks. */
export const Commands = ({ text }) =>
  text.split('`').map((part, n) => (n % 2 ? html`<code>${part}</code>` : part));

/** @param {{ text: string }} props */
export function Banner({ text }) {
  return html`
    <p class="banner" role="note"><${Icon} name="warning" /><span><${Commands} text=${text} /></span></p>
  `;
}
