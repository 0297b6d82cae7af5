// The bar at the top of the library and of the admin page.
import { html } from '../lib/html.js';
import { IconButton } from '../ui/icon-button.js';
import { useState } from '../vendor/hooks.js';
import { AccountMenu } from './account-menu.js';
import { Notifications } from './notifications.js';
import { ReportDialog } from './report-dialog.js';

/** @import { Feed } from '../state/feed.js' */
/** @import { Session } from '../state/session.js' */
/** @import { UploadQueue } from '../upload/queue.js' */

/**
 * @param {object} props
 * @param {Session} props.session
 * @param {Feed} props.feed
 * @param {UploadQueue} [props.queue]
 * @param {() => void} [props.onKeys] Shows the keyboard's shortcuts.
 * @param {unknown} props.children
 */
export function TopBar({ session, feed, queue, onKeys, children }) {
  const [isReporting, setReporting] = useState(false);

  return html`
    <header class="top-bar">
      <button type="button" class="button skip" onClick=${() => document.querySelector('main')?.focus()}>
        Skip to the page
      </button>
      <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="30" height="30" /><span>Sleetgarden</span></a>
      ${children}
      <${IconButton} icon="flag" label="Report a problem" onClick=${() => setReporting(true)} />
      <${Notifications} feed=${feed} isAdmin=${session.data?.user?.admin} />
      <${AccountMenu} session=${session} queue=${queue} onKeys=${onKeys} />
    </header>
    ${
      isReporting &&
      html`<${ReportDialog} isAdmin=${session.data?.user?.admin} onClose=${() => setReporting(false)} />`
    }
  `;
}
