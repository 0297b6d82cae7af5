// The Archive page.

import { setArchived } from '../edits/apply.js';
import { html } from '../lib/html.js';
import { Notice } from '../ui/notice.js';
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
    text="Archived photos leave the timeline, but stay in albums and search. Select some, and press Edit to archive them." />`;
  return html`<${ListPage} title="Archive" filters=${{ archived: 'true' }} actions=${ACTIONS} empty=${empty} />`;
}
