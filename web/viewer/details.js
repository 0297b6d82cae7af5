// The viewer's panel of details about a photo.
import { isMine } from '../api/photos.js';
import { setArchived } from '../edits/apply.js';
import { formatDuration, formatList, formatMoment, formatSize } from '../lib/format.js';
import { html } from '../lib/html.js';
import { formatTaken } from '../lib/photo-date.js';
import { attempt } from '../state/toasts.js';
import { Icon } from '../ui/icon.js';
import { IconButton } from '../ui/icon-button.js';
import { useRef, useState } from '../vendor/hooks.js';
import { Annotations, AnnotationsDialog } from './annotations.js';
import { DateDialog, describeDate } from './date.js';
import { CaptionEditor } from './edits.js';
import { FoundText } from './found-text.js';
import { PlaceFact } from './place.js';
import { Albums, Companions, History, Versions } from './records.js';

/** @import { Photo } from '../api/types.js' */
/** @import { IconName } from '../ui/icon.js' */

/** @param {unknown[]} parts */
const listed = (parts) => parts.filter(Boolean).join(' · ');

/** @type {(value: number, digits?: number) => string} */
const rounded = (value, digits = 1) =>
  value.toLocaleString(undefined, { maximumFractionDigits: digits });

/** @param {Photo} photo */
function describeExposure({ exposure }) {
  if (!exposure) return '';
  const { seconds, fNumber, iso, focalLengthMm } = exposure;
  return listed([
    fNumber && `ƒ/${rounded(fNumber)}`,
    seconds && (seconds < 0.3 ? `1/${Math.round(1 / seconds)} s` : `${rounded(seconds)} s`),
    focalLengthMm && `${rounded(focalLengthMm)} mm`,
    iso && `ISO ${iso}`,
  ]);
}

/** @param {Photo} photo */
const describeFile = ({ kind, width, height, durationMs, size }) =>
  listed([
    kind === 'document' ? 'PDF document' : width && `${width} × ${height}`,
    durationMs && formatDuration(durationMs),
    formatSize(size),
  ]);

/** @type {(icon: IconName, title: unknown, notes?: unknown[], button?: unknown) => unknown} */
const fact = (icon, title, notes = [], button = null) => html`
  <div class="fact">
    <${Icon} name=${icon} />
    <p><bdi>${title}</bdi>${notes.map((note) => note && html`<small>${note}</small>`)}</p>
    ${button}
  </div>
`;

/** @param {string[]} names */
const sendersFact = (names) =>
  fact('user', formatList(names), [
    names.length > 1 ? 'Sent this as guests' : 'Sent this as a guest',
  ]);

/** @param {{ photo: Photo, isMember: boolean, onClose: () => void }} props */
export function Details({ photo, isMember, onClose }) {
  const [isDating, setDating] = useState(false);
  const [isAnnotating, setAnnotating] = useState(false);
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  const { id, camera, lens, guest, senders, owner, pending, purgeAt, hold } = photo;
  const isEditable = isMine(photo) && !photo.deletedAt;
  const exposure = describeExposure(photo);
  const editDate =
    isEditable &&
    html`<${IconButton} icon="edit" label="Edit date" onClick=${() => setDating(true)} />`;
  const { title, caption, archived } = photo;
  const revision = `${id} ${photo.version} ${pending?.status}`;

  return html`
    <section class="details" ref=${panel} aria-label="Details" tabindex="0">
      <div class="head">
        <h2>Details</h2>
        <${IconButton} icon="close" label="Hide details" onClick=${onClose} />
      </div>
      ${title && title !== caption && html`<p class="photo-title" dir="auto">${title}</p>`}
      ${
        isEditable
          ? html`<${CaptionEditor} photo=${photo} />`
          : caption && html`<p class="written" dir="auto">${caption}</p>`
      }
      ${fact('calendar', formatTaken(photo), describeDate(photo), editDate)}
      ${fact('picture', photo.filename, [describeFile(photo)])}
      ${(camera || lens || exposure) && fact('camera', camera ?? 'Camera', [lens, exposure])}
      <${PlaceFact} photo=${photo} isEditable=${isEditable} isMember=${isMember} />
      <${Annotations} photo=${photo} isOwn=${isMine(photo)} />
      ${archived && fact('archive', 'Archived', ['Not in the timeline, but in albums and search'])}
      ${!guest && owner && !isMine(photo) && fact('user', owner, ['Owns this photo'])}
      ${senders && senders.length > 0 && sendersFact(senders)}
      ${photo.replicatedAt && fact('check', 'Original backed up off-site', [`Since ${formatMoment(photo.replicatedAt)}`])}
      ${hold && fact('lock', 'Under a legal hold', ['It cannot be deleted for good until an admin lifts the hold.'])}
      ${purgeAt && !hold && fact('trash', 'In the trash', [`Until ${formatMoment(purgeAt)}`])}
      ${pending && fact('replace', pending.message ? 'The replacement failed' : 'A replacement is on its way', [pending.message])}
      ${
        isEditable &&
        html`<div class="actions">
          <button type="button" class="button small" onClick=${() => setAnnotating(true)}>Edit title and tags</button>
          <button type="button" class="button small" onClick=${() => attempt(() => setArchived([photo], !archived))}>
            ${archived ? 'Unarchive' : 'Archive'}
          </button>
        </div>`
      }
      <${FoundText} photo=${photo} />
      ${isMember && html`<${Albums} photo=${photo} />`}
      <${Companions} photo=${photo} onDetached=${() => panel.current?.focus()} />
      ${isMine(photo) && html`<${Versions} key=${revision} photo=${photo} /><${History} key="history ${revision}" photo=${photo} />`}
      ${isDating && html`<${DateDialog} photo=${photo} onClose=${() => setDating(false)} />`}
      ${isAnnotating && html`<${AnnotationsDialog} photo=${photo} onClose=${() => setAnnotating(false)} />`}
    </section>
  `;
}
