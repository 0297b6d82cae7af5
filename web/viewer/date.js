// The date in the viewer's details, and the dialog that edits it.
import { editPhoto } from '../api/photos.js';
import { DateFields, enteredDate } from '../edits/date-fields.js';
import { wallClock } from '../lib/format.js';
import { html } from '../lib/html.js';
import { formatWeekday } from '../lib/photo-date.js';
import { photosEdited } from '../state/changes.js';
import { attempt } from '../state/toasts.js';
import { Dialog, Form } from '../ui/dialog.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */

const SOURCES = {
  edit: 'Set by hand',
  sidecar: 'From a file that came with it',
  capture: '',
  name: 'From the file’s name',
  metadata: 'When it was made or edited',
  modified: 'When the file was last changed',
  uploaded: 'When it was uploaded',
};

/**
 * The lines below the date: its weekday, and where it comes from unless that is the camera.
 * @param {Photo} photo
 */
export const describeDate = (photo) => [
  [formatWeekday(photo), SOURCES[photo.dateSource]].filter(Boolean).join(' · '),
];

/** @param {{ photo: Photo, onClose: () => void }} props */
export function DateDialog({ photo, onClose }) {
  /** @param {string | null} takenAt */
  async function save(takenAt) {
    await editPhoto(photo.id, { takenAt });
    photosEdited();
    onClose();
  }

  /**
   * The offset of a time stays as it was.
   * @type {(fields: Fields, changed: Set<string>) => unknown}
   */
  function submit(fields, changed) {
    if (changed.size === 0) return onClose();
    const offset = fields.time ? photo.takenAt?.slice(wallClock(photo.sortAt).length) : '';
    return save(enteredDate(fields) + (offset ?? ''));
  }

  return html`
    <${Dialog} title="Edit date" onClose=${onClose}>
      <${Form} action="Save" onSubmit=${submit}><${DateFields} photo=${photo} /><//>
      <button type="button" class="button quiet" onClick=${() => attempt(() => save(null))}>
        Use the file’s own date
      </button>
    <//>
  `;
}
