// One group of look-alikes: its photos side by side, and the buttons that decide on them.
import { countOf, formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { formatPeriod } from '../lib/photo-date.js';
import { Check, Dialog } from '../ui/dialog.js';
import { tag } from '../ui/parts.js';
import { Thumbnail } from '../ui/thumbnail.js';
import { useState } from '../vendor/hooks.js';
import { reasonsToKeep } from './decisions.js';

/** @import { ReadyPhoto } from '../api/types.js' */
/** @import { Decision } from './types.js' */

const PICTURE_BOX = { width: 240, height: 180 };

/** @param {ReadyPhoto} photo */
function describeFile({ width, height, contentType, size }) {
  const format = contentType?.replace(/^image\/(x-|vnd\.)?/, '').toUpperCase();
  return `${width} × ${height} · ${format} · ${formatSize(size)}`;
}

/**
 * Shows the photos one at a time in the same frame, where any difference stands out.
 * @param {{ photos: ReadyPhoto[], firstId: string, onClose: () => void }} props
 */
function CompareDialog({ photos, firstId, onClose }) {
  const [id, setId] = useState(firstId);
  const photo = photos.find((it) => it.id === id) ?? photos[0];
  const position = photos.indexOf(photo);
  const showNext = () => setId(photos[(position + 1) % photos.length].id);
  return html`
    <${Dialog} title="Compare" onClose=${onClose}>
      <img class="compared" src=${photo.thumbs.l} alt="" />
      <div class="compared-bar">
        <p aria-live="polite">
          <bdi class="file-name">${photo.filename}</bdi>
          <small>${position + 1} of ${photos.length} · ${describeFile(photo)}</small>
        </p>
        <button type="button" class="button" onClick=${showNext}>Show the next</button>
      </div>
    <//>
  `;
}

/**
 * @param {object} props
 * @param {Decision} props.decision
 * @param {boolean} props.isBusy
 * @param {(id: string, isKept: boolean) => void} props.onChoose
 * @param {(decision: Decision) => void} props.onDecide
 */
export function GroupCard({ decision, isBusy, onChoose, onDecide }) {
  const { group, kept, trashed } = decision;
  const { photos } = group;
  const [comparedId, setComparedId] = useState('');

  /** @type {(photo: ReadyPhoto, position: number) => unknown} */
  function draw(photo, position) {
    const { id, filename } = photo;
    const isKept = kept.includes(photo);
    return html`
      <li key=${id} class=${isKept ? 'kept' : ''}>
        <button type="button" class="look-alike-picture" aria-label="Compare ${filename}"
          onClick=${() => setComparedId(id)}><${Thumbnail} photo=${photo} box=${PICTURE_BOX} /></button>
        <div class="look-alike-choice">
          <${Check} label="Keep" aria-label="Keep ${filename}" checked=${isKept}
            onChange=${() => onChoose(id, !isKept)} />
          ${position === 0 && tag('Best', 'good')}
          ${photo.archived && tag('Archived')}
        </div>
        <bdi class="file-name" title=${filename}>${filename}</bdi>
        <small>${describeFile(photo)}</small>
        <small>${formatPeriod(photo)}${photo.guest && html` · from <bdi>${photo.guest}</bdi>`}</small>
        ${reasonsToKeep(photo, group).map((reason) => html`<small class="reason">${reason}</small>`)}
      </li>
    `;
  }

  return html`
    <section class="card look-alikes" aria-label="Look-alikes of ${photos[0].filename}">
      <ul>${photos.map(draw)}</ul>
      <div class="actions">
        ${kept.length === 0 && html`<small role="status">Choose a photo to keep.</small>`}
        ${
          kept.length > 0 &&
          trashed.length > 0 &&
          html`<button type="button" class="button primary" aria-disabled=${isBusy}
            onClick=${() => onDecide(decision)}>Move ${countOf(trashed.length, 'photo')} to the trash</button>`
        }
        <button type="button" class="button" aria-disabled=${isBusy}
          onClick=${() => onDecide({ group, kept: photos, trashed: [] })}>Keep all</button>
      </div>
      ${
        comparedId &&
        html`<${CompareDialog} photos=${photos} firstId=${comparedId} onClose=${() => setComparedId('')} />`
      }
    </section>
  `;
}
