// Shows a link to its owner, with its QR code and its terms.
import { countOf, formatDateTime } from '../lib/format.js';
import { html } from '../lib/html.js';
import { CopyField } from '../ui/copy-field.js';
import { Icon } from '../ui/icon.js';
import { tag } from '../ui/parts.js';
import { render } from '../vendor/preact.js';

/** @import { Link } from './types.js' */

/** @param {Link} link */
export function titleOf({ title, photoId, photoCount }) {
  if (title) return title;
  if (photoCount !== null) return countOf(photoCount, 'photo');
  return photoId ? 'A shared file' : 'Drop box';
}

/** @param {{ link: Link }} props */
export function Terms({ link }) {
  if (link.expired) return html`<p class="link-terms">${tag('Expired', 'bad')}</p>`;
  return html`
    <p class="link-terms">
      ${link.allowUpload && tag('Guests can add', 'good')}
      ${link.albumId && !link.allowView && tag('Album hidden')}
      ${link.allowView && tag(link.allowDownload ? 'Downloads' : 'No downloads')}
      ${link.allowView && link.allowLocation && tag('Shows places', 'warn')}
      ${link.hasPassword && tag('Password')}
      ${tag(link.expiresAt ? `Until ${formatDateTime(link.expiresAt)}` : 'No expiry')}
    </p>
  `;
}

/**
 * Prints a sign with the link's QR code. The print styles hide the rest of the document.
 * @param {Link} link
 */
function printSign(link) {
  const sign = document.body.appendChild(document.createElement('div'));
  sign.className = 'link-sign';
  addEventListener('afterprint', () => sign.remove(), { once: true });
  render(
    html`
      <h1 dir="auto">${titleOf(link)}</h1>
      <p>${link.allowUpload ? 'Scan to add your photos' : 'Scan to see the photos'}</p>
      <img src=${link.qrUrl} alt="" onLoad=${() => print()} onError=${() => sign.remove()} />
      <small>${link.url}</small>
    `,
    sign,
  );
}

/** @param {string} url */
const isLoopback = (url) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);

/**
 * The link with buttons to copy, send, save or print it.
 * @param {{ link: Link }} props
 */
export function LinkCard({ link }) {
  const { url, qrUrl } = link;
  const send = () => navigator.share({ title: titleOf(link), url }).catch(() => {}); // if cancelled

  return html`
    <img class="link-qr" src=${qrUrl} alt="QR code of the link" width="192" height="192" />
    <${Terms} link=${link} />
    <${CopyField} label="Link" text=${url} />
    ${
      isLoopback(url) &&
      html`<p class="note">This address works only on this computer. For others, open Sleetgarden
        by its address on the network, or ask an admin to give it a public address.</p>`
    }
    <div class="actions link-ways">
      ${
        'share' in navigator &&
        html`<button type="button" class="button small" onClick=${send}><${Icon} name="share" />Send</button>`
      }
      <a class="button small" href=${url} target="_blank" rel="noreferrer">Open</a>
      <a class="button small" href=${qrUrl} download="qr-code.svg">Save QR</a>
      <button type="button" class="button small" onClick=${() => printSign(link)}>Print a sign</button>
    </div>
  `;
}
