import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Popup } from './popup.js';
import { Failure } from './rows.js';

/** @import { Session } from '../state/session.js' */

/** @param {{ session: Session, onKeys?: () => void }} props */
export function AccountMenu({ session, onKeys }) {
  const { run, error } = useAction();
  const { username = '', admin = false } = session.data?.user ?? {};

  return html`
    <${Popup} name="account" label="Account" face=${username.charAt(0)}>
      <p><small>Signed in as</small><strong>${username}</strong></p>
      <${Failure} text=${error} />
      ${admin && html`<a class="button" href="/admin">Administration</a>`}
      ${onKeys && html`<button type="button" class="button with-keyboard" onClick=${onKeys}>Keyboard shortcuts</button>`}
      <button type="button" class="button" onClick=${() => run(() => session.signOut())}>
        Sign out
      </button>
    <//>
  `;
}
