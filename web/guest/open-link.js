// What a link's page shows once the visitor has access.
import { orderOf } from '../api/photos.js';
import { countOf, formatDateTime } from '../lib/format.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { LayoutSwitch } from '../timeline/layout-switch.js';
import { Timeline } from '../timeline/timeline.js';
import { downloadZip, zipAction } from '../timeline/zip-action.js';
import { Icon } from '../ui/icon.js';
import { Failure } from '../ui/rows.js';
import { useState } from '../vendor/hooks.js';
import { Contribution } from './contribution.js';
import { SinglePhoto } from './single-photo.js';

/** @import { Info, Visit } from './visit.js' */
/** @typedef {{ visit: Visit, info: Info }} Props */

/**
 * The album, or where the link does not show it, the guest's own photos.
 * @param {Props} props
 */
function Photos({ visit: { prefix }, info }) {
  const [count, setCount] = useState(0);
  const { run, busy, error } = useAction();
  const isAlbum = info.kind === 'album' && info.allowView;
  const mayZip = isAlbum && info.allowDownload;
  const nothing = info.allowUpload ? 'No photos yet. Yours can be the first.' : 'No photos yet.';

  return html`
    ${
      count > 0 &&
      html`<div class="head guest-tools">
        <h2>${isAlbum ? countOf(count, 'photo') : 'Your photos'}</h2>
        <div class="actions">
          <${LayoutSwitch} />
          ${
            mayZip &&
            html`<button type="button" class="button" aria-disabled=${busy}
              onClick=${() => run(() => downloadZip(prefix, {}))}>
              <${Icon} name="download" />Download all
            </button>`
          }
        </div>
      </div>`
    }
    <${Failure} text=${error} />
    <${Timeline} prefix=${prefix} filters=${orderOf(info)} onCount=${setCount}
      actions=${mayZip ? [zipAction(prefix)] : []}
      empty=${isAlbum ? html`<p class="rows-note">${nothing}</p>` : html`<span />`} />
  `;
}

const UNTITLED = { photo: 'A shared file', album: 'Shared photos', dropbox: 'Share your photos' };

/** @param {Props} props */
export function OpenLink({ visit, info }) {
  const { title, description, kind, owner, allowView, allowUpload, expiresAt, guest } = info;
  const [fileHeading, setFileHeading] = useState('');
  const isPhoto = kind === 'photo';
  const hasPhotos = !isPhoto && (guest || (kind === 'album' && allowView));

  return html`
    <header class="guest-hero ${kind}">
      <p>${allowUpload ? `${owner} invites you` : `Shared by ${owner}`}</p>
      <h1 dir="auto">${title || fileHeading || UNTITLED[kind]}</h1>
      ${description && html`<p class="guest-description written" dir="auto">${description}</p>`}
      ${expiresAt && html`<p>Open until ${formatDateTime(expiresAt)}</p>`}
    </header>
    <main class="page guest-page" tabindex="-1">
      ${allowUpload && html`<${Contribution} visit=${visit} info=${info} />`}
      ${isPhoto && html`<${SinglePhoto} prefix=${visit.prefix} onHeading=${setFileHeading} />`}
      ${hasPhotos && html`<${Photos} visit=${visit} info=${info} />`}
    </main>
    <footer class="guest-footer">
      <img src="/assets/icon.svg" alt="" width="18" height="18" />Sleetgarden
    </footer>
  `;
}
