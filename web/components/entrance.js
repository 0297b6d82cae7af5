import { html } from '../lib/html.js';

/** @import { ComponentChildren } from '../vendor/preact.js' */

/**
 * The frame of every screen that comes before the gallery.
 * @param {{ title: string, children: ComponentChildren }} props
 */
export function Entrance({ title, children }) {
  return html`
    <main class="entrance">
      <img src="/assets/icon.svg" alt="" width="56" height="56" />
      <h1>${title}</h1>
      ${children}
    </main>
  `;
}
