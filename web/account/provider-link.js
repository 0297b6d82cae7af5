// The card of the Account page that links the account to the OpenID Connect provider.
import { call } from '../api/client.js';
import { html } from '../lib/html.js';
import { Ask, Card } from '../ui/parts.js';
import { PasswordProof } from './password.js';
import { leaveForProvider } from './provider.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { SignInMethods } from './account-page.js' */

/** @param {{ provider: string, methods: SignInMethods }} props */
export function ProviderLink({ provider, methods }) {
  /** @param {Fields} fields */
  async function link(fields) {
    const { data } = await call('POST', '/account/oidc', fields);
    leaveForProvider(data.url, { returnTo: location.href });
  }

  const unlink = () => call('DELETE', '/account/oidc');

  const action = methods.isLinked
    ? html`<${Ask} key="unlink" label="Unlink" title="Unlink ${provider}?" onSubmit=${unlink}>
        <p>You will sign in with your password.</p>
      <//>`
    : html`<${Ask} key="link" label="Link" title="Link to ${provider}" action="Next" onSubmit=${link}>
        <p>You will be asked to sign in there.</p><${PasswordProof} methods=${methods} />
      <//>`;
  return html`<${Card} title="Sign in with ${provider}" actions=${action}
    about=${methods.isLinked ? 'Your account there is linked to this one.' : 'Link your account there to use it here.'} />`;
}
