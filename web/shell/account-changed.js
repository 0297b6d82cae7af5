// The screen for a tab whose browser has since signed in to another account.
import { SignInLayout } from '../account/sign-in-layout.js';
import { html } from '../lib/html.js';

/** @param {{ from: string, to: string }} props The usernames.
 */
export function AccountChanged({ from, to }) {
  return html`
    <${SignInLayout} title="Someone else has signed in">
      <p role="alert">
        This tab was open as <strong>${from}</strong>, but this browser is now signed in
        as <strong>${to}</strong>. The tab has stopped, and has changed nothing in that account.
        Files that had not arrived have to be added again by ${from}.
      </p>
      <a class="button primary" href="/">Continue as ${to}</a>
    <//>
  `;
}
