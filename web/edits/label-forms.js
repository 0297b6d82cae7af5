// The forms that change the tags, the people and the rating of several photos.
import { html } from '../lib/html.js';
import { Check, Field, Form } from '../ui/dialog.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */
/** @import { FormProps } from './edit-dialog.js' */

/** As many as one edit can add, or remove. */
const NAMES_MAX = 100;
const STARS = [1, 2, 3, 4, 5];

const LISTS = {
  tags: {
    add: 'addTags',
    remove: 'removeTags',
    hint: 'One on each line. A slash puts one inside another, as in Travel/Portugal.',
  },
  people: { add: 'addPeople', remove: 'removePeople', hint: 'One on each line.' },
};

/**
 * The names that the photos have, the commonest first. Case makes no difference, as on the server.
 * @type {(photos: Photo[], list: keyof LISTS) => { name: string, count: number }[]}
 */
function namesOn(photos, list) {
  const found = new Map();
  for (const name of photos.flatMap((photo) => photo[list])) {
    const entry = found.get(name.toLowerCase()) ?? { name, count: 0 };
    entry.count += 1;
    found.set(name.toLowerCase(), entry);
  }
  return [...found.values()].sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
}

/** @param {FormProps & { list: keyof LISTS }} props */
function NamesForm({ photos, save, list }) {
  const { add, remove, hint } = LISTS[list];
  const all = namesOn(photos, list);
  const present = all.slice(0, NAMES_MAX);

  /** @param {Fields} fields */
  function submit(fields) {
    const added = fields.added.split('\n').filter((line) => line.trim());
    const removed = present.filter((_, n) => fields[`remove ${n}`]).map(({ name }) => name);
    if (added.length > NAMES_MAX) throw new Error(`Add at most ${NAMES_MAX} at a time.`);
    if (added.length + removed.length === 0) throw new Error('There is nothing to add or remove.');
    return save({ [add]: added, [remove]: removed });
  }

  return html`
    <${Form} action="Save" onSubmit=${submit}>
      <${Field} label="Add ${list}" name="added" tag="textarea" rows="3" dir="auto" hint=${hint} />
      ${
        present.length > 0 &&
        html`<fieldset class="edit-names">
          <legend>Remove ${list}</legend>
          <div>
            ${present.map(
              ({ name, count }, n) => html`<${Check} name="remove ${n}"
                label=${html`<bdi>${name}</bdi> <small>on ${count.toLocaleString()}</small>`} />`,
            )}
            ${all.length > present.length && html`<small>These are the ${NAMES_MAX} commonest.</small>`}
          </div>
        </fieldset>`
      }
    <//>
  `;
}

/** @param {FormProps} props */
export const TagsForm = (props) => html`<${NamesForm} list="tags" ...${props} />`;

/** @param {FormProps} props */
export const PeopleForm = (props) => html`<${NamesForm} list="people" ...${props} />`;

/** @param {FormProps} props */
export function RatingForm({ photos, save }) {
  const shared = photos.every(({ rating }) => rating === photos[0].rating) && photos[0].rating;
  return html`
    <${Form} action="Save" onSubmit=${(/** @type {Fields} */ it) => save({ rating: Number(it.rating) })}>
      <${Field} label="Rating" name="rating" tag="select">
        <option value="0">None</option>
        ${STARS.map((stars) => html`<option value=${stars} defaultSelected=${stars === shared}>${stars} of ${STARS.length} stars</option>`)}
      <//>
    <//>
  `;
}
