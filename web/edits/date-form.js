// The form that sets or shifts the dates of several photos.
import { wallClock } from '../lib/format.js';
import { html } from '../lib/html.js';
import { formatTaken } from '../lib/photo-date.js';
import { Field, Form } from '../ui/dialog.js';
import { useState } from '../vendor/hooks.js';
import { DateFields, enteredDate, TimeField } from './date-fields.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */
/** @import { FormProps } from './edit-dialog.js' */

const WAYS = {
  set: 'Give all the same date',
  shift: 'Shift earlier or later',
  correct: 'Correct one, shift all',
};

/** @type {Record<string, [string, number]>} Each field's label, and its seconds. */
const UNITS = { days: ['Days', 86_400], hours: ['Hours', 3600], minutes: ['Minutes', 60] };

/** @param {string} time */
const secondsOf = (time) => Date.parse(`${wallClock(time)}Z`) / 1000;

/** @type {(photos: Photo[]) => Photo | undefined} */
const earliestOf = (photos) =>
  photos.reduce((found, it) => (it.sortAt < found.sortAt ? it : found), photos[0]);

/** @param {Fields} fields */
function enteredShift(fields) {
  const parts = Object.entries(UNITS).map(([name, [, seconds]]) => Number(fields[name]) * seconds);
  return Number(fields.direction) * parts.reduce((sum, part) => sum + part);
}

/** @param {{ example: Photo }} props Shows what the shift makes of that photo's date. */
function ShiftFields({ example }) {
  const [seconds, setSeconds] = useState(0);
  /** @param {Event & { target: HTMLInputElement }} event */
  const follow = ({ target: { form } }) =>
    form &&
    setSeconds(enteredShift(/** @type {Fields} */ (Object.fromEntries(new FormData(form)))));
  // As on the server, a date without a time moves by whole days.
  const moved = example.datePrecision === 'day' ? seconds - (seconds % UNITS.days[1]) : seconds;
  const sortAt = new Date((secondsOf(example.sortAt) + moved) * 1000).toJSON() ?? '';
  return html`
    <${Field} label="Direction" name="direction" tag="select" onInput=${follow}>
      <option value="1">Later</option>
      <option value="-1">Earlier</option>
    <//>
    <div class="edit-units">
      ${Object.entries(UNITS).map(
        ([name, [label]]) => html`<${Field} label=${label} name=${name} type="number" min="0"
          max="99999" inputmode="numeric" placeholder="0" onInput=${follow} />`,
      )}
    </div>
    <p class="note" role="status">
      ${seconds !== 0 && `${formatTaken(example)} becomes ${formatTaken({ ...example, sortAt })}.`}
    </p>
  `;
}

/** @param {FormProps} props */
export function DateForm({ photos, save }) {
  const [way, setWay] = useState('set');
  const timed = earliestOf(photos.filter(({ datePrecision }) => datePrecision === 'second'));
  const shiftable =
    timed ?? earliestOf(photos.filter(({ datePrecision }) => datePrecision === 'day'));
  const ways = ['set', shiftable && 'shift', timed && 'correct'].filter((it) => it !== undefined);

  /** @param {Fields} fields */
  function submit(fields) {
    if (way === 'set') return save({ takenAt: enteredDate(fields) });
    const shiftSeconds =
      way === 'correct' && timed
        ? secondsOf(enteredDate(fields)) - secondsOf(timed.sortAt)
        : enteredShift(fields);
    if (shiftSeconds === 0) throw new Error('That would leave the dates as they are.');
    return save({ shiftSeconds });
  }

  /** @param {Event & { currentTarget: HTMLSelectElement }} event */
  const choose = (event) => setWay(event.currentTarget.value);

  return html`
    <${Form} action="Save" onSubmit=${submit}>
      ${
        ways.length > 1 &&
        html`<${Field} label="What to do" tag="select" value=${way} onChange=${choose}>
          ${Object.entries(WAYS).map(([value, label]) => ways.includes(value) && html`<option value=${value}>${label}</option>`)}
        <//>`
      }
      ${way === 'set' && html`<${DateFields} photo=${earliestOf(photos)} />`}
      ${way === 'shift' && html`<${ShiftFields} example=${shiftable} />`}
      ${
        way === 'correct' &&
        timed &&
        html`<${TimeField} label="When ${timed.filename} was taken" shown=${wallClock(timed.sortAt)}
          hint="It is the earliest of these photos. The others move by as much as it does." />`
      }
    <//>
  `;
}
