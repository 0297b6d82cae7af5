// The Archive page.
import { html } from '../lib/html.js';
import { Notice } from '../ui/notice.js';
import { setArchived } from './archive.js';
import { MEMBER_ACTIONS } from './member-actions.js';
import { ListPage } from './photos-page.js';

/** @import { Action } from '../ui/action-buttons.js' */

/** @type {Action[]} */
const ACTIONS = [
  {
    label: 'Unarchive',
    icon: 'restore',
    removes: true,
    run: (photos) => setArchived(photos, false),
  },
  ...MEMBER_ACTIONS,
];

export function ArchivePage() {
  const empty = html`<${Notice} icon="archive" title="The archive is empty"
    text="Archived photos leave the timeline, but stay in albums and search. Archive one from its details." />`;
  return html`<${ListPage} title="Archive" filters=${{ archived: 'true' }} actions=${ACTIONS} empty=${empty} />`;
}
