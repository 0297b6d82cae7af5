// The screen of an invitation, which creates an account, and of a link that resets a password.
import { callAsAnyone, messageOf } from '../api/client.js';
import { useWindowEvent } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useEffect, useState } from '../vendor/hooks.js';
import { CredentialsForm } from './credentials-form.js';
import { ProviderButton } from './provider.js';
import { SignInLayout } from './sign-in-layout.js';

/** @import { Credentials } from '../state/session.js' */
/** @typedef {{ name: string | null, resets: boolean }} Terms */

/** @param {{ provider: string | null }} props */
export function Invitation({ provider }) {
  const token = location.hash.slice(1);
  const [terms, setTerms] = useState(/** @type {Terms | null} */ (null));
  const [error, setError] = useState('');
  // Two links differ only after the #, so opening a newer one would not load the page again.
  useWindowEvent('hashchange', () => location.reload());

  useEffect(() => {
    callAsAnyone('POST', '/invitations/check', { token }).then(
      ({ data }) => setTerms(data),
      (problem) => setError(messageOf(problem)),
    );
  }, []);

  /** @param {Credentials} credentials */
  async function accept(credentials) {
    await callAsAnyone('POST', '/invitations/accept', { token, ...credentials });
    location.replace('/');
  }

  function intent() {
    const field = /** @type {HTMLInputElement} */ (document.getElementById('username'));
    if (!field.reportValidity()) throw new Error('Choose a username first.');
    return { returnTo: '/', invitation: token, username: field.value };
  }

  if (error) {
    return html`<${SignInLayout} title="This link does not work">
      <p role="alert">${error}</p>
      <a class="button" href="/">Go to Sleetgarden</a>
    <//>`;
  }
  if (!terms) return null;
  const { name, resets } = terms;
  return html`
    <${SignInLayout} title=${resets ? 'Choose a new password' : 'Welcome to Sleetgarden'}>
      <p>${resets ? 'Your other browsers will be signed out. Backup apps keep working.' : 'You are invited. Create your account.'}</p>
      <${CredentialsForm} isNew username=${name} action=${resets ? 'Set password' : 'Create account'} onSubmit=${accept} />
      ${provider && !resets && html`<${ProviderButton} label="Use ${provider} instead of a password" intent=${intent} />`}
    <//>
  `;
}
