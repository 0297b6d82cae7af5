// What the viewer shows in place of a picture, for a file that has no thumbnail.
import { isMine, isPictureless, retryPhoto } from '../api/photos.js';
import { failureAdvice, isLocked } from '../lib/failure-text.js';
import { fileType, whyNoDownload } from '../lib/file-text.js';
import { formatSize } from '../lib/format.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { ReportDialog } from '../shell/report-dialog.js';
import { photosEdited } from '../state/changes.js';
import { fileTitle } from '../timeline/file-face.js';
import { Icon } from '../ui/icon.js';
import { Notice } from '../ui/notice.js';
import { Failure } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';

/** @import { Photo } from '../api/types.js' */

/**
 * The server's message is advice to the owner, so others get none.
 * @param {Photo} photo
 */
function explain(photo) {
  const hasAdvice = isMine(photo) && (!isPictureless(photo) || isLocked(photo));
  if (hasAdvice) return failureAdvice(photo);
  return whyNoDownload(photo) || 'It has no picture to show.';
}

/** @param {{ photo: Photo }} props */
function SoundPlayer({ photo: { contentType, originalUrl, downloadable, filename } }) {
  const plays = contentType?.startsWith('audio/') && new Audio().canPlayType(contentType);
  if (!plays || !downloadable) return null;
  return html`<audio controls preload="none" src=${originalUrl} aria-label=${filename} />`;
}

/** @param {{ photo: Photo }} props */
export function FileView({ photo }) {
  const { run, busy, error } = useAction();
  const [isReporting, setReporting] = useState(false);
  const isOwn = isMine(photo) && !photo.deletedAt;
  const retry = () => run(() => retryPhoto(photo.id).then(photosEdited));

  return html`
    <${Notice} icon=${fileType(photo).icon} title=${fileTitle(photo)} text=${explain(photo)}>
      <${SoundPlayer} photo=${photo} />
      ${
        photo.downloadable &&
        html`<a class="button" href=${photo.originalUrl} download=${photo.filename}>
          <${Icon} name="download" />Download (${formatSize(photo.size)})
        </a>`
      }
      ${
        isOwn &&
        photo.retryable &&
        html`<button type="button" class="button" aria-disabled=${busy} onClick=${retry}>Try again</button>`
      }
      ${
        isOwn &&
        !isPictureless(photo) &&
        html`<button type="button" class="button" onClick=${() => setReporting(true)}>Report this photo</button>`
      }
      <${Failure} text=${error} />
    <//>
    ${isReporting && html`<${ReportDialog} photo=${photo} onClose=${() => setReporting(false)} />`}
  `;
}
