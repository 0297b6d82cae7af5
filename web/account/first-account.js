// The screen that creates the first account, from the link that a new server prints.
import { useWindowEvent } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useState } from '../vendor/hooks.js';
import { CredentialsForm } from './credentials-form.js';
import { SignInLayout } from './sign-in-layout.js';

/** @import { Credentials, Session } from '../state/session.js' */

const tokenInLink = () => (location.pathname === '/setup' ? location.hash.slice(1) : '');

/** @param {{ session: Session }} props */
export function FirstAccount({ session }) {
  const [token, setToken] = useState(tokenInLink);
  // Two setup links differ only after the #, so opening a newer one does not reload the page.
  useWindowEvent('hashchange', () => setToken(tokenInLink()));

  /** @param {Credentials} credentials */
  const create = (credentials) => session.enter('/setup', { token, ...credentials });

  return html`
    <${SignInLayout} title="Welcome to Sleetgarden">
      ${
        token
          ? html`
            <p>Create the first account. It will be the admin.</p>
            <${CredentialsForm} isNew action="Create account" onSubmit=${create} />`
          : html`
            <p>The first account is made through the link that the server printed when it started.</p>
            <p>Look for it in the server’s terminal or log, and open it here.</p>`
      }
    <//>
  `;
}
