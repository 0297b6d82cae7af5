// The date in the viewer's details, and the dialog that edits it.
import { editPhoto } from '../api/photos.js';
import { wallClock, wallClockFormat } from '../lib/format.js';
import { html } from '../lib/html.js';
import { formatWeekday } from '../lib/photo-date.js';
import { photosEdited } from '../state/changes.js';
import { attempt } from '../state/toasts.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { useState } from '../vendor/hooks.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */

/** The years that the server takes. The limits also stop a year that is typed as 98. */
const [FIRST_YEAR, LAST_YEAR] = [1500, 2499];

const SOURCES = {
  edit: 'Set by hand',
  sidecar: 'From a file that came with it',
  capture: '',
  name: 'From the file’s name',
  metadata: 'When it was made or edited',
  modified: 'When the file was last changed',
  uploaded: 'When it was uploaded',
};

const PRECISIONS = {
  second: 'The day and the time',
  day: 'Only the day',
  month: 'Only the month',
  year: 'Only the year',
};

const monthName = wallClockFormat({ month: 'long' });
const MONTHS = Array.from({ length: 12 }, (_, index) => String(index + 1).padStart(2, '0'));

/**
 * The lines below the date: its weekday, and where it comes from unless that is the camera.
 * @param {Photo} photo
 */
export const describeDate = (photo) => [
  [formatWeekday(photo), SOURCES[photo.dateSource]].filter(Boolean).join(' · '),
];

/** @param {{ precision: string, shown: string }} props */
function DateFields({ precision, shown }) {
  const hint = 'As a clock showed it where the photo was taken.';
  if (precision === 'second') {
    return html`<${Field} label="Date and time" name="time" type="datetime-local" step="1" required
      min="${FIRST_YEAR}-01-01T00:00:00" max="${LAST_YEAR}-12-31T23:59:59" defaultValue=${shown} hint=${hint} />`;
  }
  if (precision === 'day') {
    return html`<${Field} label="Day" name="day" type="date" required
      min="${FIRST_YEAR}-01-01" max="${LAST_YEAR}-12-31" defaultValue=${shown.split('T')[0]} />`;
  }
  // Desktop Firefox and Safari have no input of the type "month".
  const [year, month] = shown.split('-');
  const options = MONTHS.map(
    (value) =>
      html`<option value=${value} defaultSelected=${value === month}>${monthName(`2000-${value}-01T00:00:00`)}</option>`,
  );
  return html`
    ${precision === 'month' && html`<${Field} label="Month" name="month" tag="select">${options}<//>`}
    <${Field} label="Year" name="year" type="number" required min=${FIRST_YEAR} max=${LAST_YEAR} defaultValue=${year} />
  `;
}

/** @param {{ photo: Photo, onClose: () => void }} props */
export function DateDialog({ photo, onClose }) {
  const shown = wallClock(photo.sortAt);
  const [precision, setPrecision] = useState(/** @type {string} */ (photo.datePrecision));

  /** @param {string | null} takenAt */
  async function save(takenAt) {
    await editPhoto(photo.id, { takenAt });
    photosEdited();
    onClose();
  }

  /**
   * The field leaves out seconds that are zero. The offset stays as it was.
   * @type {(fields: Fields, changed: Set<string>) => unknown}
   */
  function submit({ time, day, month, year }, changed) {
    if (changed.size === 0) return onClose();
    if (time) return save(wallClock(`${time}:00`) + (photo.takenAt?.slice(shown.length) ?? ''));
    return save(day ?? [Number(year), month].filter(Boolean).join('-'));
  }

  /** @param {Event & { currentTarget: HTMLSelectElement }} event */
  const choose = (event) => setPrecision(event.currentTarget.value);

  return html`
    <${Dialog} title="Edit date" onClose=${onClose}>
      <${Form} action="Save" onSubmit=${submit}>
        <${Field} label="What is known" name="precision" tag="select" value=${precision} onChange=${choose}>
          ${Object.entries(PRECISIONS).map(([value, label]) => html`<option value=${value}>${label}</option>`)}
        <//>
        <${DateFields} key=${precision} precision=${precision} shown=${shown} />
      <//>
      <button type="button" class="button quiet" onClick=${() => attempt(() => save(null))}>
        Use the file’s own date
      </button>
    <//>
  `;
}
