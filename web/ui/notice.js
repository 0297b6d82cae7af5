// The message of an empty page, or of one that could not be loaded.
import { html } from '../lib/html.js';
import { Icon } from './icon.js';

/** @import { IconName } from './icon.js' */

/**
 * Fills a page that has nothing to show, and says why and what to do.
 * @param {{ icon: IconName, title: string, text?: string, children?: unknown }} props
 */
export function Notice({ icon, title, text, children }) {
  return html`
    <div class="notice">
      <span class="notice-icon"><${Icon} name=${icon} /></span>
      <h2>${title}</h2>
      ${text && html`<p role=${icon === 'warning' ? 'alert' : null}>${text}</p>`}
      ${children && html`<div class="actions">${children}</div>`}
    </div>
  `;
}
