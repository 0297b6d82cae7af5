// The sign-in screen.
import { Problem } from '../api/client.js';
import { html } from '../lib/html.js';
import { useState } from '../vendor/hooks.js';
import { CodeForm } from './code-form.js';
import { CredentialsForm } from './credentials-form.js';
import { ProviderButton } from './provider.js';
import { SignInLayout } from './sign-in-layout.js';

/** @import { Credentials, Session } from '../state/session.js' */

const EXPIRED = 'Your session has ended. Sign in, then add any files that were still being sent.';

/** @param {{ session: Session }} props */
export function SignIn({ session }) {
  /** The username and the password, once they have proved right and a code is due. */
  const [accepted, setAccepted] = useState(/** @type {Credentials | null} */ (null));
  const provider = session.data?.provider;

  /** @param {Credentials} credentials */
  async function signIn(credentials) {
    try {
      await session.enter('/session', credentials);
    } catch (problem) {
      if (!(problem instanceof Problem && problem.code === 'second_factor_required')) throw problem;
      setAccepted(credentials);
    }
  }

  /** @param {string} code */
  const giveCode = (code) => session.enter('/session', { ...accepted, code });
  const intent = () => ({ returnTo: location.href });

  return html`
    <${SignInLayout} title="Sign in to Sleetgarden">
      ${session.expired && html`<p role="status">${EXPIRED}</p>`}
      ${
        accepted
          ? html`<${CodeForm} onSubmit=${giveCode} />
              <button type="button" class="button quiet" onClick=${() => setAccepted(null)}>Back</button>`
          : html`<${CredentialsForm} action="Sign in" onSubmit=${signIn} />
              ${provider && html`<${ProviderButton} label="Sign in with ${provider}" intent=${intent} />`}`
      }
    <//>
  `;
}
