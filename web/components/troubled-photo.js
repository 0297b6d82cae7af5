import { html } from '../lib/html.js';
import { useState } from '../vendor/hooks.js';
import { ProblemTile } from './problem-tile.js';
import { ReportDialog } from './report-dialog.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Library } from '../state/library.js' */

/** @type {Record<string, string>} */
const TITLES = {
  malware: 'Upload blocked',
  unscannable: 'Could not be scanned',
  checksum_mismatch: 'Damaged on the way',
  unsupported_format: 'Unsupported format',
  corrupt: 'Damaged picture',
  truncated: 'Incomplete file',
  too_large: 'Picture too large',
  payload_missing: 'Original missing',
};

/**
 * A photo that is failed, rejected or blocked.
 * @param {{ photo: Photo, library: Library }} props
 */
export function TroubledPhoto({ photo, library }) {
  const { id, status, reason } = photo;
  const [isReporting, setReporting] = useState(false);
  const title = status === 'blocked' ? 'Photo blocked' : TITLES[reason ?? ''];

  return html`
    <${ProblemTile} title=${title ?? 'Could not be processed'} name=${photo.filename}
      message=${photo.message} isMalware=${reason === 'malware'} downloadUrl=${photo.downloadable ? photo.originalUrl : null}
      thumbnailUrl=${photo.thumbs?.s}
      onRetry=${status === 'failed' && (() => library.retry(id))}
      onRemove=${status === 'failed' && (() => library.trash(id))}
      onDismiss=${status === 'rejected' && (() => library.purge(id))}
      onReport=${status !== 'rejected' && (() => setReporting(true))} />
    ${isReporting && html`<${ReportDialog} photo=${photo} onClose=${() => setReporting(false)} />`}
  `;
}
