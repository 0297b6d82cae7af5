// The dialog that edits a selection: first what to change, and then how.
import { IDS_PER_BATCH } from '../api/photos.js';
import { countOf } from '../lib/format.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { PlaceDialog } from '../places/lazy.js';
import { Dialog } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { Failure } from '../ui/rows.js';
import { useRef, useState } from '../vendor/hooks.js';
import { applyEdit, archiving, canRotate, rotation } from './apply.js';
import { DateForm } from './date-form.js';
import { PeopleForm, RatingForm, TagsForm } from './label-forms.js';

/** @import { Photo } from '../api/types.js' */
/** @import { IconName } from '../ui/icon.js' */
/** @import { Edit } from './apply.js' */

/** @typedef {{ photos: Photo[], save: (set: object) => Promise<void> }} FormProps */

/**
 * @typedef {object} Choice It has either an edit, or a field for which more is asked.
 * @property {string} label
 * @property {IconName} icon
 * @property {(photo: Photo) => boolean} [suits] It is offered if it suits any of the photos.
 * @property {Edit} [edit]
 * @property {string} [field]
 * @property {unknown} [form]
 * @property {boolean} [moves] The photos change places or leave the list, so the selection ends.
 *   Otherwise it stays for the next edit.
 */

/** @type {Choice[]} */
const CHOICES = [
  { label: 'Date', icon: 'calendar', field: 'takenAt', form: DateForm, moves: true },
  { label: 'Place', icon: 'place', field: 'place' },
  { label: 'Tags', icon: 'tag', field: 'tags', form: TagsForm },
  { label: 'People', icon: 'people', field: 'people', form: PeopleForm },
  { label: 'Rating', icon: 'star', field: 'rating', form: RatingForm },
  {
    label: 'Archive',
    icon: 'archive',
    suits: (it) => !it.archived,
    edit: archiving(true),
    moves: true,
  },
  {
    label: 'Unarchive',
    icon: 'restore',
    suits: (it) => !!it.archived,
    edit: archiving(false),
    moves: true,
  },
  { label: 'Rotate left', icon: 'rotateLeft', suits: canRotate, edit: rotation(270) },
  { label: 'Rotate right', icon: 'rotateRight', suits: canRotate, edit: rotation(90) },
];

/** @param {{ photos: Photo[], onClose: () => void, onDone: () => void }} props */
export function EditDialog({ photos, onClose, onDone }) {
  const [asked, setAsked] = useState(/** @type {Choice | null} */ (null));
  const [sent, setSent] = useState(/** @type {number | null} */ (null));
  const { run, busy, error } = useAction();
  const isApplying = useRef(false);
  const isOpen = useRef(true);
  const these = countOf(photos.length, 'photo');

  function close() {
    isOpen.current = false;
    onClose();
  }

  /**
   * A long edit goes on if the dialog is closed, and then leaves alone whatever is open by its end.
   * @type {(edit: Edit, choice: Choice) => Promise<void>}
   */
  async function apply(edit, { moves }) {
    if (isApplying.current) return;
    isApplying.current = true;
    setSent(0);
    try {
      await applyEdit(photos, edit, setSent);
    } finally {
      isApplying.current = false;
      setSent(null);
    }
    if (!isOpen.current) return;
    close();
    if (moves) onDone();
  }

  const status = html`
    <p class="note" role="status">
      ${sent !== null && photos.length > IDS_PER_BATCH && `Editing: ${sent.toLocaleString()} of ${these} done`}
    </p>
    <${Failure} text=${error} />
  `;

  if (!asked) {
    /** @param {Choice} choice */
    function draw(choice) {
      const { label, icon, edit } = choice;
      const choose = () => (edit ? run(() => apply(edit, choice)) : busy || setAsked(choice));
      return html`<button type="button" class="button" aria-disabled=${busy} onClick=${choose}>
        <${Icon} name=${icon} />${label}
      </button>`;
    }
    return html`
      <${Dialog} key="choices" title="Edit ${these}" onClose=${close}>
        <div class="edit-choices">${CHOICES.filter(({ suits }) => !suits || photos.some(suits)).map(draw)}</div>
        ${status}
      <//>
    `;
  }

  const { label, field = '', form } = asked;
  const title = `${label} of ${these}`;
  /** @param {object} set */
  const save = (set) => apply({ set, done: (count) => `${label} of ${count} changed` }, asked);

  if (!form) {
    return html`<${PlaceDialog} title=${title} place=${photos.find(({ place }) => place)?.place ?? null}
      onChoose=${(/** @type {object | null} */ place) => save({ place })}
      onClose=${() => isOpen.current && close()} />`;
  }
  return html`
    <${Dialog} key=${field} title=${title} onClose=${close}>
      <${form} photos=${photos} save=${save} />
      <button type="button" class="button quiet" onClick=${() => run(() => save({ [field]: null }))}>
        Use what came with the ${photos.length === 1 ? 'photo' : 'photos'}
      </button>
      ${status}
    <//>
  `;
}
