// The notifications button in the top bar, and its list.
import { call } from '../api/client.js';
import { findPhotos } from '../api/photos.js';
import { formatMoment } from '../lib/format.js';
import { useAction, useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { Popup } from '../ui/popup.js';
import { Failure, Rows, useListing } from '../ui/rows.js';
import { useEffect, useState } from '../vendor/hooks.js';

/** @import { Notification } from '../api/types.js' */
/** @import { Feed } from '../state/feed.js' */

const PAGE_SIZE = 20;
const MOST_COUNTED = 99;

/**
 * File names by photo id. A photo that is gone, or someone else's, has none.
 * @param {Notification[] | null} notifications
 */
function useFileNames(notifications) {
  const [names, setNames] = useState(/** @type {Record<string, string>} */ ({}));
  const [asked] = useState(() => new Set());
  useEffect(() => {
    const ids = notifications
      ?.flatMap(({ photoId }) => photoId ?? [])
      .filter((id) => !asked.has(id));
    if (!ids?.length) return;
    for (const id of ids) asked.add(id);
    findPhotos(ids)
      .then(({ data }) => Object.fromEntries(data.map(({ id, filename }) => [id, filename])))
      .then((found) => setNames((known) => ({ ...known, ...found })))
      .catch(() => {}); // the messages make sense without the names
  }, [notifications]);
  return names;
}

/** @type {(notification: Notification, isAdmin?: boolean) => string | null} */
function addressOf({ kind, issueId, albumId }, isAdmin) {
  if (kind === 'library_shared') return '/app/account';
  if (kind === 'device_silent') return '/app/phone';
  if (issueId) return isAdmin ? `/admin#issues/${issueId}` : '/app/account#reports';
  return albumId && `/app/albums/${albumId}`;
}

/** @param {{ unread: number, isAdmin?: boolean }} props */
function NotificationList({ unread, isAdmin }) {
  const listing = useListing(`/notifications?limit=${PAGE_SIZE}`, unread);
  const names = useFileNames(listing.items);
  const { run, error } = useAction();
  const upTo = listing.items?.[0]?.id;
  const markRead = () => run(() => unread > 0 && call('POST', '/notifications/read', { upTo }));

  /** @param {Notification} notification */
  function draw(notification) {
    const { id, message, photoId, read, createdAt } = notification;
    const address = addressOf(notification, isAdmin);
    return html`
      <li key=${id}>
        <div>
          ${photoId && names[photoId] && html`<strong><bdi>${names[photoId]}</bdi></strong>`}
          <p>${address ? html`<a href=${address}>${message}</a>` : message}</p>
          <small>${!read && html`<span class="tag good">New</span> `}${formatMoment(createdAt)}</small>
        </div>
      </li>
    `;
  }

  return html`
    <div class="head">
      <h2>Notifications</h2>
      ${upTo && html`<button type="button" class="button small" onClick=${markRead}>Mark all read</button>`}
    </div>
    <${Failure} text=${error} />
    <${Rows} listing=${listing} draw=${draw} empty="Nothing needs your attention." />
  `;
}

/** @param {{ feed: Feed, isAdmin?: boolean }} props */
export function Notifications({ feed, isAdmin }) {
  useChanges(feed);
  const { unread } = feed;
  const count = unread > MOST_COUNTED ? `${MOST_COUNTED}+` : unread;
  const label = unread > 0 ? `Notifications, ${count} unread` : 'Notifications';
  const face = html`<${Icon} name="bell" />${unread > 0 && html`<span class="bell-count">${count}</span>`}`;

  return html`
    <${Popup} name="bell" label=${label} face=${face}><${NotificationList} unread=${unread} isAdmin=${isAdmin} /><//>
  `;
}
