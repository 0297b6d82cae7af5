// A warning across the top of a page.
import { html } from '../lib/html.js';
import { Icon } from './icon.js';

/** @param {{ text: string }} props The server puts commands between backticks. */
export const Commands = ({ text }) =>
  text.split('`').map((part, n) => (n % 2 ? html`<code>${part}</code>` : part));

/** @param {{ text: string, isFault?: boolean }} props A fault is red, and is read out at once. */
export function Banner({ text, isFault }) {
  return html`
    <p class=${isFault ? 'banner fault' : 'banner'} role=${isFault ? 'alert' : 'note'}>
      <${Icon} name="warning" /><span><${Commands} text=${text} /></span>
    </p>
  `;
}
