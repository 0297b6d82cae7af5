// The account menu in the top bar.
import { forgetDrafts } from '../lib/drafts.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Confirm } from '../ui/dialog.js';
import { Popup } from '../ui/popup.js';
import { Failure } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';

/** @import { Session } from '../state/session.js' */
/** @import { UploadQueue } from '../upload/queue.js' */

/**
 * Opening a dialog closes the menu. Focusing the menu's button first lets the focus return there.
 * @param {() => void} showDialog
 */
function leaveFor(showDialog) {
  /** @type {HTMLElement} */ (document.querySelector('.account > summary')).focus();
  showDialog();
}

/** @param {{ session: Session, queue?: UploadQueue, onKeys?: () => void }} props */
export function AccountMenu({ session, queue, onKeys }) {
  const { run, error } = useAction();
  const [isAsking, setAsking] = useState(false);
  const { username = '', admin = false } = session.data?.user ?? {};
  const signOut = () => session.signOut().then(forgetDrafts);

  return html`
    <${Popup} name="account" label="Account" face=${username.charAt(0)}>
      <p><small>Signed in as</small><strong>${username}</strong></p>
      <${Failure} text=${error} />
      <a class="button" href="/app/phone">Back up this phone</a>
      ${admin && html`<a class="button" href="/admin">Administration</a>`}
      ${onKeys && html`<button type="button" class="button with-keyboard" onClick=${() => leaveFor(onKeys)}>Keyboard shortcuts</button>`}
      <button type="button" class="button"
        onClick=${() => (queue?.busy ? leaveFor(() => setAsking(true)) : run(signOut))}>
        Sign out
      </button>
    <//>
    ${
      isAsking &&
      html`<${Confirm} title="Stop uploading and sign out?" action="Sign out" onConfirm=${signOut}
        onClose=${() => setAsking(false)}>
        Files that have not arrived yet will have to be added again.
      <//>`
    }
  `;
}
