// The sign-in screen.
import { html } from '../lib/html.js';
import { CredentialsForm } from './credentials-form.js';
import { SignInLayout } from './sign-in-layout.js';

/** @import { Credentials, Session } from '../state/session.js' */

const EXPIRED = 'Your session has ended. Sign in, then add any files that were still being sent.';

/** @param {{ session: Session }} props */
export function SignIn({ session }) {
  /** @param {Credentials} credentials */
  const signIn = (credentials) => session.signIn(credentials);

  return html`
    <${SignInLayout} title="Sign in to Sleetgarden">
      ${session.expired && html`<p role="status">${EXPIRED}</p>`}
      <${CredentialsForm} action="Sign in" onSubmit=${signIn} />
    <//>
  `;
}
