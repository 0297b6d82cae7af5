// Chooses the screen for the session: sign-in, setup, the library or the admin page.
import { FirstAccount } from '../account/first-account.js';
import { SignIn } from '../account/sign-in.js';
import { SignInLayout } from '../account/sign-in-layout.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { AccountChanged } from './account-changed.js';
import { AdminGuard } from './admin-guard.js';
import { lazy } from './lazy.js';
import { Shell } from './shell.js';

/** @import { Session } from '../state/session.js' */

const Invitation = lazy(() => import('../account/invitation.js').then((it) => it.Invitation));
const ProviderReturn = lazy(() =>
  import('../account/provider-return.js').then((it) => it.ProviderReturn),
);

/** @param {{ session: Session }} props */
export function App({ session }) {
  useChanges(session);
  const { data, error, accountChange } = session;

  if (location.pathname === '/oidc/callback') return html`<${ProviderReturn} />`;
  if (data && location.pathname === '/invitation') {
    return html`<${Invitation} provider=${data.provider} />`;
  }
  if (accountChange) return html`<${AccountChanged} ...${accountChange} />`;
  if (data?.user && location.pathname === '/admin') {
    return html`<${AdminGuard} session=${session} />`;
  }
  if (data?.user) return html`<${Shell} session=${session} data=${data} />`;
  if (data?.setupNeeded) return html`<${FirstAccount} session=${session} />`;
  if (data) return html`<${SignIn} session=${session} />`;
  if (!error) return null;
  return html`
    <${SignInLayout} title="Sleetgarden is not answering">
      <p role="alert">${error}</p>
      <button type="button" class="button primary" onClick=${() => session.load()}>
        Try again
      </button>
    <//>
  `;
}
