// The panel that shows the progress of uploads.
import { formatSize } from '../lib/format.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { IconButton } from '../ui/icon-button.js';
import { useState } from '../vendor/hooks.js';
import { DropZone } from './drop-zone.js';
import { UnfinishedPanel } from './unfinished-panel.js';
import { useUnloadGuard } from './unload-guard.js';
import { DELAYS, isFailure, UploadRow } from './upload-row.js';

/** @import { Entry, Result, UploadQueue } from './queue.js' */
/** @typedef {{ queue: UploadQueue, onOpen?: (photoId: string) => void }} Props */

const FIRST_ROWS = 12;
const MORE_ROWS = 100;

/** @type {[Result, string][]} */
const RESULT_WORDS = [
  ['underWay', 'to go'],
  ['added', 'added'],
  ['duplicate', 'already there'],
  ['restored', 'restored from the trash'],
  ['blocked', 'blocked'],
  ['failed', 'failed'],
  ['cancelled', 'cancelled'],
  ['skipped', 'skipped'],
];

/** @param {{ result: Result }[]} entries */
export function summaryOf(entries) {
  return RESULT_WORDS.flatMap(([wanted, words]) => {
    const count = entries.filter(({ result }) => result === wanted).length;
    return count > 0 ? `${count.toLocaleString()} ${words}` : [];
  }).join(' · ');
}

/** @param {Entry[]} entries */
function bytesOf(entries) {
  const bytes = { sent: 0, total: 0 };
  for (const { upload } of entries) {
    if (!upload.isUnsent && upload.stage !== 'stored') continue;
    bytes.total += upload.file.size;
    bytes.sent += upload.file.size * (upload.isUnsent ? upload.progress : 1);
  }
  return bytes;
}

/** @param {Entry[]} entries */
function headlineOf(entries) {
  const unsent = entries.find(({ upload }) => upload.isUnsent)?.upload;
  const album = unsent?.purpose.album;
  if (unsent?.delay) return DELAYS[unsent.delay];
  if (unsent) return album ? html`Uploading to <bdi>${album.title}</bdi>` : 'Uploading';
  if (entries.length === 0) return 'Nothing to upload';
  if (entries.some(({ photo }) => photo?.paused)) return 'Waiting for an admin';
  if (entries.some(({ result }) => result === 'underWay')) return 'Checking';
  if (entries.some(({ result }) => isFailure(result))) return 'Upload finished';
  if (entries.some(({ result }) => result === 'cancelled')) return 'Upload stopped';
  return 'Upload complete';
}

/** @param {Entry[]} entries */
function pauseNoteOf(entries) {
  if (entries.some(({ upload }) => upload.isUnsent && upload.delay === 'paused')) {
    return 'An admin has paused uploads. Keep this page open, and they will go on by themselves.';
  }
  const isStored = entries.some(({ photo }) => photo?.paused);
  return isStored && 'An admin has paused work on new files. Those that have arrived are safe.';
}

/**
 * Problems come first. Of a long queue, the files that are moving come before those that are done.
 * @type {(entries: Entry[], count: number) => Entry[]}
 */
function rowsOf(entries, count) {
  const isLong = entries.length > count;
  /** @param {Entry} entry */
  const rank = ({ upload, result }) => {
    if (isLong && upload.stage === 'sending') return 0;
    if (isFailure(result)) return 1;
    return isLong && upload.isUnsent ? 2 : 3;
  };
  return [...entries].sort((a, b) => rank(a) - rank(b)).slice(0, count);
}

/** @param {Props & { entries: Entry[] }} props */
function Panel({ queue, entries, onOpen }) {
  const [isOpen, setOpen] = useState(queue.isGuest || innerWidth > 600);
  const [rowCount, setRowCount] = useState(FIRST_ROWS);
  const { sent, total } = bytesOf(entries);
  const pauseNote = pauseNoteOf(entries);
  const hidden = entries.length - rowCount;
  const retryable = entries.filter(({ upload }) => upload.isRetryable);
  const isResumable = retryable.some(({ result }) => result === 'cancelled');

  function finish() {
    document.querySelector('main')?.focus({ preventScroll: true }); // its button will be gone
    queue.clear();
  }

  return html`
    <section class="uploads" aria-label="Uploads">
      <div class="uploads-head">
        <div>
          <h2>${headlineOf(entries)}</h2>
          <p role="status" aria-busy=${queue.busy}>
            ${summaryOf(entries) || (queue.foundNothing && 'That folder holds no files.')}
          </p>
        </div>
        <button type="button" class="button small"
          onClick=${() => (queue.busy ? queue.cancel() : finish())}>
          ${queue.busy ? 'Cancel' : 'Done'}
        </button>
        ${
          entries.length > 0 &&
          html`<${IconButton} icon="chevron" label="Show each file" aria-expanded=${isOpen}
            onClick=${() => setOpen(!isOpen)} />`
        }
      </div>
      ${pauseNote && html`<p class="uploads-note" role="status">${pauseNote}</p>`}
      ${
        queue.busy &&
        html`<div class="uploads-total">
          <progress class="bar" max=${total || 1} value=${sent} aria-label="All files" />
          <small>${formatSize(Math.floor(sent))} of ${formatSize(total)}</small>
        </div>`
      }
      ${
        isOpen &&
        entries.length > 0 &&
        html`<div class="uploads-files" role="region" aria-label="Files" tabindex="0">
          ${
            !queue.busy &&
            (isResumable || retryable.length > 1) &&
            html`<button type="button" class="uploads-more" onClick=${() => queue.retry()}>
              Send the remaining ${retryable.length.toLocaleString()}
            </button>`
          }
          ${rowsOf(entries, rowCount).map(
            (entry) => html`<${UploadRow} key=${entry.upload.key} ...${entry} queue=${queue}
              onOpen=${onOpen} />`,
          )}
          ${
            hidden > 0 &&
            html`<button type="button" class="uploads-more"
              onClick=${() => setRowCount(rowCount + MORE_ROWS)}>
              Show more (${hidden.toLocaleString()})
            </button>`
          }
        </div>`
      }
    </section>
  `;
}

/**
 * Takes what is dropped or pasted, and shows this visit's uploads until "Done".
 * @param {Props} props
 */
export function Uploads({ queue, onOpen }) {
  useChanges(queue);
  useUnloadGuard(queue.busy);
  const entries = queue.entries();
  const hasNews = entries.length > 0 || queue.foundNothing;
  return html`
    ${hasNews && html`<${Panel} queue=${queue} entries=${entries} onOpen=${onOpen} />`}
    ${!hasNews && queue.unfinished.count > 0 && html`<${UnfinishedPanel} queue=${queue} />`}
    <${DropZone} queue=${queue} />
  `;
}
