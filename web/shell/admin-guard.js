// Loads the admin page for an admin, and tells anyone else that it is not for them.
import { SignInLayout } from '../account/sign-in-layout.js';
import { html } from '../lib/html.js';
import { lazy } from './lazy.js';

/** @import { Session } from '../state/session.js' */

const AdminPage = lazy(
  () => import('../admin/page.js').then((it) => it.AdminPage),
  ['admin', 'copy-field'],
);

/** @param {{ session: Session }} props */
export function AdminGuard({ session }) {
  if (session.data?.user?.admin) return html`<${AdminPage} session=${session} />`;
  return html`
    <${SignInLayout} title="This page is for admins">
      <p>If you need something here, ask one of them.</p>
      <a class="button primary" href="/">Back to your photos</a>
    <//>
  `;
}
