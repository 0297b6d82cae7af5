// The screen to which the OpenID Connect provider sends the browser back.
import { callAsAnyone, messageOf } from '../api/client.js';
import { html } from '../lib/html.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';
import { CodeForm } from './code-form.js';
import { takeIntent } from './provider.js';
import { SignInLayout } from './sign-in-layout.js';

/**
 * Passes the provider's answer on. Gives whether the account's own second factor is still due.
 * @param {object} invitation The fields of one, if this sign-in is to accept it.
 */
async function finish(invitation) {
  const query = new URLSearchParams(location.search);
  history.replaceState(null, '', location.pathname);
  if (!query.has('code')) throw new Error('The provider did not sign you in.');
  const answer = { authorizationCode: query.get('code'), state: query.get('state') };
  const { data } = await callAsAnyone('POST', '/oidc/finish', { ...answer, ...invitation });
  return Boolean(data?.needsCode);
}

export function ProviderReturn() {
  const [{ returnTo, ...invitation }] = useState(takeIntent);
  const [needsCode, setNeedsCode] = useState(false);
  const [error, setError] = useState('');
  const goOn = () => location.replace(returnTo);
  const back = invitation.invitation ? `/invitation#${invitation.invitation}` : returnTo;

  useLayoutEffect(() => {
    finish(invitation).then(
      (isDue) => (isDue ? setNeedsCode(true) : goOn()),
      (problem) => setError(messageOf(problem)),
    );
  }, []);

  /** @param {string} code */
  const giveCode = (code) => callAsAnyone('POST', '/oidc/second-factor', { code }).then(goOn);

  return html`
    <${SignInLayout} title=${error ? 'That did not work' : 'Signing in'}>
      ${needsCode && html`<${CodeForm} onSubmit=${giveCode} />`}
      ${error && html`<p role="alert">${error}</p><a class="button primary" href=${back}>Go back</a>`}
    <//>
  `;
}
