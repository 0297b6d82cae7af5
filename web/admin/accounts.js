// The admin page's section for adding and editing accounts.
import { call, tabAccount } from '../api/client.js';
import { createWithSecret } from '../api/secrets.js';
import { formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { parseSize } from '../lib/size.js';
import { toast } from '../state/toasts.js';
import { Check, Field } from '../ui/dialog.js';
import { Ask, Card, tag } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { InvitationLink, InviteButton, OpenInvitations } from './invitations.js';
import { RemoveAccountDialog } from './remove-account.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { Invitation, Invite } from './invitations.js' */
/** @import { Account } from './types.js' */

const PASSWORD = {
  name: 'password',
  type: 'password',
  autocomplete: 'new-password',
  required: true,
  minlength: 8,
  hint: 'At least 8 characters',
};

/**
 * @param {object} props
 * @param {Account} props.account
 * @param {(changed: Account) => void} props.onChange
 * @param {() => Promise<void>} props.onReload
 * @param {Invite} props.invite
 */
function AccountRow({ account, onChange, onReload, invite }) {
  const [isRemoving, setRemoving] = useState(false);
  const { username, admin, disabled, quotaBytes, usedBytes } = account;
  const hasQuota = quotaBytes !== null;

  /** @param {object} changes */
  const change = async (changes) =>
    onChange((await call('PATCH', `/admin/users/${encodeURIComponent(username)}`, changes)).data);

  /** @type {(fields: Fields, changed: Set<string>) => Promise<void>} */
  function save(fields, changed) {
    return change({
      ...(changed.has('admin') && { admin: 'admin' in fields }),
      ...(changed.has('disabled') && { disabled: 'disabled' in fields }),
      ...(changed.has('quota') && {
        quotaBytes: fields.quota.trim() ? parseSize(fields.quota) : null,
      }),
    });
  }

  /** @param {Fields} fields */
  async function setPassword({ password }) {
    await change({ password });
    toast(`${username} has a new password, and is signed out everywhere`);
  }

  return html`
    <li>
      <div>
        <strong>${username}${admin && tag('Admin', 'good')}${disabled && tag('Disabled', 'bad')}</strong>
        <small>${formatSize(usedBytes)} ${hasQuota ? `of ${formatSize(quotaBytes)}` : 'used, no quota'}</small>
        ${hasQuota && html`<progress class="bar" aria-label="Quota used" max=${quotaBytes || 1} value=${usedBytes} />`}
      </div>
      <div class="actions">
        <${Ask} label="Edit" title="Edit ${username}" action="Save" onSubmit=${save}>
          <${Field} label="Quota" name="quota" defaultValue=${hasQuota ? formatSize(quotaBytes) : ''}
            hint="Such as 500 MB or 1.5 TB. A number alone means GB. Leave it empty for no quota." />
          <${Check} label="Admin" name="admin" defaultChecked=${admin} />
          <${Check} label="Disabled: cannot sign in, keeps the photos" name="disabled"
            defaultChecked=${disabled} />
        <//>
        <${Ask} label="Reset link" title="Let ${username} choose a new password" action="Make link"
          onSubmit=${() => invite({ name: username })}>
          <p>You get a link to send. The old password works until the link is used.</p>
        <//>
        ${
          account.hasSecondFactor &&
          html`<${Ask} label="Turn off two-step" title="Turn off two-step sign-in for ${username}?" action="Turn off"
            onSubmit=${() => call('DELETE', `/admin/users/${encodeURIComponent(username)}/totp`)}>
            <p>Do this only if you are sure that it is ${username} who has lost the phone and the recovery codes.</p>
          <//>`
        }
        <${Ask} label="Set password" title="Set a password for ${username}" onSubmit=${setPassword}>
          <p>This signs the account out everywhere.</p>
          <${Field} label="New password" ...${PASSWORD} />
        <//>
        ${
          account.id !== tabAccount.id &&
          html`<button type="button" class="button small danger" onClick=${() => setRemoving(true)}>Remove</button>`
        }
        ${
          isRemoving &&
          html`<${RemoveAccountDialog} username=${username} onChange=${onReload}
            onClose=${() => setRemoving(false)} />`
        }
      </div>
    </li>
  `;
}

export function Accounts() {
  const listing = useListing('/admin/users?limit=100');
  const [made, setMade] = useState(/** @type {Invitation | null} */ (null));

  /** @type {Invite} */
  const invite = async (terms) =>
    setMade(await createWithSecret('/admin/invitations', terms, 'url'));

  /** @param {Fields} fields */
  async function add({ username, password, admin }) {
    await call('POST', '/admin/users', {
      username: username.trim(),
      password,
      admin: Boolean(admin),
    });
    await listing.reload();
  }

  /** @param {Account} account */
  const draw = (
    account,
  ) => html`<${AccountRow} key=${account.id} account=${account} invite=${invite}
    onReload=${() => listing.reload()}
    onChange=${(/** @type {Account} */ changed) => listing.replace(changed)} />`;

  const adding = html`
    <${InviteButton} invite=${invite} />
    <${Ask} label="Add account" onSubmit=${add}>
      <${Field} label="Username" name="username" required maxlength="64" autocapitalize="none"
        hint="Letters, digits and . _ - @" />
      <${Field} label="Password" ...${PASSWORD} />
      <${Check} label="Admin" name="admin" />
    <//>
  `;
  return html`
    <${Card} title="Accounts" about="Each has a library of its own." actions=${adding}>
      <${Rows} listing=${listing} draw=${draw} empty="There are no accounts." />
    <//>
    <${OpenInvitations} />
    ${made && html`<${InvitationLink} invitation=${made} onClose=${() => setMade(null)} />`}
  `;
}
