import { html } from '../lib/html.js';
import { Entrance } from './entrance.js';
import { lazy } from './lazy.js';

/** @import { Session } from '../state/session.js' */

const AdminPage = lazy(() => import('../admin/page.js').then((it) => it.AdminPage), ['admin']);

/** @param {{ session: Session }} props */
export function AdminDoor({ session }) {
  if (session.data?.user?.admin) return html`<${AdminPage} session=${session} />`;
  return html`
    <${Entrance} title="This page is for admins">
      <p>If you need something here, ask one of them.</p>
      <a class="button primary" href="/">Back to your photos</a>
    <//>
  `;
}
