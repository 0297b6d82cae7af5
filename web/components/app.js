import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { AccountChanged } from './account-changed.js';
import { AdminDoor } from './admin-door.js';
import { Entrance } from './entrance.js';
import { FirstAccount } from './first-account.js';
import { Shell } from './shell.js';
import { SignIn } from './sign-in.js';

/** @import { Session } from '../state/session.js' */

/** @param {{ session: Session }} props */
export function App({ session }) {
  useChanges(session);
  const { data, error, accountChange } = session;

  if (accountChange) return html`<${AccountChanged} ...${accountChange} />`;
  if (data?.user && location.pathname === '/admin') {
    return html`<${AdminDoor} session=${session} />`;
  }
  if (data?.user) return html`<${Shell} session=${session} data=${data} />`;
  if (data?.setupNeeded) return html`<${FirstAccount} session=${session} />`;
  if (data) return html`<${SignIn} session=${session} />`;
  if (!error) return null;
  return html`
    <${Entrance} title="Sleetgarden is not answering">
      <p role="alert">${error}</p>
      <button type="button" class="button primary" onClick=${() => session.load()}>
        Try again
      </button>
    <//>
  `;
}
