// Invitations and links that reset a password: making them, and the list of those that are open.
import { call } from '../api/client.js';
import { formatDateTime, formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { parseSize } from '../lib/size.js';
import { CopyField } from '../ui/copy-field.js';
import { Check, Dialog, Field } from '../ui/dialog.js';
import { Ask, Card, tag } from '../ui/parts.js';
import { Rows, useListing } from '../ui/rows.js';

/** @import { Fields } from '../ui/dialog.js' */
/**
 * @typedef {object} Invitation
 * @property {string} id
 * @property {string | null} name
 * @property {boolean} admin
 * @property {number | null} quota
 * @property {boolean} resets
 * @property {string} expiresAt
 * @property {string | null} [url]
 */
/** @typedef {(terms: object) => Promise<void>} Invite */

/** @param {{ invitation: Invitation, onClose: () => void }} props */
export function InvitationLink({ invitation: { name, resets, url, expiresAt }, onClose }) {
  return html`
    <${Dialog} title=${resets ? `A new password for ${name}` : 'Send this invitation'} onClose=${onClose}>
      <p>Send it privately: whoever opens it gets the account. It works once, until ${formatDateTime(expiresAt)}.</p>
      <${CopyField} label="Link" text=${url} />
      <button type="button" class="button primary" onClick=${onClose}>Done</button>
    <//>
  `;
}

/** @param {{ invite: Invite }} props */
export function InviteButton({ invite }) {
  /** @param {Fields} fields */
  const submit = ({ name, quota, admin }) =>
    invite({
      name: name.trim() || null,
      quota: quota.trim() ? parseSize(quota) : null,
      admin: Boolean(admin),
    });

  return html`
    <${Ask} label="Invite" title="Invite someone" action="Make link" tone="primary" onSubmit=${submit}>
      <p>You get a link with which they choose their own password.</p>
      <${Field} label="Username" name="name" maxlength="64" autocapitalize="none" hint="Leave it empty to let them choose." />
      <${Field} label="Quota" name="quota" hint="Such as 50 GB. Leave it empty for no quota." />
      <${Check} label="Admin" name="admin" />
    <//>
  `;
}

export function OpenInvitations() {
  const listing = useListing('/admin/invitations');

  /** @param {string} id */
  async function revoke(id) {
    await call('DELETE', `/admin/invitations/${id}`);
    await listing.reload();
  }

  /** @param {Invitation} invitation */
  const draw = ({ id, name, admin, quota, resets, expiresAt }) => html`
    <li key=${id}>
      <div>
        <strong>${name ?? 'Any name'}${admin && tag('Admin', 'good')}${resets && tag('New password')}</strong>
        <small>Until ${formatDateTime(expiresAt)}${quota !== null && `, with ${formatSize(quota)}`}</small>
      </div>
      <${Ask} label="Revoke" title="Revoke this link?" tone="danger" onSubmit=${() => revoke(id)}>
        <p>It stops working at once.</p>
      <//>
    </li>
  `;
  return html`
    <${Card} title="Open invitations"><${Rows} listing=${listing} draw=${draw} empty="None is waiting to be used." /><//>
  `;
}
