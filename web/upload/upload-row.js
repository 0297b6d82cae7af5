// One file's row in the upload panel.
import { isSettled } from '../api/photos.js';
import { failureAdvice, failureTitle } from '../lib/failure-text.js';
import { fileType } from '../lib/file-text.js';
import { formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { WorkMark, workOn } from '../timeline/tile-progress.js';
import { Icon } from '../ui/icon.js';
import { IconButton } from '../ui/icon-button.js';
import { usePreview } from './preview.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Upload } from './upload.js' */
/** @import { Result, UploadQueue } from './queue.js' */

export const DELAYS = {
  connection: 'Waiting for the connection',
  server: 'Waiting for the server',
  paused: 'Uploads are paused',
};

/** @type {Partial<Record<Result, string>>} */
const ENDINGS = {
  added: 'Added',
  duplicate: 'Already there',
  restored: 'Restored from the trash',
  cancelled: 'Cancelled',
  skipped: 'Skipped: notes on a picture, not a picture',
};

/** @param {Result} result */
export const isFailure = (result) => result === 'failed' || result === 'blocked';

/** @param {Upload} upload */
function sendingOf({ stage, delay, progress, file }) {
  if (stage === 'waiting') return 'Waiting';
  if (delay) return DELAYS[delay];
  return `Uploading ${Math.floor(progress * 100)}% of ${formatSize(file.size)}`;
}

/** @type {(result: Result, photo?: Photo, upload?: Upload) => unknown} */
function stateOf(result, photo, upload) {
  if (isFailure(result)) {
    const { title, message } = upload?.failure ?? {
      title: photo && failureTitle(photo),
      message: photo && failureAdvice(photo),
    };
    return html`<strong>${title}</strong> <span>${message}</span>`;
  }
  if (result === 'underWay') return photo ? workOn(photo) : upload && sendingOf(upload);
  if (result === 'added' && upload?.purpose.replaces) return 'Replaced';
  if (result === 'added' && photo?.partOf) return 'Added, with its photo';
  return ENDINGS[result];
}

/** @type {(result: Result, photo?: Photo) => import('../ui/icon.js').IconName} */
function iconOf(result, photo) {
  if (isFailure(result)) return result === 'blocked' ? 'shield' : 'warning';
  return photo?.contentType ? fileType(photo).icon : 'picture';
}

/**
 * One file: its picture, what has become of it, and what can be done about that.
 * @param {object} props
 * @param {Result} props.result
 * @param {Photo} [props.photo] Once it is stored.
 * @param {Upload} [props.upload] If it was added on this visit.
 * @param {UploadQueue} [props.queue]
 * @param {(photoId: string) => void} [props.onOpen]
 */
export function UploadRow({ result, photo, upload, queue, onOpen }) {
  const name = upload?.file.name ?? photo?.filename;
  const preview = usePreview(result === 'underWay' ? upload?.file : undefined);
  const src = photo?.thumbs?.s ?? preview;
  const isDone = photo && isSettled(photo) && !isFailure(result);

  return html`
    <div class="upload-row ${result}">
      <span class="upload-picture">
        ${src ? html`<img src=${src} alt="" loading="lazy" />` : html`<${Icon} name=${iconOf(result, photo)} />`}
      </span>
      <div>
        <bdi class="file-name" title=${name}>${name}</bdi>
        <p>${stateOf(result, photo, upload)}</p>
        ${
          upload?.stage === 'sending' &&
          html`<progress class="bar" value=${upload.progress} aria-label=${name} />`
        }
        ${
          upload?.failure &&
          upload.isRetryable &&
          html`<button type="button" class="button small" onClick=${() => queue?.retry([upload])}>
            Try again
          </button>`
        }
      </div>
      ${
        upload?.isUnsent &&
        html`<${IconButton} icon="close" label="Cancel ${name}" onClick=${() => queue?.cancel([upload])} />`
      }
      ${photo && result === 'underWay' && html`<span class="upload-mark"><${WorkMark} photo=${photo} /></span>`}
      ${isDone && html`<span class="upload-mark"><${Icon} name="check" /></span>`}
      ${
        isDone &&
        onOpen &&
        html`<button type="button" class="upload-open" aria-label="Open ${name}"
          onClick=${() => onOpen(photo.partOf ?? photo.id)} />`
      }
    </div>
  `;
}
