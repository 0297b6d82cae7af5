import { formatSize, formatTime } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from './icon.js';

/** @import { ReadyPhoto } from '../api/types.js' */
/** @import PhotoSwipe from '../vendor/photoswipe.js' */
/** @import { IconName } from './icon.js' */

/** @param {{ swipe: PhotoSwipe, photo: ReadyPhoto }} props */
export function ViewerControls({ swipe, photo }) {
  const { filename, takenAt } = photo;
  const isFirst = swipe.currIndex === 0;
  const isLast = swipe.currIndex === swipe.getNumItems() - 1;

  /** @type {(icon: IconName, label: string, action: () => void, disabled?: boolean) => unknown} */
  const button = (icon, label, action, disabled) => html`
    <button type="button" class="viewer-button viewer-${icon}" aria-label=${label} title=${label}
      aria-disabled=${disabled} onClick=${action}><${Icon} name=${icon} /></button>`;

  return html`
    <div class="viewer-bar">
      <div class="viewer-caption" aria-live="polite">
        <bdi class="file-name" title=${filename}>${filename}</bdi>
        <p>
          ${takenAt && html`<time datetime=${takenAt}>${formatTime(takenAt)}</time>`}
          <span>${photo.width} × ${photo.height} · ${formatSize(photo.size)}</span>
        </p>
      </div>
      ${button('zoom', 'Zoom', () => swipe.toggleZoom())}
      <a class="viewer-button" href=${photo.originalUrl} download=${filename} aria-label="Download"
        title="Download"><${Icon} name="download" /></a>
      ${button('close', 'Close', () => swipe.close())}
    </div>
    ${button('previous', 'Previous', () => swipe.prev(), isFirst)}
    ${button('next', 'Next', () => swipe.next(), isLast)}
  `;
}
