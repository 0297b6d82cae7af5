// The fields in which a date is entered, as far as it is known.
import { wallClock, wallClockFormat } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Field } from '../ui/dialog.js';
import { useState } from '../vendor/hooks.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */

/** The years that the server takes. The limits also stop a year that is typed as 98. */
const [FIRST_YEAR, LAST_YEAR] = [1500, 2499];

const PRECISIONS = {
  second: 'The day and the time',
  day: 'Only the day',
  month: 'Only the month',
  year: 'Only the year',
};

const monthName = wallClockFormat({ month: 'long' });
const MONTHS = Array.from({ length: 12 }, (_, index) => String(index + 1).padStart(2, '0'));

/** @param {{ label: string, shown: string }} props The rest go to the field. */
export const TimeField = ({ label, shown, ...attributes }) => html`
  <${Field} label=${label} name="time" type="datetime-local" step="1" required
    min="${FIRST_YEAR}-01-01T00:00:00" max="${LAST_YEAR}-12-31T23:59:59" defaultValue=${shown}
    hint="As a clock showed it where the photo was taken." ...${attributes} />
`;

/** @param {{ precision: string, shown: string }} props */
function KnownParts({ precision, shown }) {
  if (precision === 'second') return html`<${TimeField} label="Date and time" shown=${shown} />`;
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

/** @param {{ photo: Photo }} props The fields start with that photo's date. */
export function DateFields({ photo }) {
  const [precision, setPrecision] = useState(/** @type {string} */ (photo.datePrecision));
  /** @param {Event & { currentTarget: HTMLSelectElement }} event */
  const choose = (event) => setPrecision(event.currentTarget.value);
  return html`
    <${Field} label="What is known" name="precision" tag="select" value=${precision} onChange=${choose}>
      ${Object.entries(PRECISIONS).map(([value, label]) => html`<option value=${value}>${label}</option>`)}
    <//>
    <${KnownParts} key=${precision} precision=${precision} shown=${wallClock(photo.sortAt)} />
  `;
}

/**
 * The date in those fields, as `takenAt` takes it. A browser leaves out seconds that are zero.
 * @param {Fields} fields
 */
export function enteredDate({ time, day, month, year }) {
  if (time) return wallClock(`${time}:00`);
  return day ?? [Number(year), month].filter(Boolean).join('-');
}
