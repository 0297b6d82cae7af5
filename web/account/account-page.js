// The Account page: storage, partners, time zone, ways of signing in, devices, tokens and reports.
import { useAnswer } from '../lib/answer.js';
import { html } from '../lib/html.js';
import { PageHead } from '../ui/page-head.js';
import { Partners } from './partners.js';
import { Password } from './password.js';
import { ProviderLink } from './provider-link.js';
import { Reports } from './reports.js';
import { SecondFactor } from './second-factor.js';
import { Sessions } from './sessions.js';
import { Storage } from './storage.js';
import { TimeZone } from './time-zone.js';
import { Tokens } from './tokens.js';

/**
 * @typedef {object} SignInMethods
 * @property {boolean} hasPassword
 * @property {boolean} hasSecondFactor
 * @property {number} recoveryCodesLeft
 * @property {boolean} isLinked
 * @property {string | null} provider
 */

export function AccountPage() {
  const { data: account, setData, error } = useAnswer('/account');
  const { data: methods } = useAnswer('/account/sign-in');

  return html`
    <div class="narrow account-page">
      <${PageHead} title="Account" about=${account ? `Signed in as ${account.name}` : ''} />
      <${Storage} account=${account} error=${error} />
      <${Partners} />
      ${account && html`<${TimeZone} zone=${account.timeZone} onChange=${setData} />`}
      ${methods?.hasPassword && html`<${Password} username=${account?.name} />`}
      ${methods && html`<${SecondFactor} methods=${methods} />`}
      ${methods?.provider && html`<${ProviderLink} provider=${methods.provider} methods=${methods} />`}
      <${Sessions} />
      <${Tokens} isAdmin=${account?.isAdmin} />
      ${account && !account.isAdmin && html`<${Reports} />`}
    </div>
  `;
}
