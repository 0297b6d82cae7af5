import { html } from '../lib/html.js';
import { useState } from '../vendor/hooks.js';
import { AccountMenu } from './account-menu.js';
import { Bell } from './bell.js';
import { Icon } from './icon.js';
import { ReportDialog } from './report-dialog.js';

/** @import { Feed } from '../state/feed.js' */
/** @import { Session } from '../state/session.js' */

/** @param {{ session: Session, feed: Feed, children: unknown }} props */
export function TopBar({ session, feed, children }) {
  const [isReporting, setReporting] = useState(false);

  return html`
    <header class="top-bar">
      <h1><img src="/assets/icon.svg" alt="" width="30" height="30" />Sleetgarden</h1>
      ${children}
      <button type="button" class="button square" aria-label="Report a problem"
        title="Report a problem" onClick=${() => setReporting(true)}><${Icon} name="flag" /></button>
      <${Bell} feed=${feed} />
      <${AccountMenu} session=${session} />
    </header>
    ${
      isReporting &&
      html`<${ReportDialog} isAdmin=${session.data?.user?.admin} onClose=${() => setReporting(false)} />`
    }
  `;
}
