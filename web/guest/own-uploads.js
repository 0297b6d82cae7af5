// The list of a guest's earlier uploads through a link.
import { html } from '../lib/html.js';
import { photosChanged } from '../state/changes.js';
import { IconButton } from '../ui/icon-button.js';
import { Failure, useListing } from '../ui/rows.js';
import { summaryOf } from '../upload/panel.js';
import { resultUnlessDone } from '../upload/queue.js';
import { UploadRow } from '../upload/upload-row.js';
import { useEffect, useState } from '../vendor/hooks.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Result } from '../upload/queue.js' */

const RECHECK_MS = 3000;

/** @type {Record<string, Result>} The statuses of uploads that never became photos. */
const UNSTORED = {
  duplicate: 'duplicate',
  uploading: 'cancelled',
  transferred: 'underWay',
  expired: 'cancelled',
  cancelled: 'cancelled',
};

/**
 * All that this guest has sent, on any visit, and what became of it.
 * @param {{ prefix: string }} props
 */
export function OwnUploads({ prefix }) {
  const listing = useListing(`${prefix}/uploads?limit=1000`);
  const [isOpen, setOpen] = useState(false);
  const { items, next, error } = listing;
  const rows = (items ?? []).map((/** @type {Photo} */ photo) => ({
    photo,
    result: UNSTORED[photo.status] ?? resultUnlessDone(photo) ?? 'added',
  }));
  const unfinished = rows.filter(({ result }) => result === 'underWay').length;

  useEffect(() => {
    if (unfinished === 0) return;
    const timer = setInterval(() => document.hidden || listing.reload(), RECHECK_MS);
    return () => {
      clearInterval(timer);
      photosChanged();
    };
  }, [listing, unfinished]);

  if (rows.length === 0) return html`<${Failure} text=${error} />`;
  return html`
    <section class="uploads" aria-label="Your uploads">
      <div class="uploads-head">
        <div><h2>Your uploads</h2><p role="status">${summaryOf(rows)}</p></div>
        <${IconButton} icon="chevron" label="Show each file" aria-expanded=${isOpen}
          onClick=${() => setOpen(!isOpen)} />
      </div>
      ${
        isOpen &&
        html`<div class="uploads-files" role="region" aria-label="Files" tabindex="0">
          ${rows.map((row) => html`<${UploadRow} key=${row.photo.id} ...${row} />`)}
          ${
            next &&
            html`<button type="button" class="uploads-more" onClick=${() => listing.loadMore()}>
              Show more
            </button>`
          }
        </div>`
      }
    </section>
  `;
}
