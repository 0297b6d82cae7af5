// The Account page: storage, time zone, password, devices and API tokens.
import { useAnswer } from '../lib/answer.js';
import { html } from '../lib/html.js';
import { PageHead } from '../ui/page-head.js';
import { useState } from '../vendor/hooks.js';
import { Password } from './password.js';
import { Sessions } from './sessions.js';
import { Storage } from './storage.js';
import { TimeZone } from './time-zone.js';
import { Tokens } from './tokens.js';

export function AccountPage() {
  const { data: account, setData, error } = useAnswer('/account');
  const [passwordChanges, setPasswordChanges] = useState(0);

  return html`
    <div class="narrow account-page">
      <${PageHead} title="Account" about=${account ? `Signed in as ${account.name}` : ''} />
      <${Storage} account=${account} error=${error} />
      ${account && html`<${TimeZone} zone=${account.timeZone} onChange=${setData} />`}
      <${Password} username=${account?.name} onChange=${() => setPasswordChanges(passwordChanges + 1)} />
      <${Sessions} revision=${passwordChanges} />
      <${Tokens} isAdmin=${account?.isAdmin} />
    </div>
  `;
}
