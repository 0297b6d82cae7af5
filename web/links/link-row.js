// One link in a list of links.
import { call } from '../api/client.js';
import { formatDate, formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { Ask } from '../ui/parts.js';
import { Terms, titleOf } from './link-card.js';
import { LinkEditor } from './link-editor.js';

/** @import { Link } from './types.js' */

/** @param {Link} link */
function budgetOf({ usedFiles, maxFiles, usedBytes, maxBytes }) {
  const files = `${usedFiles.toLocaleString()} of ${maxFiles.toLocaleString()} files`;
  return `${files} · ${formatSize(usedBytes)} of ${formatSize(maxBytes)}`;
}

/** @param {Link} link */
function sourceOf({ albumId, photoId, photoCount }) {
  if (photoCount !== null) return 'Selection';
  if (albumId) return html`<a href="/app/albums/${albumId}">Album</a>`;
  return photoId ? html`<a href="/?photo=${photoId}">Photo</a>` : 'Drop box';
}

/** @param {{ link: Link, onShow: () => void, onRevoked: () => unknown }} props */
export function LinkRow({ link, onShow, onRevoked }) {
  const { expired, allowUpload } = link;
  const spent = Math.max(link.usedFiles / link.maxFiles, link.usedBytes / link.maxBytes) || 0;
  const revoke = () => call('DELETE', `/shares/${link.id}`).then(onRevoked);

  return html`
    <li class="link-row">
      <div>
        <span class="link-emblem">
          ${
            link.photoId
              ? html`<img src="/thumbs/${link.photoId}/s.webp" alt="" loading="lazy" />`
              : html`<${Icon} name=${link.allowView || link.albumId ? 'album' : 'upload'} />`
          }
        </span>
        <strong><bdi>${titleOf(link)}</bdi></strong>
        <small>${sourceOf(link)} · Created ${formatDate(link.createdAt)}</small>
        <${Terms} link=${link} />
        ${
          allowUpload &&
          html`<progress class=${spent < 1 ? 'bar' : 'bar full'} aria-label="Budget used" value=${spent} />
            <small>${budgetOf(link)}</small>`
        }
      </div>
      <div class="actions">
        ${
          !expired &&
          html`<button type="button" class="button small" onClick=${onShow}>
            <${Icon} name="qr" />Show link
          </button>`
        }
        <${LinkEditor} link=${link} />
        <${Ask} label=${expired ? 'Remove' : 'Revoke'} tone="danger" onSubmit=${revoke}
          title=${expired ? 'Remove this link?' : 'Revoke this link?'}>
          <p>
            ${expired ? 'It no longer works.' : 'It stops working at once, for everyone who has it.'}
            ${allowUpload && ' The photos that guests have added stay with you.'}
          </p>
        <//>
      </div>
    </li>
  `;
}
