// The card of the Account page that changes the password.
import { call } from '../api/client.js';
import { html } from '../lib/html.js';
import { toast } from '../state/toasts.js';
import { Field } from '../ui/dialog.js';
import { Ask, Card } from '../ui/parts.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { SignInMethods } from './account-page.js' */

/**
 * The field with which a dialog asks for the password again, if the account has one.
 * @param {{ methods: SignInMethods }} props
 */
export const PasswordProof = ({ methods }) =>
  methods.hasPassword &&
  html`<${Field} label="Your password" name="password" type="password" required autocomplete="current-password" />`;

/** @param {{ username?: string }} props */
export function Password({ username }) {
  /** @param {Fields} fields */
  async function change({ currentPassword, newPassword, repeated }) {
    if (newPassword !== repeated) throw new Error('The new passwords differ. Type them again.');
    await call('POST', '/account/password', { currentPassword, newPassword });
    toast('Password changed');
  }

  // The hidden field tells a password manager whose password this is.
  const changing = html`
    <${Ask} label="Change password" onSubmit=${change}>
      <${Field} label="Current password" name="currentPassword" type="password" required
        autocomplete="current-password" />
      <${Field} label="New password" name="newPassword" type="password" required minlength="8"
        autocomplete="new-password" hint="At least 8 characters" />
      <${Field} label="Repeat it" name="repeated" type="password" required
        autocomplete="new-password" />
      <input hidden readonly autocomplete="username" value=${username} />
    <//>
  `;
  return html`<${Card} title="Password" about="Changing it signs out your other devices."
    actions=${changing} />`;
}
