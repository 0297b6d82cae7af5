import { html } from '../lib/html.js';

/** @import { ComponentChildren } from '../vendor/preact.js' */

/**
 * The frame of every screen that comes before the gallery.
 * @param {{ title: string, children: ComponentChildren }} props
 */
export function SignInLayout({ title, children }) {
  return html`
    <main class="sign-in">
      <img src="/assets/icon.svg" alt="" width="56" height="56" />
      <h1>${title}</h1>
      ${children}
    </main>
  `;
}
