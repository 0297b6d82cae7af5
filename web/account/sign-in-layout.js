// The layout of the screens that are shown in place of the library, such as sign-in.
import { html } from '../lib/html.js';

/** @import { ComponentChildren } from '../vendor/preact.js' */

/** @param {{ title: string, children: ComponentChildren }} props */
export function SignInLayout({ title, children }) {
  return html`
    <main class="sign-in">
      <img src="/assets/icon.svg" alt="" width="56" height="56" />
      <h1>${title}</h1>
      ${children}
    </main>
  `;
}
