// The Trash page.
import { changePhotos, idsOf } from '../api/photos.js';
import { useAnswer } from '../lib/answer.js';
import { describeCompanions } from '../lib/companions.js';
import { countOf, DAY_MS } from '../lib/format.js';
import { html } from '../lib/html.js';
import { photosEdited } from '../state/changes.js';
import { attempt, toast } from '../state/toasts.js';
import { Confirm } from '../ui/dialog.js';
import { Notice } from '../ui/notice.js';
import { PageHead } from '../ui/page-head.js';
import { useRef, useState } from '../vendor/hooks.js';
import { Timeline } from './timeline.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Collection } from '../state/collection.js' */
/** @import { Action } from '../ui/action-buttons.js' */

/** @type {(photos: Photo[], outcome: { count: number, held: number }) => void} */
function tellPurged(photos, { count, held }) {
  const skipped = photos.length - count - held;
  const sentences = [];
  if (count > 0) {
    // The answer does not say which photos were skipped, and so not whose companions went.
    let along = describeCompanions(photos.filter(({ hold }) => !hold));
    if (along && skipped > 0) along = 'with any files that came with them';
    sentences.push(`${countOf(count, 'photo')} deleted for good${along && `, ${along}`}.`);
  }
  if (held > 0) {
    sentences.push(
      `${countOf(held, 'photo')} ${held === 1 ? 'is' : 'are'} under a legal hold, which only an admin can lift.`,
    );
  }
  if (skipped > 0) sentences.push(`${countOf(skipped, 'photo')} had already left the trash.`);
  toast(sentences.join(' '));
}

/**
 * Deletes exactly the photos that it names, whatever has come into the trash since it opened.
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.action
 * @param {Photo[]} props.photos
 * @param {() => void} props.onClose
 * @param {() => void} [props.onDone]
 */
function PurgeDialog({ title, action, photos, onClose, onDone }) {
  async function purge() {
    const outcome = await changePhotos('purge', idsOf(photos)).finally(photosEdited);
    tellPurged(photos, outcome);
    if (outcome.count > 0) onDone?.();
  }
  const along = describeCompanions(photos);
  return html`
    <${Confirm} title=${title} action=${action} onConfirm=${purge} onClose=${onClose}>
      ${countOf(photos.length, 'photo')} will be deleted for good${along && html`, <strong>${along}</strong>`}. This cannot be undone.
    <//>
  `;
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
    dialog: (photos, onClose, onDone) =>
      html`<${PurgeDialog} title="Delete ${countOf(photos.length, 'photo')} for good?" action="Delete"
        photos=${photos} onClose=${onClose} onDone=${onDone} />`,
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
  const [toPurge, setToPurge] = useState(/** @type {Photo[]} */ ([]));
  const list = useRef(/** @type {Collection | null} */ (null));

  /** @type {(total: number, collection: Collection) => void} */
  function onCount(total, collection) {
    list.current = collection;
    setCount(total);
  }

  async function askToEmpty() {
    if (list.current) setToPurge(await list.current.between(0, list.current.total - 1));
  }

  const empty = html`<${Notice} icon="trash" title="The trash is empty"
    text="Photos that you delete wait here, in case you change your mind." />`;

  return html`
    <${PageHead} title="Trash" about=${aboutRetention(account?.trashRetentionMs)}>
      ${count > 0 && html`<button type="button" class="button danger" onClick=${() => attempt(askToEmpty)}>Empty trash</button>`}
    <//>
    <${Timeline} filters=${{ trash: 'true' }} actions=${ACTIONS} empty=${empty} onCount=${onCount} />
    ${
      toPurge.length > 0 &&
      html`<${PurgeDialog} title="Empty the trash?" action="Delete all" photos=${toPurge}
        onClose=${() => setToPurge([])} />`
    }
  `;
}
