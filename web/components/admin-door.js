import { html } from '../lib/html.js';
import { useEffect, useState } from '../vendor/hooks.js';
import { Entrance } from './entrance.js';

/** @import { Session } from '../state/session.js' */

/** @param {string} href */
const loadStyle = (href) =>
  new Promise((onload, onerror) => {
    const link = document.createElement('link');
    document.head.append(Object.assign(link, { rel: 'stylesheet', href, onload, onerror }));
  });

/** @type {(title: string, text: string) => unknown} */
const refusal = (title, text) => html`
  <${Entrance} title=${title}>
    <p>${text}</p>
    <a class="button primary" href="/">Back to your photos</a>
  <//>
`;

/**
 * Fetches the admin page for those who may use it, so that nobody else pays for it.
 * @param {{ session: Session }} props
 */
export function AdminDoor({ session }) {
  const [page, setPage] = useState(/** @type {unknown} */ (null));
  const isAdmin = session.data?.user?.admin;

  useEffect(() => {
    if (!isAdmin) return;
    Promise.all([import('../admin/page.js'), loadStyle('/assets/styles/admin.css')]).then(
      ([{ AdminPage }]) => setPage(html`<${AdminPage} session=${session} />`),
      () =>
        setPage(refusal('This page could not be loaded', 'Check your connection, then reload.')),
    );
  }, [isAdmin, session]);

  if (isAdmin) return page;
  return refusal('This page is for admins', 'If you need something here, ask one of them.');
}
