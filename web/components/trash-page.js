import { call } from '../api/client.js';
import { changePhotos, idsOf } from '../api/photos.js';
import { useAnswer } from '../lib/answer.js';
import { countOf, DAY_MS } from '../lib/format.js';
import { html } from '../lib/html.js';
import { photosEdited } from '../state/changes.js';
import { toast } from '../state/toasts.js';
import { useState } from '../vendor/hooks.js';
import { Confirm } from './dialog.js';
import { Notice } from './notice.js';
import { PageHead } from './page-head.js';
import { Timeline } from './timeline.js';

/** @import { Action } from './action-buttons.js' */

/** @param {{ count: number, held: number }} outcome */
function tellPurged({ count, held }) {
  const kept = `${countOf(held, 'photo')} ${held === 1 ? 'is' : 'are'} under a legal hold, which only an admin can lift.`;
  const gone = `${countOf(count, 'photo')} deleted for good.`;
  toast([(count > 0 || held === 0) && gone, held > 0 && kept].filter(Boolean).join(' '));
}

async function emptyTrash() {
  for (let count = 0; ; ) {
    const { data } = await call('DELETE', '/trash').finally(photosEdited);
    count += data.count;
    if (data.remaining === 0 || data.count === 0) return tellPurged({ count, held: data.held });
  }
}

/** @type {Action[]} */
const ACTIONS = [
  {
    label: 'Restore',
    icon: 'restore',
    key: 'r',
    removes: true,
    async run(photos) {
      const { count } = await changePhotos('restore', idsOf(photos));
      toast(`${countOf(count, 'photo')} restored`);
    },
  },
  {
    label: 'Delete for good',
    icon: 'trash',
    key: 'Delete',
    removes: true,
    dialog(photos, onClose, onDone) {
      async function purge() {
        const outcome = await changePhotos('purge', idsOf(photos)).finally(photosEdited);
        tellPurged(outcome);
        if (outcome.count > 0) onDone();
      }
      return html`<${Confirm} title="Delete ${countOf(photos.length, 'photo')} for good?"
        action="Delete" onConfirm=${purge} onClose=${onClose}>This cannot be undone.<//>`;
    },
  },
];

/** @param {number | undefined} retentionMs */
function aboutRetention(retentionMs) {
  if (retentionMs === undefined) return '';
  if (retentionMs < DAY_MS) return 'Deleted for good within a day';
  return `Deleted for good after ${countOf(Math.round(retentionMs / DAY_MS), 'day')}`;
}

export function TrashPage() {
  const account = useAnswer('/account').data;
  const [count, setCount] = useState(0);
  const [isAsking, setAsking] = useState(false);
  const empty = html`<${Notice} icon="trash" title="The trash is empty"
    text="Photos that you delete wait here, in case you change your mind." />`;

  return html`
    <${PageHead} title="Trash" about=${aboutRetention(account?.trashRetentionMs)}>
      ${count > 0 && html`<button type="button" class="button danger" onClick=${() => setAsking(true)}>Empty trash</button>`}
    <//>
    <${Timeline} filters=${{ trash: 'true' }} actions=${ACTIONS} empty=${empty} onCount=${setCount} />
    ${
      isAsking &&
      html`<${Confirm} title="Empty the trash?" action="Delete all" onConfirm=${emptyTrash}
        onClose=${() => setAsking(false)}>
        ${countOf(count, 'photo')} will be deleted for good. This cannot be undone.
      <//>`
    }
  `;
}
