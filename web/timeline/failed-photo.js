// The tile of a photo that needs its owner's attention, with what they can do.
import { isMine, purgePhoto, retryPhoto } from '../api/photos.js';
import { describeCompanions } from '../lib/companions.js';
import { failureAdvice, failureTitle } from '../lib/failure-text.js';
import { html } from '../lib/html.js';
import { ReportDialog } from '../shell/report-dialog.js';
import { photosEdited } from '../state/changes.js';
import { detailsView } from '../state/preference.js';
import { openPhoto } from '../state/router.js';
import { useState } from '../vendor/hooks.js';
import { moveToTrash } from './member-actions.js';
import { trashBadge } from './photo-tile.js';
import { ProblemTile } from './problem-tile.js';

/** @import { Photo } from '../api/types.js' */

/** @param {() => Promise<unknown>} request */
const change = (request) => () => request().then(photosEdited);

/**
 * A photo that is failed, rejected or blocked.
 * @param {{ photo: Photo }} props
 */
export function FailedPhoto({ photo }) {
  const { id, status, reason } = photo;
  const [isReporting, setReporting] = useState(false);
  const isLive = isMine(photo) && !photo.deletedAt;
  const advice = failureAdvice(photo);
  const message = photo.guest ? `Sent by ${photo.guest}. ${advice}` : advice;
  const along = describeCompanions([photo]);

  function showDetails() {
    if (!detailsView.isOn) detailsView.toggle();
    openPhoto(id);
  }

  return html`
    <${ProblemTile} title=${failureTitle(photo)} name=${photo.filename}
      message=${message} isMalware=${reason === 'malware'} downloadUrl=${photo.downloadable ? photo.originalUrl : null}
      thumbnailUrl=${photo.thumbs?.s} badge=${trashBadge(photo)}
      onOpen=${status === 'failed' && (() => openPhoto(id))}
      onRetry=${isLive && photo.retryable === true && change(() => retryPhoto(id))}
      onRemove=${isLive && status === 'failed' && change(() => moveToTrash([photo]))}
      onDismiss=${isLive && status === 'rejected' && change(() => purgePhoto(id))}
      onReport=${isLive && status !== 'rejected' && (() => setReporting(true))}>
      ${
        along &&
        html`<button type="button" class="problem-link" aria-label="Kept together ${along}"
          title="Kept together ${along}" onClick=${showDetails}>${along}</button>`
      }
    <//>
    ${isReporting && html`<${ReportDialog} photo=${photo} onClose=${() => setReporting(false)} />`}
  `;
}
