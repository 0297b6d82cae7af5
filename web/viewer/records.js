// The parts of the details panel that list a photo's albums, companions, versions and history.

import { call } from '../api/client.js';
import { detachCompanion, isMine, isUnfinished } from '../api/photos.js';
import { useAnswer } from '../lib/answer.js';
import { failureTitle } from '../lib/failure-text.js';
import { formatMoment, formatSize, inWords } from '../lib/format.js';
import { html } from '../lib/html.js';
import { photosEdited } from '../state/changes.js';
import { toast } from '../state/toasts.js';
import { workOn } from '../timeline/tile-progress.js';
import { Confirm } from '../ui/dialog.js';
import { HistorySteps } from '../ui/history.js';
import { Icon } from '../ui/icon.js';
import { IconButton } from '../ui/icon-button.js';
import { tag } from '../ui/parts.js';
import { Failure, Loading, useListing } from '../ui/rows.js';
import { useEffect, useRef, useState } from '../vendor/hooks.js';

/** @import { Companion, Photo, Version } from '../api/types.js' */

/** @type {(href: string, filename: string, label: string) => unknown} */
const downloadLink = (href, filename, label) => html`
  <a class="icon-button" href=${href} download=${filename} aria-label=${label} title=${label}>
    <${Icon} name="download" />
  </a>
`;

/** @param {{ photo: Photo }} props */
export function Albums({ photo }) {
  const { items } = useListing(`/albums?photo=${photo.id}`);
  if (!items?.length) return null;
  return html`
    <h3>Albums</h3>
    <div class="actions">
      ${items.map(({ id, title }) => html`<a class="chip" href="/app/albums/${id}"><bdi class="file-name">${title}</bdi></a>`)}
    </div>
  `;
}

/** @param {{ photo: Photo, onDetached: () => void }} props */
export function Companions({ photo, onDetached }) {
  const [asked, setAsked] = useState(/** @type {Companion | null} */ (null));
  const hasDetached = useRef(false);
  // Waits for the dialog to close, which gives the focus to the button that is being removed.
  useEffect(() => {
    if (asked || !hasDetached.current) return;
    hasDetached.current = false;
    onDetached();
  }, [asked]);
  if (!photo.companions?.length) return null;
  const mayDetach = isMine(photo) && !photo.deletedAt;

  /** @param {Companion} companion */
  async function detach({ id, filename }) {
    await detachCompanion(id).finally(photosEdited);
    hasDetached.current = true;
    toast(`${filename} now has a tile of its own`);
  }

  /** @param {Companion} companion */
  const draw = (companion) => html`
    <div class="fact" key=${companion.id}>
      <p><bdi>${companion.filename}</bdi><small>${formatSize(companion.size)}</small>${companion.problem && html`<small>${companion.problem}</small>`}</p>
      ${
        mayDetach &&
        html`<button type="button" class="button small" aria-label="Detach ${companion.filename}"
          onClick=${() => setAsked(companion)}>Detach</button>`
      }
      ${downloadLink(companion.originalUrl, companion.filename, `Download ${companion.filename}`)}
    </div>
  `;

  return html`
    <h3>Files that came with it</h3>
    ${photo.companions.map(draw)}
    ${
      asked &&
      html`<${Confirm} title="Detach this file?" action="Detach" onConfirm=${() => detach(asked)}
        onClose=${() => setAsked(null)}>
        <bdi>${asked.filename}</bdi> gets a tile of its own, and is no longer deleted with this photo. The two are not joined again.
      <//>`
    }
  `;
}

/** @type {(version: Version, photo: Photo) => unknown} */
function stateTag(version, { pending }) {
  const { current, status, reason } = version;
  if (current) return tag('Current', 'good');
  if (status === 'superseded') return null;
  if (isUnfinished(version)) return tag(workOn({ status, paused: pending?.paused }));
  return reason ? tag(failureTitle(version), 'bad') : tag(inWords(status));
}

/** @param {{ photo: Photo }} props */
export function Versions({ photo }) {
  const listing = useListing(`/photos/${photo.id}/versions`);
  const [toDelete, setToDelete] = useState(0);
  if (!listing.items || listing.items.length < 2) return null;

  async function remove() {
    await call('DELETE', `/photos/${photo.id}/versions/${toDelete}`);
    await listing.reload();
    photosEdited();
  }

  /** @param {Version} file */
  const draw = (file) => html`
    <div class="fact" key=${file.version}>
      <p>
        <span>Version ${file.version}${stateTag(file, photo)}</span>
        <small><bdi>${file.filename}</bdi> · ${formatSize(file.size)}</small>
        <small>${formatMoment(file.createdAt)}</small>
      </p>
      ${!file.current && html`<${IconButton} icon="trash" label="Delete version ${file.version}" onClick=${() => setToDelete(file.version)} />`}
      ${file.downloadable && downloadLink(file.originalUrl, file.filename, `Download version ${file.version}`)}
    </div>
  `;

  return html`
    <h3>Versions</h3>
    ${listing.items.map(draw)}
    ${
      toDelete > 0 &&
      html`<${Confirm} title="Delete version ${toDelete} for good?" action="Delete" onConfirm=${remove}
        onClose=${() => setToDelete(0)}>The current version stays. This cannot be undone.<//>`
    }
  `;
}

/** @param {{ photo: Photo }} props */
function Steps({ photo }) {
  const { data, error } = useAnswer(`/photos/${photo.id}/history`);
  if (!data) return error ? html`<${Failure} text=${error} />` : html`<${Loading} />`;
  return html`
    <${HistorySteps} steps=${data.history} hasVersions=${data.versions.length > 1} />
    ${(photo.paused || photo.pending?.paused) && html`<p class="note">An admin has paused the next step.</p>`}
  `;
}

/** @param {{ photo: Photo }} props */
export function History({ photo }) {
  const [isOpen, setOpen] = useState(false);
  return html`
    <button type="button" class="disclosure" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
      History<${Icon} name="chevron" />
    </button>
    ${isOpen && html`<${Steps} photo=${photo} />`}
  `;
}
