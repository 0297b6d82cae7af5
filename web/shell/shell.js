// The frame around a member's pages, and what lasts for as long as they are signed in.

import { linkConsent } from '../albums/link-consent.js';
import { LinkConsentDialog } from '../albums/link-consent-dialog.js';
import { useChanges, useWindowEvent } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useShortcuts } from '../lib/keys.js';
import { SearchBox } from '../search/search-box.js';
import { CONNECTED, onEvent } from '../state/changes.js';
import { Feed } from '../state/feed.js';
import { followLink, router } from '../state/router.js';
import { toasts } from '../state/toasts.js';
import { Toasts } from '../ui/toasts.js';
import { FilePicker, FolderPicker } from '../upload/file-picker.js';
import { Uploads } from '../upload/panel.js';
import { UploadQueue } from '../upload/queue.js';
import { QueueContext } from '../upload/queue-context.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';
import { AdminBanner } from './admin-banner.js';
import { lazy } from './lazy.js';
import { Navigation } from './navigation.js';
import { pageAt } from './pages.js';
import { adoptTimeZone } from './time-zone.js';
import { TopBar } from './top-bar.js';

/** @import { SessionData } from '../api/types.js' */
/** @import { Session } from '../state/session.js' */

const KeysDialog = lazy(() => import('./keys-dialog.js').then((it) => it.KeysDialog), ['keys']);
const SharedFiles = lazy(() => import('../upload/shared-files.js').then((it) => it.SharedFiles));

/** @param {SessionData} data */
function useLiveLibrary({ user, limits }) {
  const [feed] = useState(() => new Feed());
  const [queue] = useState(
    () => new UploadQueue({ ownerId: user?.id ?? '', limit: limits.maxUpload }),
  );

  useLayoutEffect(() => {
    const stopFeed = feed.start();
    const stopListening = onEvent(({ eventType, payload }) => {
      const isAboutAll = eventType === CONNECTED || eventType === 'PauseChanged';
      if (isAboutAll || payload.photoIds === null) queue.invalidate();
      for (const id of payload.photoIds ?? []) queue.invalidate(id);
      if (payload.photoId) queue.invalidate(payload.photoId);
    });
    return () => {
      stopFeed();
      stopListening();
      queue.close();
      linkConsent.reset();
      toasts.show(null);
    };
  }, []);
  return { feed, queue };
}

/** @param {{ session: Session, data: SessionData }} props */
export function Shell({ session, data }) {
  const { feed, queue } = useLiveLibrary(data);
  const [showsKeys, setShowsKeys] = useState(false);
  useChanges(router);
  useLayoutEffect(() => void adoptTimeZone(), []);
  useWindowEvent('click', followLink);
  useShortcuts({ '?': () => setShowsKeys(true) });

  /** @param {File[]} files */
  const add = (files) => queue.add(files);
  /** @param {string} id */
  const open = (id) => router.go(`/?photo=${id}`, { state: 'over the page' });

  return html`
    <${TopBar} session=${session} feed=${feed} queue=${queue} onKeys=${() => setShowsKeys(true)}>
      <${SearchBox} />
      <${FilePicker} label="Upload" onFiles=${add} />
      <${FolderPicker} onFiles=${add} />
    <//>
    <${Navigation} path=${router.path} />
    <main class="page" tabindex="-1">
      ${data.user?.admin && router.path === '/' && html`<${AdminBanner} warnings=${data.warnings} />`}
      <${QueueContext.Provider} value=${queue}>${pageAt(router.path, { session, queue })}<//>
      <${Toasts} />
    </main>
    <${Uploads} queue=${queue} onOpen=${open} />
    <${LinkConsentDialog} />
    ${location.search === '?shared' && html`<${SharedFiles} onFiles=${add} />`}
    ${showsKeys && html`<${KeysDialog} onClose=${() => setShowsKeys(false)} />`}
  `;
}
